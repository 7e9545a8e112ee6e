package reading

import (
	"sort"
	"strings"

	"example.com/plainview/internal/render"
)

// omission stands between runs that are not neighbours.
const omission = "\n\n…\n\n"

// excerpt returns a document of some runs of doc, which are in order.
func excerpt(doc *render.Document, runs []run) *render.Document {
	out := &render.Document{Title: doc.Title, Links: doc.Links, Markdown: doc.Markdown}
	var text strings.Builder
	for i, r := range runs {
		if i > 0 {
			text.WriteString(omission)
		}
		first, last := doc.Blocks[r.start], doc.Blocks[r.end-1]
		if first.Label != "" {
			text.WriteString(first.Label + "\n\n")
		}
		if first.Header > 0 {
			copyRun(out, &text, doc, run{r.start - first.Header, r.start - first.Header + 1})
			text.WriteString("\n")
		}
		copyRun(out, &text, doc, r)
		if last.Label != "" {
			text.WriteString("\n\n[end " + last.Label[1:])
		}
	}
	out.Text = text.String()
	return out
}

func copyRun(out *render.Document, text *strings.Builder, doc *render.Document, r run) {
	from, to := doc.Blocks[r.start].Start, doc.Blocks[r.end-1].End
	shift := text.Len() - from
	text.WriteString(doc.Text[from:to])
	for i, b := range doc.Blocks[r.start:r.end] {
		b.Start, b.End, b.Header = b.Start+shift, b.End+shift, min(b.Header, i+1)
		out.Blocks = append(out.Blocks, b)
	}
	next := sort.Search(len(doc.Literals), func(i int) bool { return doc.Literals[i].Start >= from })
	for _, code := range doc.Literals[next:] {
		if code.End > to {
			break
		}
		code.Start, code.End = code.Start+shift, code.End+shift
		out.Literals = append(out.Literals, code)
	}
}

// message returns a document that says something in our own words.
func message(doc *render.Document, text string) *render.Document {
	return &render.Document{
		Text: text, Title: doc.Title, Links: doc.Links, Markdown: doc.Markdown, Blocks: []render.Block{{End: len(text)}},
	}
}
