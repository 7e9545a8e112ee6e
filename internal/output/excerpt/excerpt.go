package excerpt

import (
	"sort"
	"strings"

	"example.com/plainview/internal/output/fence/marker"
	"example.com/plainview/internal/output/markdown"
)

// omission stands between runs that are not neighbours.
const omission = "\n\n…\n\n"

// excerpt returns a document of some runs of doc, which are in order.
func excerpt(doc *markdown.Document, runs []run) *markdown.Document {
	c := copier{from: doc, to: emptied(doc)}
	label, table := "", -1 // those of the last block copied
	for i, r := range runs {
		first := doc.Blocks[r.start]
		if header := r.start - first.Header; first.Header > 0 && header == table {
			c.text.WriteString("\n")
		} else {
			if i > 0 {
				c.text.WriteString(endOf(label) + omission)
			}
			if first.Page > 0 && !first.StartsPage {
				c.text.WriteString(marker.Page(first.Page, "") + "\n\n")
			}
			if first.Label != "" {
				c.text.WriteString(first.Label + "\n\n")
			}
			if first.Header > 0 {
				c.copy(run{header, header + 1})
				c.text.WriteString("\n")
			}
		}
		c.copy(r)
		last := doc.Blocks[r.end-1]
		label, table = last.Label, r.end-1-last.Header
	}
	c.to.Text = c.text.String() + endOf(label)
	return c.to
}

func endOf(label string) string {
	if label == "" {
		return ""
	}
	return "\n\n[end " + label[1:]
}

type copier struct {
	from, to *markdown.Document
	text     strings.Builder
}

func (c *copier) copy(r run) {
	from, to := c.from.Blocks[r.start].Start, c.from.Blocks[r.end-1].End
	start := c.text.Len()
	c.text.WriteString(opening(c.from, from))
	shift := c.text.Len() - from
	c.text.WriteString(c.from.Text[from:to])
	c.text.WriteString(closing(c.from, to))

	for _, b := range c.from.Blocks[r.start:r.end] {
		b.Start, b.End = b.Start+shift, b.End+shift
		if b.Header > 0 {
			b.Header = c.to.Blocks[len(c.to.Blocks)-1].Header + 1
		}
		c.to.Blocks = append(c.to.Blocks, b)
	}
	literals := c.from.Literals
	for _, code := range literals[sort.Search(len(literals), func(i int) bool { return literals[i].End > from }):] {
		if code.Start >= to {
			break
		}
		startsEarlier, endsLater := code.Start < from, code.End > to
		code.Start, code.End = code.Start+shift, code.End+shift
		if startsEarlier {
			code.Start = start
		}
		if endsLater {
			code.End = c.text.Len()
		}
		c.to.Literals = append(c.to.Literals, code)
	}
}

// emptied returns a document with all that is known about doc, and no text.
func emptied(doc *markdown.Document) *markdown.Document {
	return &markdown.Document{Title: doc.Title, Author: doc.Author, Published: doc.Published, Links: doc.Links, Markdown: doc.Markdown}
}

// message returns a document that says something in our own words.
func message(doc *markdown.Document, text string) *markdown.Document {
	out := emptied(doc)
	out.Text, out.Blocks = text, []markdown.Block{{End: len(text)}}
	return out
}
