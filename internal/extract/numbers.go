package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// smallPrint is the share of a font's size below which text is plainly smaller.
const smallPrint = 0.9

const currency = `(?:\p{Sc}|USD|EUR|GBP|CHF|kr|zł|Kč|Rs\.?|lei)`

var (
	amountAtEnd    = lazy.Regexp(`(` + currency + ` ?)?\d+(?:[., ']\d{3})*[.,]?$`)
	centsAtStart   = lazy.Regexp(`^\d\d(` + currency + `)?\*?$`)
	currencyNext   = lazy.Regexp(`^[\s\x{a0}]*` + currency)
	priceAndNoMore = lazy.Regexp(`^[A-Z]{0,2}` + currency + `[\d.,]+$|^[\d.,]+` + currency + `$`)
)

// cents reads the small or raised digits at the end of a price, which stand for a
// decimal point that is not drawn. It reports whether n holds them.
func (w *walker) cents(n *view.Node, a *attributes, s scope) bool {
	const longestAmount = 24
	if last := w.lastShown(); !isDigit(last) && last != '.' && last != ',' || w.gap == lineGap || s.kind == page.Code || s.inFormula {
		return false
	}
	isSmallAndClose := w.isSmaller(n) && (w.gap < wordGap || n.Display == view.Block && isPartOfPrice(n))
	if n.Shift != view.Raised && !namesCents(a.class) && !isSmallAndClose {
		return false // after a space, small digits may as well count reviews
	}
	digits := centsAtStart().FindStringSubmatch(glyphsOf(n))
	if digits == nil {
		return false
	}
	amount := amountAtEnd().FindSubmatch(w.line[max(len(w.line)-longestAmount, 0):])
	if amount == nil || tagOf(n) == atom.A || findNear(n, func(d *view.Node) bool { return tagOf(d) == atom.A }) != nil {
		return false // a link is to a footnote
	}
	if len(amount[1]) == 0 && digits[1] == "" && !isBeforeCurrency(n) && !isInPrice(n) {
		return false
	}
	w.gap = noGap
	switch whole := string(amount[0][len(amount[1]):]); {
	case !isDigit(w.lastShown()):
	case strings.Contains(whole, "."): // it parts thousands
		w.sign(",", n, &s)
	default:
		w.sign(".", n, &s)
	}
	w.joinsNext = true
	w.children(n, s)
	w.joinsNext = false
	return true
}

func namesCents(class string) bool {
	return containsAny(class, "cents", "Cents", "fraction", "decimal")
}

// isSmaller reports whether an element's font is plainly smaller than that of the text before it.
func (w *walker) isSmaller(n *view.Node) bool {
	return w.lastText != nil && n.FontSize > 0 && n.FontSize < smallPrint*w.lastText.Parent.FontSize
}

func isBeforeCurrency(n *view.Node) bool {
	next := n.NextSibling
	if next != nil && isText(next) && !hasWords(next) {
		next = next.NextSibling
	}
	if next != nil && !isText(next) {
		next = findNear(next, isSeenText)
	}
	return next != nil && currencyNext().MatchString(next.Source.Data)
}

func isInPrice(n *view.Node) bool {
	for level := 0; n != nil && level < 3; n, level = n.Parent, level+1 {
		if containsAny(attr(n, "class"), "price", "Price") {
			return true
		}
	}
	return false
}

// isPartOfPrice reports whether a box holds the currency, the amount or the cents
// of a price whose parts a flex box or floats set side by side.
func isPartOfPrice(n *view.Node) bool {
	const longestPart = 9
	switch tagOf(n) {
	case atom.Span, atom.Div, atom.Sup, atom.Small, atom.B, atom.Strong:
	default:
		return false
	}
	if n.FirstChild == nil || !isText(n.FirstChild) || len(n.FirstChild.Source.Data) > lookahead {
		return false
	}
	part := strings.TrimSpace(n.FirstChild.Source.Data)
	first, _ := utf8.DecodeRuneInString(part)
	if len(part) > longestPart || !isDigit(first) && !unicode.Is(unicode.Sc, first) && first != '.' && first != ',' {
		return false
	}
	whole := glyphsOf(n.Parent)
	return len(whole) <= mostGlyphBytes && whole != glyphsOf(n) && priceAndNoMore().MatchString(whole)
}

// styledScript reads text that styles raise or lower as <sup> and <sub> do,
// and keeps other small digits from joining the number before them. It reports
// whether it has read n.
func (w *walker) styledScript(n *view.Node, s scope) bool {
	if s.inFormula || s.kind == page.Code || n.Display == view.Block || n.FirstChild == nil {
		return false
	}
	// At full size, only a number on a number is plainly a power or a base.
	if !w.isSmaller(n) && (n.Shift == view.OnLine || n.Display != view.Inline || !isDigit(w.lastShown()) || strings.Trim(glyphsOf(n), "-−0123456789") != "") {
		return false
	}
	switch n.Shift {
	case view.Raised:
		w.superscript(n, s)
	case view.Lowered:
		w.subscript(n, s)
	default:
		if isDigit(w.lastShown()) {
			w.endNumber()
		}
		return false
	}
	return true
}
