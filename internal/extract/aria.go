package extract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// Text under aria-hidden is no label if it is longer than this, in bytes or in words.
const (
	longestLabel   = 60
	mostLabelWords = 6
	longestHeading = 200
)

// ariaUnmarked is the cause for a copy of the text beside it, or the letter that an icon font draws. Those need no mark.
var ariaUnmarked = &page.Cause{Reason: page.AriaHidden}

// ariaCause returns why an aria-hidden element is withheld, or nil if it is read.
// The attribute hides no pixels, but other readers of pages drop such text, so
// stray prose under it is likely meant for neither people nor their agents.
func (w *walker) ariaCause(n *view.Node, a *attributes, s *scope) *page.Cause {
	if s.inAriaHidden || s.inFormula || s.kind == page.Code || startsFormula(n, a) || w.isClosedPanel(n) {
		return nil
	}
	if !s.inMenu && w.states.isOpenedByControl(n) { // the sheet that closes it may be missing
		s.visibility = max(s.visibility, page.Collapsed)
		return nil
	}
	text, isShort := w.seenText(n, longestHeading)
	words := findNear(n, hasWords)
	switch {
	case isShort && text != "" && w.repeatsNeighbour(n, text), len(text) == 1 && (tagOf(n) == atom.I || strings.Contains(a.class, "icon")):
		return ariaUnmarked
	case isShort && (s.kind == page.Heading || isHeading(n) || len(text) <= longestLabel && strings.Count(text, " ") < mostLabelWords),
		hasSpokenTwin(n), tagOf(n) == atom.Pre:
		s.inAriaHidden = true
		return nil
	case words != nil && words.Hidden != nil && words.Hidden.Reason == page.BehindDialog && n.Display == view.Block, w.wrapsMainContent(n):
		return nil // the page was saved while a dialog was open
	}
	return ariaHidden
}

func (w *walker) isClosedPanel(n *view.Node) bool {
	visibility, cause := w.states.of(n.Hidden)
	return cause == nil && visibility == page.Collapsed && n.Hidden.At == n
}

func isHeading(n *view.Node) bool {
	return tagOf(n) != 0 && len(n.Source.Data) == 2 && n.Source.Data[0] == 'h' && isDigit(rune(n.Source.Data[1]))
}

// repeatsNeighbour reports whether the text beside n says the same. A shadow or a
// marquee needs such a copy, and without its stylesheet a twin for screen readers shows.
func (w *walker) repeatsNeighbour(n *view.Node, text string) bool {
	if utf8.RuneCountInString(text) < 3 {
		return false
	}
	if last := w.lastText; last != nil && len(last.Source.Data) < longestHeading && (last.Parent == n.Parent || last.Parent.Parent == n.Parent) &&
		strings.TrimSpace(last.Source.Data) == text {
		return true
	}
	next := nextElement(n)
	if next == nil || hasAttr(next, "aria-hidden") {
		return false
	}
	other, _ := w.seenText(next, longestHeading)
	figure := strings.Trim(text, "()")
	return other == text || strings.ContainsFunc(figure, isDigit) && slices.Contains(strings.Fields(other), figure)
}

// markAriaHidden leaves one mark for a run of aria-hidden text that a person sees.
func (w *walker) markAriaHidden(n *view.Node, s scope) {
	if !w.marked {
		s.withheld, w.marked = nil, true
		w.mark(ariaHiddenMark, n, &s)
	}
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

// isLarge reports whether an element holds more nodes than are looked at.
func isLarge(n *view.Node) bool {
	seen := 0
	findNear(n, func(*view.Node) bool { seen++; return false })
	return seen == lookahead && n.Source.Namespace == ""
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
