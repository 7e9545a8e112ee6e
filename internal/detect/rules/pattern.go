package rules

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coregx/ahocorasick"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/deobfuscate"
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

const (
	// longestMatch bounds the text that a pattern sees at each keyword.
	longestMatch   = 400
	longestKeyword = 32
	// stretch is how much text is searched at once, which bounds the list of keywords.
	stretch = 64 << 10
)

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

// appendHits counts each run of a regular expression in tries.
func (s *patternSet) appendHits(ctx context.Context, hits []Hit, text string, tries *int) ([]Hit, error) {
	lower := lowerASCII(text)
	for from := 0; from < len(text); from += stretch {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, keyword := range s.automaton.FindAllOverlapping(lower[from:min(len(text), from+stretch+longestKeyword)]) {
			p, start := s.byKeyword[keyword.PatternID], from+keyword.Start
			ahead, ok := p.candidate(lower, start)
			if !ok || keyword.Start >= stretch {
				continue
			}
			if *tries++; *tries > limit.PatternTries {
				return nil, limit.Exceeded("places that look like commands or chat markup", limit.PatternTries)
			}
			if length := p.match(lower[:start], ahead); length > 0 {
				hits = append(hits, Hit{p.kind, start, start + length})
			}
		}
	}
	return hits, nil
}

// candidate returns the text that p sees at a keyword, if it could match there.
func (p *pattern) candidate(text []byte, start int) ([]byte, bool) {
	if start > 0 && isLetter(text[start-1]) && isLetter(text[start]) {
		return nil, false
	}
	ahead, _, _ := bytes.Cut(text[start:min(len(text), start+longestMatch)], []byte{deobfuscate.Wall})
	return ahead, p.Needs == nil || slices.ContainsFunc(p.Needs, func(s string) bool { return bytes.Contains(ahead, []byte(s)) })
}

// match returns the length of p's match at the start of ahead, or 0.
func (p *pattern) match(before, ahead []byte) int {
	match := p.compiled().Find(ahead)
	if len(match) == 0 || p.Unopened && isOpened(before, string(match)) || p.InURL && !endsInURL(before) {
		return 0
	}
	return len(match)
}

// isOpened reports whether before leaves open the element that closingTag closes.
func isOpened(before []byte, closingTag string) bool {
	// Each search stops at the last tag of its name, and names cut this short are few.
	const significant = 9
	name := strings.Trim(closingTag, "</>")
	name = name[:min(len(name), significant)]
	return bytes.Contains(before[bytes.LastIndex(before, []byte("</"+name))+1:], []byte("<"+name))
}

func endsInURL(text []byte) bool {
	text = text[max(0, len(text)-longestMatch):]
	return bytes.ContainsRune(text[bytes.LastIndexAny(text, " \n\x00")+1:], '/')
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

// lowerASCII keeps every offset, which strings.ToLower does not. It also turns
// no-break spaces into spaces.
func lowerASCII(text string) []byte {
	lower := []byte(text)
	for i, c := range lower {
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	for rest := lower; ; {
		i := bytes.Index(rest, []byte("\u00a0"))
		if i < 0 {
			return lower
		}
		rest = rest[i+copy(rest[i:], "  "):]
	}
}
