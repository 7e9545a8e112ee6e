package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// definitions reads a definition list, or one group of it. Each term is a list item, which holds its definitions.
func (w *walker) definitions(list *view.Node, s scope) {
	item := s
	var named []int // the anchors of the terms that wait for the end of their definitions
	isDefined := false
	for n := list.FirstChild; n != nil; n = n.NextSibling {
		if tagOf(n) != atom.Dt || w.hidesAll(n) {
			isDefined = isDefined || tagOf(n) == atom.Dd
			w.node(n, item)
			continue
		}
		if isDefined {
			w.endEntry(named, &s)
			named, isDefined = named[:0], false
		}
		item = s.within(page.Container{Kind: page.BulletItem})
		if definition := shortDefinition(n); definition != nil && s.kind != page.Code {
			w.pair(n, definition, item)
			n, isDefined = definition, true
		} else {
			named = append(named, w.term(n, item)...)
		}
	}
	w.endEntry(named, &s)
}

// shortDefinition returns a term's only definition, if both fit on one line and nothing links to the term.
func shortDefinition(term *view.Node) *view.Node {
	next := term.NextSibling
	for next != nil && isText(next) && !hasWords(next) {
		next = next.NextSibling
	}
	if next == nil || tagOf(next) != atom.Dd || next.Hidden != nil || nextElement(next) != nil && tagOf(nextElement(next)) == atom.Dd {
		return nil
	}
	isNamed := func(n *view.Node) bool { return hasAttr(n, "id") || hasAttr(n, "name") }
	if isNamed(term) || findNear(term, isNamed) != nil || !isShortRow(term) || !isShortRow(next) {
		return nil
	}
	return next
}

// pair writes a term and its definition on one line.
func (w *walker) pair(term, definition *view.Node, s scope) {
	if s.flat {
		w.endClause(term, &s)
	}
	w.boundary(view.Block, &s)
	inner := s
	inner.inRow = true
	length := len(w.line)
	w.node(term, inner)
	if len(w.line) > length && !strings.ContainsRune(":：?？", w.lastShown()) {
		w.gap = noGap
		w.sign(":", term, &s)
	}
	w.space()
	w.node(definition, inner)
	w.boundary(view.Block, &s)
}

// details reads a <details>, for which an anchor in its summary stands.
func (w *walker) details(n *view.Node, s scope) {
	var named []int
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if tagOf(child) == atom.Summary {
			named = append(named, w.term(child, s)...)
		} else {
			w.node(child, s)
		}
	}
	w.endEntry(named, &s)
}

// term reads a term or a summary, and returns the indexes of the anchors in it.
func (w *walker) term(n *view.Node, s scope) (named []int) {
	w.boundary(view.Block, &s)
	firstBlock, firstAnchor := len(w.blocks), len(w.anchors)
	s.inSignature = hasClass(n, "sig")
	w.node(n, s)
	if s.flat {
		return nil
	}
	if n.Display != view.Block {
		w.endBlock()
	}
	for i := firstAnchor; i < len(w.anchors) && len(named) < lookahead; i++ {
		// The outline has headings already, and a term of several blocks has no one line to list.
		isListed := len(w.blocks) == firstBlock+1 && w.blocks[firstBlock].Kind == page.Paragraph
		w.anchors[i].Start, w.anchors[i].Term = firstBlock, isListed
		named = append(named, i)
	}
	return named
}

// endEntry makes the anchors of some terms reach to here, and no further.
func (w *walker) endEntry(named []int, s *scope) {
	if len(named) == 0 {
		return
	}
	w.boundary(view.Block, s)
	for _, i := range named {
		w.anchors[i].End, w.anchors[i].Entry = len(w.blocks), true
	}
}

// signature reads the heading of an item in rustdoc before the version that floats
// beside it, which would otherwise end the section of the item before.
func (w *walker) signature(n *view.Node, s scope) {
	w.node(n.LastChild, s)
	for child := n.FirstChild; child != n.LastChild; child = child.NextSibling {
		w.node(child, s)
	}
}
