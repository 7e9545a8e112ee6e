// Package excerpt serves a rendered page in few tokens: a window of it, its
// outline, one section, or the passages that match some words. It only selects
// text that was already scanned.
package excerpt

import (
	"errors"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/output/markdown"
)

// Window is one page of a document. Offsets count characters.
type Window struct {
	// Text is an exact slice, so successive windows concatenate to the whole.
	Text string
	// Before and After go around Text when it is shown by itself. They reopen and
	// close code that the cut split, and restate a table's header or a label.
	Before, After string
	// Byline is a paragraph with the author and the date, to go before the first window, or "".
	Byline            string
	Start, End, Total int
}

// longestContext bounds, in bytes, a table header that is restated.
const longestContext = 1000

// Cut returns the window of doc that begins at start, has at most maxChars
// characters, and with all that goes around it takes at most maxBytes. Zero is no cap.
// It ends at the end of a block where one is near. A start past the end gives an
// empty window.
func Cut(doc *markdown.Document, start, maxChars, maxBytes int) (Window, error) {
	if start < 0 || maxChars < 0 || maxBytes < 0 {
		return Window{}, errors.New("start and length must not be negative")
	}
	text := doc.Text
	total := utf8.RuneCountInString(text)
	if start >= total {
		return Window{Start: total, End: total, Total: total}, nil
	}
	from, furthest := advance(text, 0, start), len(text)
	if maxChars > 0 {
		furthest = advance(text, from, maxChars)
	}
	byline := doc.Byline()
	if start > 0 || maxBytes > 0 && len(byline) > maxBytes/4 {
		byline = ""
	}
	before := opening(doc, from)
	if context := contextAt(doc, from); len(context) <= longestContext && (maxBytes == 0 || len(context) <= maxBytes/4) {
		before = context + before
	}
	if maxBytes > 0 {
		furthest = min(furthest, from+maxBytes-len(byline)-len(before))
	}
	for furthest > from {
		to := breakBefore(doc, from, furthest)
		if to == from {
			break
		}
		after := closing(doc, to)
		excess := len(byline) + len(before) + to - from + len(after) - maxBytes
		if maxBytes == 0 || excess <= 0 {
			end := start + utf8.RuneCountInString(text[from:to])
			return Window{Text: text[from:to], Before: before, After: after, Byline: byline, Start: start, End: end, Total: total}, nil
		}
		furthest = to - excess
	}
	return Window{}, limit.Exceeded("bytes in one page of output", maxBytes)
}

// advance returns the offset that is count characters after from.
func advance(text string, from, count int) int {
	for i := range text[from:] {
		if count == 0 {
			return from + i
		}
		count--
	}
	return len(text)
}

// breakBefore returns the best place to end a window that may reach furthest:
// between blocks, else lines, else words, if that keeps it at least half full.
func breakBefore(doc *markdown.Document, from, furthest int) int {
	text := doc.Text
	if furthest == len(text) {
		return furthest
	}
	least := from + (furthest-from)/2
	next := sort.Search(len(doc.Blocks), func(i int) bool { return doc.Blocks[i].End > furthest })
	if last := next - 1; last >= 0 && doc.Blocks[last].End > from {
		if doc.Blocks[last].Level > 0 && last > 0 && doc.Blocks[last-1].End > least {
			last-- // a heading stays with its text
		}
		end := doc.Blocks[last].End
		nextFits := next == len(doc.Blocks) || doc.Blocks[next].End-doc.Blocks[next].Start <= furthest-from
		if end > least || nextFits {
			return furthest - len(strings.TrimLeft(text[end:furthest], "\n"))
		}
	}
	return breakWithin(doc, from, furthest)
}

// breakWithin returns the best place to split a block, at furthest or before.
func breakWithin(doc *markdown.Document, from, furthest int) int {
	text, least := doc.Text, from+(furthest-from)/2
	for _, separator := range [...]string{"\n", ". ", "。", " ", ","} {
		if at := strings.LastIndex(text[least:furthest], separator); at >= 0 {
			return least + at + len(separator)
		}
	}
	for furthest > from && !utf8.RuneStart(text[furthest]) {
		furthest--
	}
	if doc.Markdown && furthest-1 > from && endsInEscape(text[from:furthest]) {
		furthest--
	}
	return furthest
}

// literalAt returns the code that a cut at an offset would split.
func literalAt(doc *markdown.Document, at int) (markdown.Literal, bool) {
	i := sort.Search(len(doc.Literals), func(i int) bool { return doc.Literals[i].End > at })
	if i == len(doc.Literals) || doc.Literals[i].Start >= at {
		return markdown.Literal{}, false
	}
	return doc.Literals[i], true
}

func endsInEscape(markdown string) bool {
	return (len(markdown)-len(strings.TrimRight(markdown, `\`)))%2 == 1
}

// opening returns what must precede the text at from for it to stay inert.
func opening(doc *markdown.Document, from int) string {
	if code, split := literalAt(doc, from); split {
		switch inner := code.End - len(code.Close); {
		case from < code.Start+len(code.Open):
			return doc.Text[code.Start:from]
		case from >= inner:
			return code.Open + " " + doc.Text[inner:from]
		}
		// A line that the cut splits needs its indentation again.
		recent := doc.Text[from-len(code.Indent) : from]
		return code.Open + code.Indent[strings.LastIndexByte(recent, '\n')+1:]
	}
	switch {
	case !doc.Markdown || from == 0 || doc.Text[from-1] == '\n' || doc.Text[from] == '\n':
		return ""
	case endsInEscape(doc.Text[:from]):
		return `…\`
	}
	return "…" // so that nothing stands at the start of a line that did not before
}

// closing returns what must follow the text before to.
func closing(doc *markdown.Document, to int) string {
	code, split := literalAt(doc, to)
	switch inner := code.End - len(code.Close); {
	case !split && doc.Markdown && endsInBareSigns(doc.Text, to):
		return "…" // or "###" of "###x" would be a heading, and "==" would make one
	case !split:
		return ""
	case to < code.Start+len(code.Open):
		return doc.Text[to:code.Start+len(code.Open)] + " " + code.Close
	case to >= inner:
		return doc.Text[to:code.End]
	case to == code.Start+len(code.Open):
		return " " + code.Close
	case doc.Text[to-1] == '\n':
		return strings.TrimPrefix(code.Close, "\n")
	}
	return code.Close
}

// endsInBareSigns reports whether a cut leaves a part of a line that has no letter.
func endsInBareSigns(text string, to int) bool {
	if to == len(text) || text[to] == '\n' {
		return false
	}
	line := text[strings.LastIndexByte(text[:to], '\n')+1 : to]
	return line != "" && !strings.ContainsFunc(line, unicode.IsLetter) && !endsInEscape(line)
}

// contextAt restates the label and the table header that hold at an offset.
func contextAt(doc *markdown.Document, at int) string {
	i := sort.Search(len(doc.Blocks), func(i int) bool { return doc.Blocks[i].End > at })
	if i == len(doc.Blocks) || at < doc.Blocks[i].Start {
		return ""
	}
	b, context := doc.Blocks[i], ""
	if b.Label != "" {
		context = b.Label + "\n\n"
	}
	if header := doc.Blocks[i-b.Header]; b.Header > 0 && at == b.Start {
		context += doc.Text[header.Start:header.End] + "\n"
	}
	return context
}
