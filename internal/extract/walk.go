package extract

import (
	"context"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/extract/maincontent"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// walker reads a tree in document order.
type walker struct {
	builder
	ctx    context.Context
	opt    Options
	doc    *view.Document
	states *states
	links  *resolver
	steps  int

	anchors    []page.Anchor
	boxes      []maincontent.Box
	noscripts  []noscript
	streams    *streams
	titled     *view.Node // the element that gave the title
	scripts    int
	framed     bool                // whether a frame is seen, and was not read
	sizes      map[*view.Node]size // of the root and of aria-hidden elements, on first use
	spareSlots int                 // how many empty and repeated slots the tables so far have had
}

// scope is what a node inherits from the elements around it.
type scope struct {
	container *page.Container
	slot      *page.Slot
	language  string
	// withheld is why everything here is withheld, whatever its style says.
	withheld *page.Cause

	kind       page.Kind
	level      uint8
	indents    uint8
	segments   uint8 // how many streamed segments are open
	visibility page.Visibility
	// flat is true within a cell, a heading or code, which make one block
	// whatever they hold.
	flat                          bool
	quoted, inLink, inMenu, inRow bool
	inFormula, inTwin             bool
	// underHeader is true in a table that has a row of headers, and is read as prose.
	underHeader bool
}

var (
	ariaHidden   = &page.Cause{Reason: page.AriaHidden}
	notRendered  = &page.Cause{Reason: page.NotRendered}
	notDisplayed = &page.Cause{Reason: page.NotDisplayed}
	strictMode   = &page.Cause{Reason: page.StrictMode}
)

func (w *walker) node(n *view.Node, s scope) {
	if w.steps++; w.steps%4096 == 1 && w.err == nil {
		w.err = w.ctx.Err()
	}
	switch {
	case w.err != nil:
	case isText(n):
		w.text(n.Source.Data, n, &s)
	default:
		w.element(n, s)
	}
}

func (w *walker) children(n *view.Node, s scope) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		w.node(child, s)
	}
}

// sight returns how a node comes to be seen, or why it is withheld.
func (w *walker) sight(n *view.Node, s *scope) (page.Visibility, *page.Cause) {
	visibility, cause := w.states.of(n.Hidden)
	visibility = max(visibility, s.visibility)
	switch {
	case cause != nil:
	case s.withheld != nil:
		cause = s.withheld
	case visibility == page.Collapsed && s.inMenu:
		cause = &n.Hidden.Cause // a drop-down menu is not content
	case visibility != page.Visible && w.opt.Strict:
		cause = strictMode
	}
	return visibility, cause
}

// text passes or withholds text that is seen exactly when n is.
func (w *walker) text(text string, n *view.Node, s *scope) {
	visibility, cause := w.sight(n, s)
	switch {
	case !w.spend(text):
	case cause == nil:
		w.write(text, n.WhiteSpace, visibility, s)
	case isBlank(text) && cause.Reason != page.NotDisplayed && s.withheld == nil:
		w.space() // it cannot be seen, but it still parts two words
		fallthrough
	default:
		w.withhold(text, cause)
	}
}

func (w *walker) element(n *view.Node, s scope) {
	if w.readsSpecially(n, &s) {
		return
	}
	a := attributesOf(n)
	w.withholdAttribute(a.title, "title")
	w.withholdAttribute(a.label, "aria-label")
	if a.ariaHidden && s.withheld == nil && !w.passesAriaHidden(n, &s) {
		s.withheld = ariaHidden
	}
	if w.hidesAll(n) || s.withheld != nil {
		w.unseenElement(n, s)
		return
	}
	if w.isDecoration(n, &a, &s) {
		return
	}

	display := w.displayOf(n, &s)
	w.boundary(display, &s)
	first := len(w.blocks)
	w.keepApart(n, 0, &s)
	struck := n.Struck && w.openSpan(page.Strike, "")
	w.content(n, &a, s)
	if struck {
		w.closeSpan()
	}
	w.keepApart(n, 1, &s)
	w.boundary(display, &s)

	if a.id == "" && n.Source.DataAtom == atom.A {
		a.id = attr(n, "name")
	}
	if a.id != "" {
		w.anchors = push(w.anchors, page.Anchor{Name: a.id, Start: first, End: len(w.blocks)})
	}
	isPlain := a.id == "" && a.class == "" && a.role == "" && (tagOf(n) == atom.P || tagOf(n) == atom.Div || tagOf(n) == atom.Li)
	if blocks := len(w.blocks) - first; blocks > 1 || blocks == 1 && !isPlain {
		w.boxes = push(w.boxes, maincontent.Box{
			Tag: tagOf(n), ID: a.id, Class: a.class, Role: a.role, Start: first, End: len(w.blocks),
		})
	}
}

// readsSpecially deals with the elements whose content is never plain text,
// and reports whether n is one.
func (w *walker) readsSpecially(n *view.Node, s *scope) bool {
	switch n.Source.DataAtom {
	case atom.Script:
		w.scripts++
	case atom.Style, atom.Meta, atom.Link:
	case atom.Template:
		w.placeSegment(n, *s)
	case atom.Noscript:
		w.noteNoscript(n, s)
	case atom.Title:
		if n != w.titled {
			w.withholdPassage(textOf(n), notRendered)
		}
	case atom.Iframe, atom.Noframes, atom.Noembed:
		w.framed = w.framed || tagOf(n) == atom.Iframe && n.Hidden == nil && s.withheld == nil && !n.Entered && !isSpeck(n)
		w.withholdPassage(wordsInMarkup(textOf(n)), notRendered)
	case atom.Div:
		return n.Hidden != nil && w.awaitsPlacing(n)
	default:
		return false
	}
	return true
}

// hidesAll reports whether an element is not displayed, and no control opens it.
func (w *walker) hidesAll(n *view.Node) bool {
	if n.Hidden == nil {
		return false
	}
	_, cause := w.states.of(n.Hidden)
	return cause != nil && cause.Reason == page.NotDisplayed
}

// unseenElement gathers the text of an element that shows none. It does not
// break the paragraph around it.
func (w *walker) unseenElement(n *view.Node, s scope) {
	if s.withheld == nil {
		s.withheld = notDisplayed
	}
	switch tagOf(n) {
	case atom.Img, atom.Area:
		w.withholdAttribute(ownAttr(n, "alt"), "alt")
	case atom.Input:
		w.input(n, &s)
	case atom.Br:
		w.breakPassage()
	}
	if n.Display != view.Inline {
		w.breakPassage()
		defer w.breakPassage()
	}
	if n.Hidden == nil && n.Display != view.Inline {
		w.space()
	}
	w.children(n, s)
}

func (w *walker) displayOf(n *view.Node, s *scope) view.Display {
	tag := tagOf(n)
	_, cause := w.states.of(n.Hidden)
	switch {
	case s.inFormula:
		return view.Inline
	case cause != nil && (tag == atom.Span || tag == 0):
		return view.Inline // text for screen readers is taken out of the flow, which makes it a block
	case s.inRow && n.Display == view.Block:
		return view.InlineBlock
	case n.Display == view.Block && tag == atom.Span && n.Parent.Display == view.InlineBlock && !s.flat && n.WhiteSpace == view.Collapse:
		return view.InlineBlock // an item of an inline flex box stays in its sentence
	case n.Source.Namespace == "svg" && n.Source.Data == "text":
		return view.InlineBlock
	case n.Source.Namespace == "math" && n.Source.DataAtom != atom.Math:
		return view.Inline
	case n.Display == view.InlineBlock && tag == atom.Span && isOneLetter(n):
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
	if !n.Apart[side] || n.Hidden != nil || s.kind == page.Code || s.inFormula || !isMeaningful(w.last) {
		return
	}
	if tag := tagOf(n); tag != atom.Code && tag != atom.Kbd && tag != atom.Mark {
		w.endName()
	}
}

// content reads what is within a displayed element.
func (w *walker) content(n *view.Node, a *attributes, s scope) {
	if w.formula(n, a, s) {
		return
	}
	s.inMenu = s.inMenu || a.role == "navigation" || a.role == "menu" || a.role == "menubar"
	switch tag := tagOf(n); tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.heading(n, int(n.Source.Data[1]-'0'), s)
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		w.list(n, s)
	case atom.Blockquote:
		s.quoted = true
		w.children(n, s.within(page.Container{Kind: page.BlockQuote}))
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		w.codeBlock(n, s)
	case atom.Table:
		w.table(n, s)
	case atom.Tr:
		w.looseRow(n, s)
	case atom.Frame:
		w.frame(n, &s)
	case atom.Br:
		w.lineBreak(&s)
	case atom.Hr:
		w.divider(n, &s)
	case atom.Nav:
		s.inMenu = true
		w.children(n, s)
	case atom.Object, atom.Embed, atom.Video, atom.Audio, atom.Canvas, atom.Datalist, atom.Meter, atom.Progress:
		s.withheld = notRendered
		w.children(n, s)
	default:
		if a.role == "heading" {
			level, err := strconv.Atoi(attr(n, "aria-level"))
			if err != nil {
				level = 2
			}
			w.heading(n, level, s)
		} else {
			w.phrase(n, tag, s)
		}
	}
}

// isDecoration reports whether an element is seen but says nothing: an icon, a
// heading's permalink sign, or the line numbers beside code.
func (w *walker) isDecoration(n *view.Node, a *attributes, s *scope) bool {
	switch {
	case n.Generated && !s.inFormula: // MathJax draws all its glyphs this way
		text := textOf(n)
		return len(text) < glance && !strings.ContainsFunc(text, isMeaningful)
	case tagOf(n) == atom.A && strings.Contains(ownAttr(n, "href"), "#"):
		only := n.FirstChild
		if only == nil || only != n.LastChild || !isText(only) {
			return false
		}
		sign := strings.TrimSpace(only.Source.Data)
		return sign == "¶" || sign == "🔗" || s.kind == page.Heading && (sign == "#" || sign == "§")
	}
	return a.class != "" && n.FirstChild != nil && isGutter(n, a.class)
}

func isMeaningful(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.Sc) }
