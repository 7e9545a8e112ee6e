package extract

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

func (w *walker) displayOf(n *view.Node, s *scope) view.Display {
	tag := tagOf(n)
	_, cause := w.states.of(n.Hidden)
	switch {
	case s.inFormula && isCell(n):
		return view.InlineBlock
	case s.inFormula:
		return view.Inline
	case cause != nil && tag == atom.Input:
		return view.InlineBlock // it parts the labels that stand for it
	case cause != nil && (tag == atom.Span || tag == 0):
		return view.Inline // text for screen readers is taken out of the flow, which makes it a block
	case n.Display != view.Inline && s.kind != page.Code && isPartOfPrice(n):
		if isDigit(w.lastShown()) {
			w.endNumber()
		}
		return view.Inline
	case s.inRow && n.Display == view.Block:
		return view.InlineBlock
	case n.Display == view.Block && tag == atom.Span && n.Parent.Display == view.InlineBlock && !s.flat && n.WhiteSpace == view.Collapse:
		return view.InlineBlock // an item of an inline flex box stays in its sentence
	case n.Source.Namespace == "svg" && n.Source.Data == "text":
		return view.InlineBlock
	case n.Source.Namespace == "math" && n.Source.DataAtom != atom.Math:
		return view.Inline
	case n.Display == view.InlineBlock && (tag == atom.Code || tag == atom.Kbd) && s.kind != page.Code:
		if isMeaningful(w.lastShown()) {
			w.endName()
		}
		return view.Inline // the full stop after it stays there
	case n.Display == view.InlineBlock && n.Shift != view.OnLine && w.isSmaller(n):
		return view.Inline
	case n.Display == view.InlineBlock && (tag == atom.Span || tag == atom.Div) && isOneLetter(n):
		return view.Inline // animated text has a box for each letter
	case tag == atom.Li && n.Display == view.Inline, tag == atom.Button && n.Display == view.Inline:
		return view.InlineBlock
	case n.Display == view.Block && (tag == atom.Img || tag == atom.Br || n.Generated || n.Source.DataAtom == atom.Svg):
		return view.InlineBlock
	}
	return n.Display
}

func isOneLetter(n *view.Node) bool {
	only := n.FirstChild
	if only == nil || only != n.LastChild || !isText(only) {
		return false
	}
	r, size := utf8.DecodeRuneInString(only.Source.Data)
	return size == len(only.Source.Data) && unicode.IsLetter(r)
}

// boundary sets an element off from its neighbours.
func (w *walker) boundary(display view.Display, s *scope) {
	switch {
	case display == view.Inline:
	case display == view.InlineBlock:
		if s.kind != page.Code {
			w.space()
		}
	case s.flat:
		w.endLine()
		w.breakPassage()
	default:
		w.endBlock()
		w.breakPassage()
	}
}

// keepApart parts two words that only an element's margin or padding lies between.
// Code and highlights are padded within a word too.
func (w *walker) keepApart(n *view.Node, side int, s *scope) {
	if !n.Apart[side] && (side == 1 || !w.startsNextLabel(n)) || n.Hidden != nil || s.kind == page.Code || s.inFormula || !isMeaningful(w.last) {
		return
	}
	if tag := tagOf(n); tag != atom.Code && tag != atom.Kbd && tag != atom.Mark {
		w.endName()
	}
}

// startsNextLabel reports whether n is likely set apart by a stylesheet that is missing: it
// follows another link or styled element with no space, and starts with a capital after a small letter.
func (w *walker) startsNextLabel(n *view.Node) bool {
	if !w.doc.SheetsMissing || w.gap != noGap || !unicode.IsLower(w.last) || w.lastText == nil {
		return false
	}
	before := w.lastText.Parent
	isLabel := func(n *view.Node) bool { return tagOf(n) == atom.A || tagOf(n) == atom.Span && hasAttr(n, "class") }
	if before.Parent != n.Parent || !isLabel(before) || !isLabel(n) || tagOf(n.Parent) == atom.Code || w.lastText.NextSibling != nil {
		return false
	}
	words := findNear(n, hasWords)
	if words == nil {
		return false
	}
	first, _ := utf8.DecodeRuneInString(words.Source.Data)
	return unicode.IsUpper(first)
}
