package docx

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// notes are a document's footnotes, or its endnotes.
type notes struct {
	part    *part
	uncited map[string]*node // by id
}

// citation is a note that the text refers to. Both kinds are numbered in one series.
type citation struct {
	part *part
	note *node
}

func newNotes(p *part) *notes {
	n := &notes{part: p, uncited: map[string]*node{}}
	for note := range p.root.each() {
		n.uncited[note.attribute("w:id")] = note
	}
	return n
}

func label(index int) string { return "[" + strconv.Itoa(index+1) + "]" }

func (l *line) cite(reference *node, at place) {
	kind, id := l.notes[reference.name], reference.attribute("w:id")
	if note := kind.uncited[id]; note != nil && at.withheld == "" {
		delete(kind.uncited, id)
		l.add(label(len(l.cited)), look{})
		l.cited = append(l.cited, citation{kind.part, note})
	}
}

func (w *writer) citedNotes(at place) {
	if len(w.cited) > 0 {
		w.Add(w.Body, atom.Hr)
	}
	for i := 0; i < len(w.cited); i++ { // a note may cite another
		at.part, at.parent = w.cited[i].part, w.Add(w.Body, atom.Div)
		w.blocks(w.cited[i].note, at)
		first := at.parent
		if first.FirstChild != nil && first.FirstChild.DataAtom == atom.P {
			first = first.FirstChild
		}
		first.InsertBefore(&html.Node{Type: html.TextNode, Data: label(i) + " "}, first.FirstChild)
	}
}

func (w *writer) uncitedNotes(n *notes, at place) {
	at.part = n.part
	for note := range n.part.root.each() {
		if n.uncited[note.attribute("w:id")] == note {
			w.blocks(note, at)
		}
	}
}
