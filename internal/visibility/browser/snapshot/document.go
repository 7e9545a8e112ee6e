package snapshot

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility"
)

// Document returns the checked tree. It may be called once.
func (t *Tree) Document() *view.Document {
	top := t.nodes[0]
	emitChildren(top, top.view)
	root := top.view.FirstChild
	if root == nil { // a script removed it
		root = &view.Node{Source: element(atom.Html), Display: view.Block}
	}
	root.Parent = nil
	return &view.Document{Root: root}
}

func element(tag atom.Atom) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
}

func emitChildren(n *node, into *view.Node) {
	for _, child := range n.children {
		switch {
		case child.isText():
			emitText(child, into)
		case child.isDocument():
			// A frame's content follows its element, whose own children are fallback.
			into.Entered = true
			if body := child.child("html").child("body", "frameset"); body != nil {
				body.view.Source = element(atom.Div)
				emitElement(body, into.Parent)
			} else if picture := child.child("svg"); picture != nil {
				emitElement(picture, into.Parent)
			}
		case child.pseudo == "":
			emitElement(child, into)
		case len(child.children) > 0:
			child.view.Source, child.view.Generated = element(atom.Span), true
			emitElement(child, into)
		}
	}
}

func emitElement(n *node, into *view.Node) {
	n.view.Display, n.view.WhiteSpace = n.display(), n.whiteSpace()
	n.view.Struck = n.style.mentions(decorationLine, "line-through")
	n.view.Typography, n.view.Numerals = n.typography(), view.NumeralsOf(n.style.get(listStyleType))
	if n.style.get(display) == "inline" {
		px := func(p property) float64 { return n.style.number(p, 0) }
		n.view.SetRoom(px(marginLeft)+px(paddingLeft), px(marginRight)+px(paddingRight), px(fontSize), n.style.get(direction) == "rtl")
	}
	// Styles can put on the screen what extraction would skip by its tag.
	if n.boxed && (n.is("style", "script", "template", "noembed", "noframes") || n.is("title") && !n.parent.is("head")) {
		n.view.Source = element(atom.Span)
	}
	into.Append(n.view)
	if n.is("input") {
		emitValue(n, into)
	} else {
		emitChildren(n, n.view)
	}
	if n.isClosedDetails {
		visibility.RequireControl(n.view, n.markerShows())
	}
}

// emitValue leaves in an input's value only the words that are seen, and puts the
// others after it. If there are none, the element answers for them all.
func emitValue(input *node, into *view.Node) {
	var runs view.Node
	emitChildren(input, &runs)
	var shown strings.Builder
	var unseen []*view.Node
	for run := runs.FirstChild; run != nil; run = run.NextSibling {
		if run.Hidden == nil {
			shown.WriteString(run.Source.Data)
		} else {
			unseen = append(unseen, &view.Node{Source: run.Source, Hidden: run.Hidden})
		}
	}
	switch {
	case len(unseen) == 0:
	case shown.Len() == 0:
		input.view.Hidden = cmp.Or(input.view.Hidden, unseen[0].Hidden)
	default:
		input.setAttr("value", shown.String())
		for _, run := range unseen {
			into.Append(run)
		}
	}
}

// emitText gives each run of words that share an answer a node of its own.
func emitText(n *node, into *view.Node) {
	text, from, cause := n.view.Source.Data, 0, n.view.Hidden
	emit := func(to int) {
		source := &html.Node{Type: html.TextNode, Data: text[from:to]}
		into.Append(&view.Node{Source: source, Hidden: cause, WhiteSpace: n.whiteSpace()})
		from = to
	}
	for i, w := range n.words {
		next := w.cause()
		if i > 0 && next != cause {
			if next == nil { // spaces stay with the text that is seen
				emit(n.words[i-1].to)
			} else {
				emit(w.from)
			}
		}
		cause = next
	}
	emit(len(text))
}

func (n *node) display() view.Display {
	switch d := n.style.get(display); {
	case d == "none" || d == "":
		if n.is("a", "abbr", "b", "cite", "code", "em", "font", "i", "img", "label", "mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "u") {
			return view.Inline
		}
	case d == "inline" || d == "contents" || strings.HasPrefix(d, "ruby"):
		return view.Inline
	case d == "math" || strings.HasPrefix(d, "inline") || d == "-webkit-inline-box":
		return view.InlineBlock
	case n.view.Source.Namespace == "math" && !n.is("math"):
		return view.Inline
	}
	return view.Block
}

func (n *node) whiteSpace() view.WhiteSpace {
	switch n.styled.style.get(whiteSpaceCollapse) {
	case "preserve", "break-spaces":
		return view.Preserve
	case "preserve-breaks":
		return view.PreserveBreaks
	}
	return view.Collapse
}

func (n *node) typography() view.Typography {
	size := n.style.number(fontSize, 0)
	var down float64
	if n.display() != view.Block {
		down = view.AlignedDown(n.style.get(verticalAlign))*size - n.style.number(verticalAlign, 0)
	}
	if n.style.get(position) == "relative" {
		down += n.style.number(top, 0)
	}
	if n.display() == view.InlineBlock && n.style.has(transform, translate, scale) {
		factor, moved := n.style.verticalTransform(size)
		size, down = view.Transformed(size, down, factor, moved)
	}
	return view.Typography{
		FontSize: float32(size), Shift: view.ShiftOf(down, size),
		Monospace: view.IsMonospace(strings.ToLower(n.style.get(fontFamily))), NoWrap: n.style.get(textWrapMode) == "nowrap",
		Unselectable: n.style.get(userSelect) == "none",
	}
}
