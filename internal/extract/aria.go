package extract

import (
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// passesAriaHidden reports whether an aria-hidden element is read all the same:
// a closed panel, the visible twin of text for screen readers, or the content
// of a page that was saved while a dialog was open.
func (w *walker) passesAriaHidden(n *view.Node, s *scope) bool {
	if s.inTwin || s.inFormula {
		return true
	}
	if visibility, cause := w.states.of(n.Hidden); cause == nil && visibility == page.Collapsed && n.Hidden.At == n {
		return true
	}
	words := findNear(n, hasWords)
	if tagOf(n) != atom.Img && words == nil && !isLarge(n) {
		return false
	}
	if words != nil && words.Hidden != nil && words.Hidden.Reason == page.BehindDialog && n.Display == view.Block {
		return true
	}
	if hasSpokenTwin(n) {
		s.inTwin = true
		return true
	}
	return w.wrapsMainContent(n)
}

// hasSpokenTwin reports whether n stands beside text that only screen readers get.
func hasSpokenTwin(n *view.Node) bool {
	const mostSiblings = 6
	if n.Parent == nil {
		return false
	}
	var before *view.Node
	for sibling, i := firstElement(n.Parent), 0; sibling != nil && i < mostSiblings; sibling, i = nextElement(sibling), i+1 {
		if sibling == n {
			return isForScreenReaders(before) || isForScreenReaders(nextElement(n))
		}
		before = sibling
	}
	return isForScreenReaders(nextElement(n))
}

func isForScreenReaders(n *view.Node) bool {
	if n == nil || hasAttr(n, "aria-hidden") {
		return false
	}
	words := findNear(n, hasWords)
	if words == nil || words.Hidden == nil {
		return false
	}
	if containsAny(attr(n, "class"), "sr-only", "offscreen", "isually", "screen-reader", "mathml") || n.Source.Data == "mjx-assistive-mml" {
		return true
	}
	reason := words.Hidden.Reason
	return reason == page.Clipped || reason == page.OffScreen || reason == page.Overflowing
}

// isLarge reports whether an element holds more than a glance takes in.
func isLarge(n *view.Node) bool {
	seen := 0
	findNear(n, func(*view.Node) bool { seen++; return false })
	return seen == glance && n.Source.Namespace == ""
}

// wrapsMainContent reports whether n holds the page's <main>, or most of its
// text and a document's structure.
func (w *walker) wrapsMainContent(n *view.Node) bool {
	if tag := tagOf(n); tag == atom.Html || tag == atom.Body {
		return true
	}
	if n.Display != view.Block && !isLarge(n) {
		return false
	}
	if _, measured := w.sizes[w.doc.Root]; !measured {
		w.sizes = map[*view.Node]size{}
		w.sizes[w.doc.Root] = w.measure(w.doc.Root)
	}
	own, whole := w.sizes[n], w.sizes[w.doc.Root]
	switch {
	case own.hasMain:
		return 3*own.bytes > whole.bytes
	case own.hasHeading || own.bytes > nearlyEmpty:
		return 2*own.bytes > whole.bytes
	}
	return own.bytes == whole.bytes && own.texts > 1
}

// size is how much an element shows.
type size struct {
	bytes, texts        int
	hasMain, hasHeading bool
}

// measure notes the size of each aria-hidden element, and returns that of n.
func (w *walker) measure(n *view.Node) size {
	var total size
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if isSeenText(child) {
			total.bytes += len(child.Source.Data)
			total.texts++
		} else if child.FirstChild != nil && !isIgnored(child) {
			inner := w.measure(child)
			total.bytes, total.texts = total.bytes+inner.bytes, total.texts+inner.texts
			total.hasMain, total.hasHeading = total.hasMain || inner.hasMain, total.hasHeading || inner.hasHeading
		}
	}
	if total.bytes == 0 {
		return total
	}
	tag := tagOf(n)
	total.hasMain = total.hasMain || tag == atom.Main || tag == atom.Article || attr(n, "role") == "main"
	total.hasHeading = total.hasHeading || tag == atom.H1
	if hasAttr(n, "aria-hidden") {
		w.sizes[n] = total
	}
	return total
}
