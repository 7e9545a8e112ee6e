package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// endings are raised without changing their word: 1st, 2e, Mme, nº.
var endings = strings.Fields("st nd rd th e er re es ers res ère ème èmes eme me mes lle lles o os a as º ª tm sm")

// superscript keeps an exponent or a note's number from running into what it is attached to.
func (w *walker) superscript(n *view.Node, s scope) {
	glyphs := glyphsOf(n)
	switch {
	case w.gap == wordGap && len(w.line) > 0 && glyphs != "" && citesNote(n):
		w.script("^", glyphs, n, s)
	case w.gap != noGap || len(w.line) == 0 || unicode.Is(unicode.Sc, w.lastShown()) || !startsName(strings.TrimLeft(glyphs, "-−+")):
		w.children(n, s)
	case isNumerator(n):
		w.endName()
		w.children(n, s)
	case slices.Contains(endings, strings.ToLower(glyphs)) || w.isPartOfWord(glyphs, n):
		w.children(n, s)
	default:
		w.script("^", glyphs, n, s)
	}
}

// isPartOfWord tells letters that only stand higher or lower from a variable's
// index or exponent. A sign within a word would keep the rules from knowing it.
func (w *walker) isPartOfWord(glyphs string, n *view.Node) bool {
	if strings.ContainsFunc(glyphs, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return false
	}
	last, size := utf8.DecodeLastRune(w.line)
	before, _ := utf8.DecodeLastRune(w.line[:len(w.line)-size])
	if utf8.RuneCountInString(glyphs) > 2 || unicode.IsLetter(last) && unicode.IsLetter(before) {
		return true
	}
	if n.NextSibling == nil || !isText(n.NextSibling) {
		return false
	}
	next, size := utf8.DecodeRuneInString(n.NextSibling.Source.Data)
	after, _ := utf8.DecodeRuneInString(n.NextSibling.Source.Data[size:])
	return unicode.IsLetter(next) && unicode.IsLetter(after)
}

// isNumerator reports whether a superscript begins a fraction, as in 1½ built from parts.
func isNumerator(n *view.Node) bool {
	slash := n.NextSibling
	return slash != nil && isText(slash) && (slash.Source.Data == "/" || slash.Source.Data == "⁄") &&
		slash.NextSibling != nil && tagOf(slash.NextSibling) == atom.Sub
}

// subscript marks an index or a base. A count of atoms, as in H2O, reads well without.
func (w *walker) subscript(n *view.Node, s scope) {
	glyphs := glyphsOf(n)
	first, _ := utf8.DecodeRuneInString(glyphs)
	if w.gap == noGap && (isDigit(w.last) && startsName(glyphs) || unicode.IsLetter(w.last) && unicode.IsLetter(first)) && !w.isPartOfWord(glyphs, n) {
		w.script("_", glyphs, n, s)
		return
	}
	w.children(n, s)
	if isDigit(first) {
		w.endNumber()
	}
}

// script writes a sign and then n, in parentheses if it is a sum or a ratio.
func (w *walker) script(sign, glyphs string, n *view.Node, s scope) {
	if s.kind == page.Code {
		if visibility, cause := w.visibilityOf(n, &s); cause == nil && sign == "^" && isDigit(w.last) {
			w.words(sign, visibility, &s) // or 2^32 would be 232
		}
		w.children(n, s)
		return
	}
	w.sign(sign, n, &s)
	if !strings.ContainsAny(strings.TrimLeft(glyphs, "-−+"), "-−+/*×") {
		w.children(n, s)
		w.endName()
		return
	}
	w.sign("(", n, &s)
	w.children(n, s)
	w.sign(")", n, &s)
}
