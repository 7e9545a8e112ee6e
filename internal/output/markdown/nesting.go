package markdown

import (
	"slices"
	"strconv"

	"example.com/plainview/internal/model/page"
)

// nesting tracks the list items and quotations that are open.
type nesting struct {
	open []level
	// prefix begins each further line of the current block.
	prefix []byte
	// inList is true when the last thing written was in a list item.
	inList bool
	chain  []*page.Container // scratch space
}

type level struct {
	container *page.Container
	indent    int
}

// interrupt notes that something was written at the margin. That ends every
// list item in Markdown, so their remaining blocks are no longer indented.
func (n *nesting) interrupt() {
	for i := range n.open {
		n.open[i].indent = 0
	}
	n.inList, n.prefix = false, n.prefix[:0]
}

// innermostOpen returns the first of container and those around it that has been started, or nil.
func (n *nesting) innermostOpen(container *page.Container) *page.Container {
	for container != nil && !slices.ContainsFunc(n.open, func(l level) bool { return l.container == container }) {
		container = container.Parent
	}
	return container
}

// openApart starts a block after a blank line, so that no cut can make it part of a paragraph.
// It is within container if that takes only a short run of spaces, and otherwise at the margin.
func (w *writer) openApart(container *page.Container) int {
	width := 0
	for c := container; c != nil; c = c.Parent {
		width += len(appendBullet(nil, c, true))
		if c.Kind == page.BlockQuote || c.Numerals != 0 && w.nesting.innermostOpen(c) != c {
			width += longestPrefix // its sign would stand before the block's own
		}
	}
	if container == nil || width > longestPrefix {
		w.nesting.interrupt()
		return w.separate(false)
	}
	w.nesting.inList = false
	return w.open(container)
}

// open starts a block within container, and returns where its first line starts.
func (w *writer) open(container *page.Container) int {
	n := &w.nesting
	n.chain = n.chain[:0]
	for c := container; c != nil; c = c.Parent {
		n.chain = append(n.chain, c)
	}
	slices.Reverse(n.chain)
	shared := 0
	for shared < min(len(n.chain), len(n.open)) && n.open[shared].container == n.chain[shared] {
		shared++
	}
	tight := n.inList && shared < len(n.chain) && n.followsDirectly(n.chain[shared], shared)

	n.open, n.prefix, n.inList = n.open[:shared], n.prefix[:0], false
	for _, l := range n.open {
		n.extend(l, w.markdown)
	}
	if !tight && slices.Contains(n.prefix, '>') && w.endsInQuote() {
		// The blank line belongs to the quotation, or there would be two.
		w.out = append(append(w.out, '\n'), n.prefix[:len(n.prefix)-1]...)
		tight = true
	}
	start := w.separate(tight)
	w.out = append(w.out, n.prefix...)
	for _, c := range n.chain[shared:] {
		before := len(w.out)
		w.out = appendBullet(w.out, c, w.markdown)
		n.open = append(n.open, level{c, len(w.out) - before})
		n.extend(n.open[len(n.open)-1], w.markdown)
		if c.Numerals != 0 {
			w.out = append(append(append(w.out, '('), numeral(c)...), ") "...)
		}
	}
	return start
}

// endsInQuote reports whether the last thing written was a block with a prefix.
func (w *writer) endsInQuote() bool {
	last := len(w.doc.Blocks) - 1
	if last < 0 || w.doc.Blocks[last].End != len(w.out) {
		return false
	}
	return w.out[w.doc.Blocks[last].Start] == '>'
}

// followsDirectly reports whether an item needs no blank line before it.
func (n *nesting) followsDirectly(next *page.Container, depth int) bool {
	switch {
	case next.Kind == page.BlockQuote:
		return false
	case depth < len(n.open):
		return n.open[depth].container.Kind == next.Kind && !next.StartsList
	default: // only these may interrupt a paragraph
		return next.Kind == page.BulletItem || next.Number == 1
	}
}

func (n *nesting) extend(l level, markdown bool) {
	if l.container.Kind == page.BlockQuote {
		n.prefix = appendBullet(n.prefix, l.container, markdown)
		return
	}
	n.inList = n.inList || l.indent > 0
	for range l.indent {
		n.prefix = append(n.prefix, ' ')
	}
}

func appendBullet(out []byte, c *page.Container, markdown bool) []byte {
	switch {
	case c.Kind == page.BulletItem, c.Numerals != 0: // Markdown counts only in digits
		return append(out, "- "...)
	case c.Kind == page.NumberedItem:
		return append(strconv.AppendInt(out, int64(c.Number), 10), ". "...)
	case markdown:
		return append(out, "> "...)
	}
	return out
}
