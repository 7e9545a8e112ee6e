package markdown

import (
	"strings"

	"example.com/plainview/internal/model/page"
)

// code writes a code block, indented if it is in a list item. In a quotation, in
// a very deep list and in plain text it stands at the margin.
func (w *writer) code(b *page.Block, text string) {
	if !w.markdown {
		start := w.separate(false)
		w.out, w.nesting.inList = append(w.out, text...), false
		w.record(Block{Start: start})
		return
	}
	start := w.openApart(b.Container)
	fence, indent := fenceFor(text), string(w.nesting.prefix)
	opening := string(w.out[start:]) + fence + b.Language + "\n"
	w.out = w.out[:start]
	w.literal(opening, indented(text, indent), "\n"+indent+fence)
	w.doc.Literals[len(w.doc.Literals)-1].Indent = indent
	w.record(Block{Start: start})
}

func indented(text, indent string) string {
	if indent == "" {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	return out.String()
}

// fenceFor returns a code fence that no line of text can close.
func fenceFor(text string) string {
	fence := strings.Repeat("`", max(3, longestRun(text, '`')+1))
	if tildes := max(3, longestRun(text, '~')+1); len(fence) > 8 && tildes < len(fence) {
		return strings.Repeat("~", tildes)
	}
	return fence
}

func (w *writer) literal(opening, text, closing string) {
	start := len(w.out)
	w.out = append(append(append(w.out, opening...), text...), closing...)
	w.doc.Literals = append(w.doc.Literals, Literal{Start: start, End: len(w.out), Open: opening, Close: closing})
}

func longestRun(s string, c byte) int {
	longest := 0
	for {
		at := strings.IndexByte(s, c)
		if at < 0 {
			return longest
		}
		end := at
		for end < len(s) && s[end] == c {
			end++
		}
		longest, s = max(longest, end-at), s[end:]
	}
}
