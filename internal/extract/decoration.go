package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// isDecoration reports whether an element is seen but says nothing: a bullet that
// styles add, a heading's permalink sign, or the line numbers and buttons beside code.
func (w *walker) isDecoration(n *view.Node, a *attributes, s *scope) bool {
	switch {
	case s.inFormula: // MathJax draws all its glyphs as generated content
		return false
	case n.Generated:
		return !w.saysSomething(textOf(n), s)
	case tagOf(n) == atom.A && strings.Contains(ownAttr(n, "href"), "#") && isPermalink(n, a, s):
		return true
	}
	return w.isGutter(n, a, s) || w.isCopyButton(n, a) || isLanguageLabel(n, a.class) || isCodeControl(n, s) || isBacklinks(n, a.class)
}

// saysSomething reports whether generated content is more than a bullet, or in code a number, prompt or label.
func (w *walker) saysSomething(text string, s *scope) bool {
	switch text = strings.TrimSpace(text); {
	case len(text) >= lookahead:
		return true
	case s.kind == page.Code:
		return false
	case text == ":":
		return w.gap == noGap && isMeaningful(w.lastShown())
	case text == "%":
		return isDigit(w.lastShown())
	case text == "×" || text == "✕" || text == "✖":
		return (s.inCell || s.container != nil) && !s.inButton && !s.inLink
	case text == "+" || text == "-" || text == "−":
		return s.inBareCell
	}
	return strings.ContainsFunc(text, isMeaningful) || strings.ContainsAny(text, "✓✔✅✗✘❌") && !s.inMenu
}

func isPermalink(link *view.Node, a *attributes, s *scope) bool {
	if hasMoreThan(link, 3) {
		return false
	}
	sign := strings.TrimSpace(textOf(link))
	isAnchor := s.kind == page.Heading || a.ariaHidden || containsAny(a.class, "anchor", "headerlink", "permalink")
	return sign == "¶" || sign == "🔗" || isAnchor && (sign == "#" || sign == "§")
}

func isMeaningful(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.Sc) }
