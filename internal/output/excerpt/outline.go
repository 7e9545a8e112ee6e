package excerpt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/output/markdown"
)

// outline lists the headings, each with the size and the offset of its section.
func outline(doc *markdown.Document) *markdown.Document {
	// Where each block starts and ends, in characters.
	starts, ends := make([]int, len(doc.Blocks)), make([]int, len(doc.Blocks))
	at, chars := 0, 0
	for i, b := range doc.Blocks {
		starts[i] = chars + utf8.RuneCountInString(doc.Text[at:b.Start])
		ends[i] = starts[i] + utf8.RuneCountInString(doc.Text[b.Start:b.End])
		at, chars = b.End, ends[i]
	}

	out := message(doc, "")
	out.Blocks = nil
	var text strings.Builder
	for i, b := range doc.Blocks {
		if b.Level == 0 {
			continue
		}
		if text.Len() > 0 {
			text.WriteString("\n")
		}
		start := text.Len()
		size := ends[sectionOf(doc, i).end-1] - starts[i]
		fmt.Fprintf(&text, "%s %s (%d characters at %d)", strings.Repeat("#", b.Level), b.Heading, size, starts[i])
		if b.Label != "" {
			text.WriteString(" " + b.Label)
		}
		out.Blocks = append(out.Blocks, markdown.Block{Start: start, End: text.Len()})
	}
	if text.Len() == 0 {
		return message(doc, fmt.Sprintf("The page has no headings, and %d characters.", utf8.RuneCountInString(doc.Text)))
	}
	out.Text = text.String()
	return out
}
