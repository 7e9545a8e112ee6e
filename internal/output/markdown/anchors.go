package markdown

import "example.com/plainview/internal/model/page"

// longestTerm is how many bytes of a term stand for its entry in an outline.
const longestTerm = 120

// placeAnchors gives the page's anchors their blocks in the document, and each named term its entry.
func (w *writer) placeAnchors(anchors []page.Anchor) {
	w.doc.Anchors = make([]Anchor, len(anchors))
	for i, a := range anchors {
		start, end := w.written[a.Start], w.written[a.End]
		w.doc.Anchors[i] = Anchor{Name: a.Name, Start: start, End: end, Entry: a.Entry}
		if !a.Term || start == w.written[a.Start+1] || w.doc.Blocks[start].Entry > 0 { // the term was left out, or has two names
			continue
		}
		c := w.content(a.Start)
		if len(c.text) > longestTerm && c.marks == nil {
			c.text = string([]rune(c.text)[:len([]rune(c.text[:longestTerm]))-1]) + "…"
		}
		w.doc.Blocks[start].Heading, w.doc.Blocks[start].Entry = w.bareWords(c), end-start
	}
}

// bareWords returns a block's text for one line, without links or emphasis.
func (w *writer) bareWords(c content) string {
	words := writer{markdown: w.markdown, out: make([]byte, 0, len(c.text))}
	words.inline(content{text: c.text, marks: c.marks}, inHeading)
	return string(words.out)
}
