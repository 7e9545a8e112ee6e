package markdown

import (
	"strings"

	"example.com/plainview/internal/model/page"
)

// noteByline keeps the author or the date, unless a finding touched it.
func (w *writer) noteByline(i int) {
	switch c := w.content(i); {
	case len(w.removals[i]) > 0:
	case w.blocks[i].Kind == page.Author:
		w.doc.Author = c.text
	default:
		w.doc.Published = c.text
	}
}

// Byline returns a paragraph that gives the author and the date, or "".
func (d *Document) Byline() string {
	var parts []string
	if d.Author != "" {
		parts = append(parts, "author: "+d.Author)
	}
	if d.Published != "" {
		parts = append(parts, "published: "+d.Published)
	}
	if parts == nil {
		return ""
	}
	w := writer{markdown: d.Markdown}
	w.inline(content{text: "[" + strings.Join(parts, "; ") + "]"}, inParagraph)
	return string(w.out) + "\n\n"
}
