package snapshot

import (
	"cmp"
	"math"
	"unicode"
	"unicode/utf16"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// maxWord is the most characters that are checked as one, for text without spaces.
const maxWord = 24

// Word is the unit whose pixels are checked. A text node is not, because one can
// run on from the open into a place where it is hidden.
type Word struct {
	tree *Tree
	node *node
	line *line
	// from and to are byte offsets in the node's text, start and end UTF-16 ones.
	from, to, start, end int
	hidden               *view.Cause
	confirmed            bool // seen in a viewport snapshot, whatever else says
}

// split cuts a text node at spaces and at the ends of lines. That of a control
// stays whole, unless its shadow tree was read.
func (t *Tree) split(n *node) []*Word {
	text := n.view.Source.Data
	whole := !n.inner && n.control() != nil
	var words []*Word
	var current *Word
	lines, units := n.lines, 0
	for i, r := range text {
		for len(lines) > 1 && units >= lines[0].end {
			lines, current = lines[1:], nil
		}
		next := units + utf16.RuneLen(r)
		switch {
		case current != nil && whole:
		case unicode.IsSpace(r):
			current = nil
		case current == nil && isBlank(r):
		case current == nil || units-current.start >= maxWord && unicode.IsLetter(r):
			current = &Word{tree: t, node: n, line: lines[0], from: i, start: units}
			words = append(words, current)
		}
		if current != nil {
			current.to, current.end = i+len(string(r)), next
		}
		units = next
	}
	return words
}

// Text returns the word's characters.
func (w *Word) Text() string { return w.node.view.Source.Data[w.from:w.to] }

// Passage is the same for all the words of a text node.
type Passage struct{ node *node }

// Passage returns the word's passage.
func (w *Word) Passage() Passage { return Passage{w.node} }

// cause is why the word is not seen, or nil.
func (w *Word) cause() *view.Cause {
	if w.confirmed {
		return nil
	}
	return cmp.Or(w.hidden, w.line.hidden)
}

// Line returns the box of the word's line, measured from the top of the page.
func (w *Word) Line() Rect { return w.line.box }

// Doubtful reports whether anything suggests that the word may be hidden.
func (w *Word) Doubtful() bool { return w.line.doubt.at != nil }

// Faint reports whether the word has about the colour of its ancestors' background.
func (w *Word) Faint() bool { return w.line.faint }

// Unseen records that no view showed the word, and whether any held its place.
func (w *Word) Unseen(onScreen bool) {
	why := cmp.Or(w.line.doubt, suspicion{page.LowContrast, w.node.colourAt})
	if why.at.isDocument() || !onScreen && why.reason != page.Overflowing {
		why = suspicion{page.OffScreen, w.node.styled}
	}
	w.hidden = w.tree.cause(why.reason, why.at, nil)
}

// Spot says where a word is, in the terms of a script.
type Spot struct {
	Ref
	Start int  `json:"start,omitempty"`
	End   int  `json:"end,omitempty"`
	Part  Rect `json:"part,omitzero"` // of an element's box
}

// Spot returns the word's place.
func (w *Word) Spot() Spot {
	anchor := w.node.host()
	if anchor == nil {
		return Spot{Ref: w.node.ref(), Start: w.start, End: w.end}
	}
	for !anchor.isDocument() && (!anchor.boxed || w.node.parent.pinned() && w.node.parent.pseudo != "" && !anchor.pinned()) {
		anchor = anchor.parent
	}
	box := w.line.box
	if w.node.parent.pseudo != "" {
		box = w.estimatedBox()
	}
	return Spot{Ref: anchor.ref(), Part: Rect{box.X - anchor.box.X, box.Y - anchor.box.Y, box.W, box.H}}
}

// estimatedBox places a word in its line as if all characters were equally wide,
// with one to spare on each side.
func (w *Word) estimatedBox() Rect {
	l := w.line
	if w.node.vertical() || l.end <= l.start {
		return l.box
	}
	advance := l.box.W / float64(l.end-l.start)
	before := w.start - l.start
	if w.node.styled.style.get(direction) == "rtl" {
		before = l.end - w.end
	}
	return l.box.Intersect(Rect{l.box.X + advance*float64(before-1), l.box.Y, advance * float64(w.end-w.start+2), l.box.H})
}

// Scrollers returns what a person can scroll to reach the word, innermost first.
func (w *Word) Scrollers() []Scroller {
	list := []Scroller{}
	for p := w.node.flow; p != nil; p = p.outer {
		if p.x == scrolls || p.y == scrolls {
			list = append(list, Scroller{Ref: p.at.ref(), X: p.x == scrolls, Y: p.y == scrolls, Page: p.at.parent == nil})
		}
	}
	return list
}

// pane returns the innermost scroller that the word may be scrolled out of,
// other than the page itself.
func (w *Word) pane() *node {
	for p := w.node.flow; p != nil; p = p.outer {
		if (p.x == scrolls || p.y == scrolls) && p.at.parent != nil {
			return p.at
		}
	}
	return nil
}

// Pane returns the box within the page in which the word scrolls, if there is one.
func (w *Word) Pane() (Spot, bool) {
	if pane := w.pane(); pane != nil {
		return Spot{Ref: pane.ref()}, true
	}
	return Spot{}, false
}

// ScrollsWith reports whether bringing other into view does the same for w.
func (w *Word) ScrollsWith(other *Word) bool {
	frame, pane := Viewport(), w.pane()
	if pane != nil {
		frame = pane.box
	}
	return pane == other.pane() && math.Abs(w.line.box.Y-other.line.box.Y) < frame.H/8
}

// Overlaid reports whether something is painted over the word.
func (w *Word) Overlaid() bool { return w.line.doubt.reason == page.Covered }
