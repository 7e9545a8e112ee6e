package extract

import (
	"context"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/limit"
	"example.com/plainview/internal/maincontent"
	"example.com/plainview/internal/page"
	"example.com/plainview/internal/view"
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
	w.content(n, &a, s)
	w.boundary(display, &s)

	if a.id == "" && n.Source.DataAtom == atom.A {
		a.id = attr(n, "name")
	}
	if a.id != "" {
		w.anchors = append(w.anchors, page.Anchor{Name: a.id, Start: first, End: len(w.blocks)})
	}
	isPlain := a.id == "" && a.class == "" && a.role == "" && (tagOf(n) == atom.P || tagOf(n) == atom.Div || tagOf(n) == atom.Li)
	if blocks := len(w.blocks) - first; blocks > 1 || blocks == 1 && !isPlain {
		w.boxes = append(w.boxes, maincontent.Box{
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
		s.inRow = s.inRow || !s.flat && isShortRow(n)
		w.children(n, s)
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

// within returns the scope inside a new list item or quotation.
func (s scope) within(c page.Container) scope {
	if s.flat {
		return s
	}
	if c.Parent = s.container; s.indents == limit.Indents {
		c.Parent = c.Parent.Parent
	} else {
		s.indents++
	}
	s.container = &c
	return s
}

// single reads an element as one block of a kind.
func (w *walker) single(n *view.Node, kind page.Kind, s scope) {
	if s.flat {
		w.children(n, s)
		return
	}
	w.endBlock()
	s.kind, s.flat, s.inRow = kind, true, false
	w.children(n, s)
	w.endBlock()
}

func (w *walker) heading(n *view.Node, level int, s scope) {
	// An unclosed heading swallows the paragraphs after it.
	if findNear(n, func(d *view.Node) bool { return tagOf(d) == atom.P && nextElement(d) != nil }) != nil {
		w.children(n, s)
		return
	}
	if !s.flat {
		s.level = uint8(min(max(level, 1), 6))
	}
	w.single(n, page.Heading, s)
}

func (w *walker) list(n *view.Node, s scope) {
	item, step := page.Container{Kind: page.BulletItem}, 1
	if tagOf(n) == atom.Ol {
		item.Kind, item.Number = page.NumberedItem, 1
		if hasAttr(n, "reversed") {
			item.Number, step = countItems(n), -1
		}
		item.Number = number(attr(n, "start"), item.Number)
	}
	last := s // a list put straight into a list belongs to the item before it
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch tag := tagOf(child); {
		case tag == atom.Ul || tag == atom.Ol:
			w.node(child, last)
		case tag != atom.Li || child.Display != view.Block || w.hidesAll(child):
			w.node(child, s)
		case s.kind == page.Cell:
			if child != firstElement(n) {
				w.endClause(child, &s)
			}
			w.node(child, s)
		default:
			item.Number = max(number(attr(child, "value"), item.Number), 0)
			last = s.within(item)
			w.node(child, last)
			item.Number += step
		}
	}
}

// endClause parts the items of a list in a cell, which is written on one line.
func (w *walker) endClause(item *view.Node, s *scope) {
	if last := len(w.line) - 1; last >= 0 && item.Hidden == nil && strings.IndexByte(".,;:!?", w.line[last]) < 0 {
		w.gap = noGap
		w.sign(";", item, s)
	}
}

func countItems(list *view.Node) (count int) {
	for n := list.FirstChild; n != nil; n = n.NextSibling {
		if tagOf(n) == atom.Li {
			count++
		}
	}
	return count
}

// number reads an attribute that holds a count.
func number(value string, otherwise int) int {
	if value == "" {
		return otherwise
	}
	n, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil || n < 0 || n > 99_999_999 {
		return otherwise
	}
	return n
}

func (w *walker) divider(n *view.Node, s *scope) {
	last := len(w.blocks) - 1
	if n.Hidden == nil && !s.flat && s.container == nil && last >= 0 && w.blocks[last].Kind == page.Paragraph {
		w.add(page.Block{Kind: page.Divider, Visibility: s.visibility})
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

// title makes the page's title its first block.
func (w *walker) title(n *view.Node) {
	if n == nil {
		return
	}
	w.titled = n
	title, rest := cutAt(strings.Join(strings.Fields(textOf(n)), " "), limit.TitleBytes)
	w.write(title, view.Collapse, page.Visible, &scope{kind: page.Title, flat: true})
	w.endBlock()
	w.withholdPassage(rest, &page.Cause{Reason: page.Overflowing, Rule: "<title>"})
}
