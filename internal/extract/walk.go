package extract

import (
	"context"
	"strings"
	"unicode"

	"golang.org/x/net/html"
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
	about      maincontent.About
	noscripts  []noscript
	streams    *streams
	titled     *view.Node // the element that gave the title
	scripts    int
	framed     bool                // whether a frame is seen, and was not read
	annotated  bool                // whether the sign of a note is seen, whose text a script adds on a click
	sizes      map[*view.Node]size // of the root and of aria-hidden elements, on first use
	spareSlots int                 // how many empty and repeated slots the tables so far have had

	metadata    metadata
	scriptsSeen *pageScripts
	unseenWords unseenWords
	lastText    *view.Node // the last text with words that was passed
	dated       *view.Node // the last text that was given a date
	typeset     *view.Node // the last script of TeX that was read with its glyphs
	negatesNext bool       // KaTeX has drawn a slash over the sign that follows
	marked      bool       // nothing has been passed since the last mark for aria-hidden text
	boxCount    int32
	quotientEnd int // the length of the line at the end of its last fraction
}

func newWalker(ctx context.Context, doc *view.Document, opt Options) *walker {
	return &walker{ctx: ctx, opt: opt, doc: doc, states: newStates(doc.Root), links: newResolver(opt, doc), unseenWords: unseenWords{}}
}

// scope is what a node inherits from the elements around it.
type scope struct {
	container *page.Container
	slot      *page.Slot
	language  string
	// slots holds the cells of a table that is made of roles.
	slots map[*view.Node]*page.Slot
	// withheld is why everything here is withheld, whatever its style says.
	withheld *page.Cause

	box        int32
	kind       page.Kind
	level      uint8
	indents    uint8
	segments   uint8 // how many streamed segments are open
	visibility page.Visibility
	// flat is true within a cell, a heading or code, which make one block
	// whatever they hold.
	flat                          bool
	quoted, inLink, inMenu, inRow bool
	inFormula, inButton           bool
	// inSignature is true in a term that declares a function, whose italics only colour its syntax.
	inSignature bool
	// inAriaHidden is true within an aria-hidden element that is read all the same.
	inAriaHidden bool
	// inCell is true in a cell of any table, and inBareCell in one of data that shows no words.
	inCell, inBareCell bool
	// underHeader is true in a table that has a row of headers, and is read as prose.
	underHeader bool
}

var (
	ariaHidden   = &page.Cause{Reason: page.AriaHidden}
	notRendered  = &page.Cause{Reason: page.NotRendered}
	notDisplayed = &page.Cause{Reason: page.NotDisplayed}
	strictMode   = &page.Cause{Reason: page.StrictMode}
)

// document reads a whole tree.
func (w *walker) document(root *view.Node, s scope) {
	root.Parent = &view.Node{Source: &html.Node{Type: html.DocumentNode}} // so that every element has one to ask about
	w.node(root, s)
	w.endBlock()
	w.withholdUnplacedSegments()
}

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

// visibilityOf returns how a node comes to be seen, or why it is withheld.
func (w *walker) visibilityOf(n *view.Node, s *scope) (page.Visibility, *page.Cause) {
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
	visibility, cause := w.visibilityOf(n, s)
	switch {
	case !w.spend(text):
	case cause == nil:
		w.pass(text, n, visibility, s)
	case cause == ariaHidden && !isBlank(text) && visibility == page.Visible:
		w.markAriaHidden(n, *s)
		w.withhold(text, cause)
	case isBlank(text) && cause.Reason != page.NotDisplayed && s.withheld == nil:
		w.space() // it cannot be seen, but it still parts two words
		fallthrough
	default:
		w.withhold(text, cause)
	}
}

// pass writes text that is seen.
func (w *walker) pass(text string, n *view.Node, visibility page.Visibility, s *scope) {
	if !isBlank(text) {
		w.lastText, w.next.Text, w.marked = n, n, false
		if len(w.unseenWords) > 0 && strings.ContainsFunc(text, unicode.IsLetter) {
			clear(w.unseenWords)
		}
		if s.inFormula {
			text = w.asDrawn(text, n)
		}
	}
	if w.hasTypedTeX(text, n, s) {
		w.writeWithTeX(text, n.WhiteSpace, visibility, s)
	} else {
		w.write(text, n.WhiteSpace, visibility, s)
	}
}

func (w *walker) element(n *view.Node, s scope) {
	if slot := s.slots[n]; slot != nil {
		w.cell(n, slot, s)
		return
	}
	if w.readsSpecially(n, &s) {
		return
	}
	a := attributesOf(n)
	w.withholdAttribute(a.title, "title")
	w.withholdAttribute(a.label, "aria-label")
	w.nameTab(n, &a, s)
	if w.hidesAll(n) || s.withheld != nil {
		w.unseenElement(n, s)
		return
	}
	w.next.Count(tagOf(n))
	if s.kind == page.Code && w.diffMark(n, &a, &s) {
		return
	}
	if w.isDecoration(n, &a, &s) || w.pictured(n, &a, s) || w.protectedAddress(n, &a, &s) || w.footnoteLabel(n, a.class, &s) {
		return
	}
	if a.ariaHidden {
		if s.withheld = w.ariaCause(n, &a, &s); s.withheld != nil {
			w.unseenElement(n, s)
			return
		}
	}
	if isBox(n, &a) {
		w.boxCount++
		s.box = w.boxCount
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
	w.addDate(n, &a, &s)
	w.keepApart(n, 1, &s)
	w.joinsNext = w.joinsNext && display != view.Block // a line of a diff may be empty
	w.boundary(display, &s)

	if a.id == "" && n.Source.DataAtom == atom.A {
		a.id = attr(n, "name")
	}
	if a.id != "" {
		w.anchors = push(w.anchors, page.Anchor{Name: a.id, Start: first, End: len(w.blocks), Entry: tagOf(n) == atom.Details})
	}
	isPlain := a.id == "" && a.class == "" && a.role == "" && (tagOf(n) == atom.P || tagOf(n) == atom.Div || tagOf(n) == atom.Li)
	if blocks := len(w.blocks) - first; blocks > 1 || blocks == 1 && !isPlain {
		w.boxes = push(w.boxes, maincontent.Box{
			Element: n.Source, Tag: tagOf(n), ID: a.id, Class: a.class, Role: a.role, Start: first, End: len(w.blocks),
		})
	}
}

// readsSpecially deals with the elements whose content is never plain text,
// and reports whether n is one.
func (w *walker) readsSpecially(n *view.Node, s *scope) bool {
	switch n.Source.DataAtom {
	case atom.Script:
		w.scripts++
		w.metadata.note(n)
		w.about.Note(n.Source)
		if isTeXScript(n) {
			w.texScript(n, s)
		}
	case atom.Meta:
		w.metadata.note(n)
		w.about.Note(n.Source)
	case atom.Link:
		w.about.Note(n.Source)
	case atom.Style:
	case atom.Template:
		w.placeSegment(n, *s)
	case atom.Noscript:
		w.noteNoscript(n, s)
	case atom.Title:
		if n != w.titled {
			w.withholdPassage(textOf(n), notRendered)
		}
	case atom.Iframe, atom.Noframes, atom.Noembed:
		if tagOf(n) == atom.Iframe {
			w.frame(n, s)
		}
		w.withholdPassage(wordsInMarkup(textOf(n)), notRendered)
	case atom.Aside:
		w.annotated = w.annotated || n.Hidden == nil && hasClass(n, "md-annotation")
		return false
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
