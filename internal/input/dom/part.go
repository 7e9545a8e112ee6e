package dom

import (
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
)

// This file decides how long a part may be.
//
// The parser copies every unclosed formatting element into each paragraph that follows,
// so 24 KB can make two million nodes. A part ends before the copies that it could make
// at worst pass a bound. What it really makes is counted afterwards.

const (
	// partTags bounds the time for one part, as each tag may search all open elements.
	partTags     = limit.ParseSteps / limit.Depth
	stepsPerByte = 2
	// identicalCopies is how many elements with the same attributes are copied:
	// https://html.spec.whatwg.org/#push-onto-the-list-of-active-formatting-elements
	identicalCopies = 3
)

// partCopies bounds the copies in one part of a document, in nodes. A small document gets fewer, so that it is refused sooner.
func partCopies(documentBytes int) int {
	return min(limit.ReopenedNodes+2*documentBytes, limit.Nodes/2)
}

// partLength returns how much of text to parse at once. Each share allows as much again.
func (s *seam) partLength(text string, mostCopies, shares int) int {
	mostTags := partTags
	if s.isPartial {
		mostTags = deepPartTags << min(shares-1, 16)
	}
	worst := worstCopies{weight: s.formatting, counts: map[string]int{}}
	copies := 0
	// Every "<" counts, even in a script: only the parser knows which of them begin tags.
	for at, tags := 0, 0; ; at, tags = at+1, tags+1 {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			return len(text)
		}
		at += next
		copies += worst.weight + worst.link
		if tags > 0 && (copies > shares*mostCopies || tags >= shares*mostTags) {
			return at
		}
		s.steps += stepsPerByte * worst.add(text[at:])
		if s.steps > limit.ParseSteps {
			return at
		}
	}
}

// worstCopies is the most that can be copied after one tag, in nodes.
type worstCopies struct {
	weight int
	link   int            // that of the heaviest <a>, since only one is open at a time
	counts map[string]int // of start tags, by their text
}

// add notes the tag that text may begin with, and returns its length if it was read.
func (w *worstCopies) add(text string) (length int) {
	name := formattingName(text)
	if name == "" {
		return 0
	}
	tag := startTag(text)
	// An element that holds only text is closed before anything can copy it.
	if _, next, _ := strings.Cut(text[len(tag):], "<"); strings.HasPrefix(next, "/"+name+">") {
		return len(tag)
	}
	if name == "a" || name == "A" {
		w.link = max(w.link, tagWeight(tag))
	} else if w.counts[tag]++; w.counts[tag] <= identicalCopies {
		w.weight += tagWeight(tag)
	}
	return len(tag)
}

// formattingName returns the name of the formatting element whose start tag begins text, or "".
func formattingName(text string) string {
	var lower [len("strong")]byte
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '>' || c == '/' || c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r':
			if isFormatting(string(lower[:i-1])) {
				return text[1:i]
			}
			return ""
		case i > len(lower) || c|0x20-'a' >= 26:
			return ""
		default:
			lower[i-1] = c | 0x20
		}
	}
	return ""
}

// isFormatting follows https://html.spec.whatwg.org/#formatting
func isFormatting(name string) bool {
	switch name {
	case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return true
	}
	return false
}

// startTag returns the tag that text begins with.
func startTag(text string) string {
	tag := text[:strings.IndexByte(text, '>')+1]
	if tag != "" && !mayEndInValue(tag, '"') && !mayEndInValue(tag, '\'') {
		return tag
	}
	tokens := html.NewTokenizer(strings.NewReader(text))
	tokens.Next()
	return text[:len(tokens.Raw())]
}

func mayEndInValue(tag string, quote byte) bool {
	last := strings.LastIndexByte(tag, quote)
	return last >= 0 && strings.HasSuffix(strings.TrimRight(tag[:last], " \t\n\f\r"), "=")
}

// tagWeight bounds the memory of one copy, in nodes. Two attributes take as much as a
// node, and each follows a space, a slash or a quote.
func tagWeight(tag string) int {
	separators := 0
	for i := range len(tag) {
		if c := tag[i]; c <= ' ' || c == '/' || c == '"' || c == '\'' {
			separators++
		}
	}
	return 1 + separators/2
}
