package excerpt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/output/fence/marker"
	"example.com/plainview/internal/output/markdown"
)

// outline lists the headings and the named terms, such as a library's functions,
// each with the size and the offset of its section. If depth is not 0, it leaves
// out those that lie within that many others.
func outline(doc *markdown.Document, depth int) *markdown.Document {
	starts, ends := offsetsOf(doc)
	out := message(doc, "")
	out.Blocks = nil
	var text strings.Builder
	var around []int // the blocks whose sections hold this one
	for i, b := range doc.Blocks {
		if b.Level == 0 && b.Entry == 0 {
			continue
		}
		around = stillOpen(doc, around, i)
		if around = append(around, i); depth > 0 && len(around) > depth {
			continue
		}
		if text.Len() > 0 {
			text.WriteString("\n")
		}
		start := text.Len()
		size := ends[sectionOf(doc, i).end-1] - starts[i]
		fmt.Fprintf(&text, "%s %s (%d characters at %d)", signOf(doc, around), b.Heading, size, starts[i])
		if b.Page > 0 {
			text.WriteString(" " + marker.Page(b.Page, ""))
		}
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

// offsetsOf returns where each block starts and ends, in characters.
func offsetsOf(doc *markdown.Document) (starts, ends []int) {
	starts, ends = make([]int, len(doc.Blocks)), make([]int, len(doc.Blocks))
	at, chars := 0, 0
	for i, b := range doc.Blocks {
		starts[i] = chars + utf8.RuneCountInString(doc.Text[at:b.Start])
		ends[i] = starts[i] + utf8.RuneCountInString(doc.Text[b.Start:b.End])
		at, chars = b.End, ends[i]
	}
	return starts, ends
}

// stillOpen drops from around the sections that end before block i. Terms that share a definition do not hold each other.
func stillOpen(doc *markdown.Document, around []int, i int) []int {
	b := doc.Blocks[i]
	for ; len(around) > 0; around = around[:len(around)-1] {
		at := around[len(around)-1]
		outer := doc.Blocks[at]
		isWithin := outer.Region == b.Region && (b.Level == 0 || b.Level > outer.Level)
		if outer.Entry > 0 {
			isWithin = i < at+outer.Entry && (at+1 < i || at+outer.Entry != i+b.Entry)
		}
		if isWithin {
			break
		}
	}
	return around
}

// signOf returns what begins the line of the last of some blocks: a heading's signs, or a bullet under the terms around it.
func signOf(doc *markdown.Document, around []int) string {
	const deepest = 4
	if level := doc.Blocks[around[len(around)-1]].Level; level > 0 {
		return strings.Repeat("#", level)
	}
	terms := 0
	for i := len(around) - 2; i >= 0 && terms < deepest && doc.Blocks[around[i]].Entry > 0; i-- {
		terms++
	}
	return strings.Repeat("  ", terms) + "-"
}
