package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// The marks that stand where a person sees something that is not passed.
const (
	formulaMark    = "[formula]"
	iconMark       = "[icon]"
	emojiMark      = "[emoji]"
	ariaHiddenMark = "[aria-hidden text withheld]"
)

// pictured reads a formula, an emoji or an icon that is drawn, with its text in
// an attribute or a hidden twin, and reports whether n is one. Nobody sees that
// text, so it passes only in a form that cannot carry prose.
func (w *walker) pictured(n *view.Node, a *attributes, s scope) bool {
	if s.withheld != nil || s.inFormula {
		return false
	}
	if _, cause := w.visibilityOf(n, &s); cause != nil {
		return false
	}
	switch {
	case tagOf(n) == atom.Img:
		if isSpacer(n) || !w.formulaImage(n, a, &s) && !w.emoji(n, a, &s) && !w.icon(n, a, &s) {
			return false
		}
		w.withholdAttribute(ownAttr(n, "alt"), "alt")
		return true
	case n.Source.DataAtom == atom.Svg && n.Parent.Source.Data == "mjx-container":
		w.mathJaxDrawing(n, &s)
	case n.Source.Data == "mjx-math":
		return w.mathJaxGlyphs(n, &s)
	case (strings.HasPrefix(a.id, "MathJax-Element-") || a.class == "MathJax_Preview") && w.mathJaxFrame(n, &s):
		return true
	case w.icon(n, a, &s):
	default:
		return false
	}
	s.withheld = notRendered
	w.children(n, s)
	return true
}

// mark writes one of our own marks, or a sign, apart from the words around it.
func (w *walker) mark(text string, n *view.Node, s *scope) {
	if visibility, cause := w.visibilityOf(n, s); cause == nil {
		w.endName()
		if isMeaningful(w.lastShown()) && s.kind != page.Code {
			w.space()
		}
		w.words(text, visibility, s)
		w.endName()
	}
}

// seenText returns the words that a person can get to see in an element, with
// single spaces between them. ok is false if it holds more than most bytes, or
// more than a few nodes.
func (w *walker) seenText(n *view.Node, most int) (text string, ok bool) {
	nodes := 0
	findNear(n, func(d *view.Node) bool {
		nodes++
		if isText(d) && w.states.passes(d) && !isIgnored(d.Parent) {
			part, rest := cutAt(d.Source.Data, most+nearlyEmpty) // room for indentation
			if text += collapseSpace(part); rest != "" {
				nodes = lookahead
			}
		} else if d.Display != view.Inline && !isOneLetter(d) {
			text += " "
		}
		return nodes >= lookahead || len(text) > most+lookahead
	})
	text = strings.Join(strings.Fields(text), " ")
	return text, nodes < lookahead && len(text) <= most
}
