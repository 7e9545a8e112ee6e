package snapshot

import (
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/model/page"
)

// This file is about viewport snapshots: trees of the same page at other moments, in which
// only the words on the screen count as seen.

// minKeptLetters is the fewest letters of a text that is kept although the page no
// longer has it. One with fewer is mostly a counter or a clock.
const minKeptLetters = 12

// identity is the same for a node in two trees, as long as its text is.
type identity struct {
	id   int
	text string
}

func (n *node) identity() identity {
	switch {
	case !n.isText():
		return identity{id: n.id}
	case n.id == 0: // generated text
		return identity{n.parent.id, n.view.Source.Data}
	}
	return identity{n.id, n.view.Source.Data}
}

func (t *Tree) byIdentity() map[identity]*node {
	nodes := make(map[identity]*node, len(t.nodes))
	t.nodes[0].walk(func(n *node) { nodes[n.identity()] = n })
	return nodes
}

// seenText returns the words within n that are seen, run together.
func (n *node) seenText() string {
	var text strings.Builder
	n.walk(func(m *node) {
		for _, w := range m.words {
			if w.cause() == nil {
				text.WriteString(w.Text())
			}
		}
	})
	return text.String()
}

// merger adds a viewport snapshot to a tree.
type merger struct {
	tree    *Tree
	known   map[identity]*node
	text    string         // all that the tree shows already
	showing map[*node]bool // the nodes of the viewport snapshot that hold a seen word
}

// Add marks the words that a viewport snapshot shows as seen, and takes over from it those
// that the page has since dropped.
func (t *Tree) Add(viewport *Tree) {
	m := merger{tree: t, known: t.byIdentity(), text: t.nodes[0].seenText(), showing: map[*node]bool{}}
	shown := map[string]*node{}
	for _, n := range viewport.nodes {
		if n.isText() && n.seenText() != "" {
			shown[n.view.Source.Data] = n
			for e := n; e != nil && !m.showing[e]; e = e.parent {
				m.showing[e] = true
			}
		}
	}
	// A script may have rebuilt a node with the text that it had.
	for _, n := range t.nodes {
		if twin := shown[n.view.Source.Data]; twin != nil && n.isText() && m.known[twin.identity()] == nil {
			for _, w := range n.words {
				w.confirmed = w.cause() == nil && (w.confirmed || twin.shows(w))
			}
		}
	}
	m.merge(t.nodes[0], viewport.nodes[0])
}

// wordAt returns the word of n that holds a byte of its text, or nil.
func (n *node) wordAt(offset int) *Word {
	i, _ := slices.BinarySearchFunc(n.words, offset, func(w *Word, offset int) int { return w.to - 1 - offset })
	if i == len(n.words) || n.words[i].from > offset {
		return nil
	}
	return n.words[i]
}

// shows reports whether all of w is seen in n, which has the same text.
func (n *node) shows(w *Word) bool {
	first, last := n.wordAt(w.from), n.wordAt(w.to-1)
	return first != nil && last != nil && first.cause() == nil && last.cause() == nil
}

// merge adds what other shows to n, which is the same node.
func (m *merger) merge(n, other *node) {
	if n.isText() {
		m.tree.ensureWords(n)
		for _, w := range n.words {
			w.confirmed = w.confirmed || other.shows(w)
		}
		return
	}
	if other.view.Hidden == nil {
		n.view.Hidden = nil
	}
	at := 0
	for _, child := range other.children {
		switch same := m.known[child.identity()]; {
		case same != nil:
			if same.parent == n {
				if i := slices.Index(n.children[at:], same); i >= 0 {
					at += i + 1
				}
			}
			if m.showing[child] {
				m.merge(same, child)
			} else if child.view.Hidden == nil && (child.is("br") || child.isText() && !child.hasText()) {
				same.view.Hidden = nil // it parts the words around it
			}
		case m.showing[child]:
			if text := child.seenText(); letters(text) >= minKeptLetters && !strings.Contains(m.text, text) {
				child.parent, n.children = n, slices.Insert(n.children, at, n.newText(" "), child, n.newText(" "))
				at += 3
			}
		}
	}
}

// Unconfirmed reports whether only the frozen page has shown the word.
func (w *Word) Unconfirmed() bool { return !w.confirmed && w.cause() == nil }

// scrolledTo returns the unconfirmed words that the frozen page showed only when
// it was scrolled, and nothing within it.
func (t *Tree) scrolledTo() []*Word {
	var words []*Word
	for _, n := range t.nodes {
		for _, w := range n.words {
			box := w.line.box
			if w.Unconfirmed() && box.Intersect(t.Scrolled()).H <= 0 && box.X >= 0 && box.right() <= Width &&
				!n.framed() && w.pane() == nil && len(w.Scrollers()) > 0 {
				words = append(words, w)
			}
		}
	}
	return words
}

// Missed returns the words that viewport snapshots at the given distances down the page
// should have shown, and did not.
func (t *Tree) Missed(tops []float64) []*Word {
	return slices.DeleteFunc(t.scrolledTo(), func(w *Word) bool {
		return !slices.ContainsFunc(tops, func(top float64) bool { return w.line.box.Y >= top && w.line.box.bottom() <= top+Height })
	})
}

// Retract withholds the unconfirmed words at and around a missed one, for the
// reasons that they have in a viewport snapshot at their place.
func (t *Tree) Retract(missed *Word, viewport *Tree) {
	there := viewport.byIdentity()
	for _, w := range t.scrolledTo() {
		if math.Abs(w.line.box.Y-missed.line.box.Y) > Height/4 {
			continue
		}
		reason := page.NotRendered
		if n := there[w.node.identity()]; n != nil {
			if same := n.wordAt(w.from); same != nil && same.cause() != nil {
				reason = same.cause().Reason
			}
		}
		w.hidden = t.cause(reason, w.node.styled, nil)
	}
}
