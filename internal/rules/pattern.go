package rules

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coregx/ahocorasick"

	"example.com/plainview/internal/unmask"
)

// pattern is a built-in regular expression. It sees text with ASCII in lower case.
type pattern struct {
	Regexp string
	// Keywords are where a match begins: the expression is tried there only.
	Keywords []string
	// Needs, if set, lists strings of which one is in every match.
	Needs []string
	// Unopened patterns match a closing tag, and count only if it was not opened.
	Unopened bool
	// InURL patterns count only within a URL.
	InURL bool `toml:"in_url"`

	kind     Kind
	compiled func() *regexp.Regexp
}

// longestMatch bounds the text that a pattern sees at each keyword.
const longestMatch = 400

// patternSet runs each pattern where a keyword automaton finds its keywords.
type patternSet struct {
	automaton *ahocorasick.Automaton
	byKeyword []*pattern
}

func newPatternSet(patterns []*pattern) (*patternSet, error) {
	s := &patternSet{}
	builder := ahocorasick.NewBuilder()
	for _, p := range patterns {
		p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A(?:` + p.Regexp + `)`) })
		for _, keyword := range p.Keywords {
			builder.AddPattern([]byte(keyword))
			s.byKeyword = append(s.byKeyword, p)
		}
	}
	var err error
	s.automaton, err = builder.Build()
	return s, err
}

func (s *patternSet) appendHits(ctx context.Context, hits []Hit, text string) ([]Hit, error) {
	lower := lowerASCII(text)
	candidates := s.automaton.FindAllOverlapping(lower)
	if len(candidates) == 0 {
		return hits, nil
	}
	text = string(lower)
	for _, candidate := range candidates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p := s.byKeyword[candidate.PatternID]
		if length := p.matchAt(text, candidate.Start); length > 0 {
			hits = append(hits, Hit{p.kind, candidate.Start, candidate.Start + length})
		}
	}
	return hits, nil
}

// matchAt returns the length of p's match at text[start:], or 0.
func (p *pattern) matchAt(text string, start int) int {
	if start > 0 && isLetter(text[start-1]) && isLetter(text[start]) {
		return 0
	}
	ahead, _, _ := strings.Cut(text[start:min(len(text), start+longestMatch)], string(unmask.Wall))
	if p.Needs != nil && !slices.ContainsFunc(p.Needs, func(s string) bool { return strings.Contains(ahead, s) }) {
		return 0
	}
	match := p.compiled().FindString(ahead)
	if match == "" || p.Unopened && isOpened(text[:start], match) || p.InURL && !endsInURL(text[:start]) {
		return 0
	}
	return len(match)
}

// isOpened reports whether before leaves open the element that closingTag closes.
func isOpened(before, closingTag string) bool {
	const reach = 4096
	before = before[max(0, len(before)-reach):]
	name := strings.Trim(closingTag, "</> ")
	return strings.LastIndex(before, "<"+name) > strings.LastIndex(before, "</"+name)
}

func endsInURL(text string) bool {
	text = text[max(0, len(text)-longestMatch):]
	return strings.Contains(text[strings.LastIndexAny(text, " \n\x00")+1:], "/")
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

// lowerASCII keeps every offset, which strings.ToLower does not. It also turns
// no-break spaces into spaces.
func lowerASCII(text string) []byte {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		} else if c == 0xA0 && i > 0 && lower[i-1] == 0xC2 {
			lower[i-1], lower[i] = ' ', ' '
		}
	}
	return lower
}
