package scene

import (
	"cmp"
	"math"
	"unicode"
	"unicode/utf16"

	"example.com/plainview/internal/page"
	"example.com/plainview/internal/view"
)

// maxWord is the most characters that are judged as one, for text without spaces.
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
}

// split cuts a text node at spaces and at the ends of lines.
func (t *Tree) split(n *node) []*Word {
	text := n.view.Source.Data
	if n.host() != nil {
		return []*Word{{tree: t, node: n, line: n.lines[0], to: len(text)}}
	}
	var words []*Word
	var current *Word
	lines, units := n.lines, 0
	for i, r := range text {
		for len(lines) > 1 && units >= lines[0].end {
			lines, current = lines[1:], nil
		}
		next := units + utf16.RuneLen(r)
		switch {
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
	ID    int   `json:"id"`
	Start int   `json:"start,omitempty"`
	End   int   `json:"end,omitempty"`
	Part  *Rect `json:"part,omitempty"` // of an element's box
	// Whole is true where a highlight must not be used to erase the word, since
	// it would take a thick decoration along.
	Whole bool `json:"whole,omitempty"`
}

// Spot returns the word's place.
func (w *Word) Spot() Spot {
	if host := w.node.host(); host != nil {
		box := w.line.box
		return Spot{ID: host.id, Part: &Rect{box.X - host.box.X, box.Y - host.box.Y, box.W, box.H}}
	}
	return Spot{ID: w.node.id, Start: w.start, End: w.end, Whole: w.node.barred}
}

// Override is a style to force on an element or on one of its pseudo-elements.
type Override struct {
	ID     int               `json:"id"`
	Pseudo string            `json:"pseudo,omitempty"`
	Style  map[string]string `json:"style"`
}

func (n *node) override(style map[string]string) Override {
	if n.pseudo != "" {
		return Override{ID: n.parent.id, Pseudo: "::" + n.pseudo, Style: style}
	}
	return Override{ID: n.id, Style: style}
}

// Erasers returns the styles that erase what a transparent highlight leaves of
// the word.
func (w *Word) Erasers() []Override {
	n := w.node
	var list []Override
	if host := n.host(); host != nil {
		if n.parent.pseudo != "" {
			host = n.parent
		}
		list = append(list, host.override(map[string]string{"-webkit-text-fill-color": "transparent", "color": "transparent"}))
	}
	if n.barred {
		list = append(list, n.parent.override(map[string]string{"-webkit-text-fill-color": "transparent"}))
	}
	if n.parent.view.Source.Namespace == "svg" && !n.parent.is("foreignObject") {
		list = append(list, n.parent.override(map[string]string{"fill-opacity": "0", "stroke-opacity": "0"}))
	}
	if n.styled.style.has(textShadow) && w.line.faint {
		list = append(list, n.styled.override(map[string]string{"text-shadow": "none"}))
	}
	if n.stencil != nil {
		list = append(list, n.stencil.override(map[string]string{"background-image": "none", "background-color": "rgba(0, 0, 0, 0)"}))
	}
	return list
}

// Scrollers returns what a person can scroll to reach the word, innermost first.
func (w *Word) Scrollers() []Scroller {
	list := []Scroller{}
	for p := w.node.flow; p != nil; p = p.outer {
		if p.x == scrolls || p.y == scrolls {
			list = append(list, Scroller{ID: p.at.id, X: p.x == scrolls, Y: p.y == scrolls, Page: p.at.parent == nil})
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
		return Spot{ID: pane.id}, true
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

// Nodes returns the ids that Spot, Erasers and Scrollers name.
func (w *Word) Nodes() []int {
	ids := []int{w.Spot().ID}
	for _, o := range w.Erasers() {
		ids = append(ids, o.ID)
	}
	for _, s := range w.Scrollers() {
		ids = append(ids, s.ID)
	}
	return ids
}
