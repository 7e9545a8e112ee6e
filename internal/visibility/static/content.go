package static

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
	"example.com/plainview/internal/visibility/static/paint"
)

// content adds what an element shows, which is not always its children.
func (b *builder) content(p *parent, e *cascade.Element, details *cascade.Computed) {
	n, style := e.Node, p.box.Style
	p.notRendered = p.box.Kind == layout.Replaced || p.box.Display == property.TableColumn || style.Content != nil && style.Content.Image
	switch {
	case n.FirstChild != nil && holdsNoContent(n):
		p.box.Unstyled = true
		b.copyUnstyled(p.box.Node, n)
	case n.Namespace == "svg":
		b.svgContent(p, n)
	case n.Namespace == "math":
		b.mathContent(p, n)
	case e.Shadow != nil:
		b.shadowContent(p, e)
	case n.DataAtom == atom.Slot && e.Tree.Root != nil:
		b.slotContent(p, e)
	case n.DataAtom == atom.Details && details != nil:
		b.detailsContent(p, n, details)
	case n.DataAtom == atom.Select || n.DataAtom == atom.Optgroup:
		b.listContent(p, n)
	default:
		b.children(p, n)
	}
}

// holdsNoContent reports whether the text in n is code or data, whatever its style.
func holdsNoContent(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style:
		return n.Namespace != "math"
	case atom.Head, atom.Template, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes:
		return n.Namespace == ""
	default:
		return false
	}
}

func (b *builder) copyUnstyled(to *view.Node, from *html.Node) {
	for n := from.FirstChild; n != nil && b.budget.Spend(css.StepsPerBox); n = n.NextSibling {
		if n.Type == html.ElementNode || n.Type == html.TextNode {
			b.copyUnstyled(b.addNode(to, n), n)
		}
	}
}

// listContent adds the options of a <select>, of which a drop-down shows only the chosen one.
func (b *builder) listContent(p *parent, n *html.Node) {
	list := n
	if list.DataAtom == atom.Optgroup {
		list = list.Parent
	}
	b.budget.Spend(len(list.Attr))
	size := selector.AttributeValue(list, "size")
	dropsDown := !selector.HasAttribute(list, "multiple") && (size == "" || size == "0" || size == "1")
	for child := range n.ChildNodes() {
		isChosen := dropsDown && list.DataAtom == atom.Select && child.DataAtom == atom.Option && b.styler.Matcher().Checked(child)
		p.notRendered = list.DataAtom == atom.Select && (child.Type == html.TextNode && !isBlank(child.Data) ||
			child.DataAtom == atom.Option && (dropsDown && !isChosen || selector.AttributeValue(child, "label") != ""))
		if isChosen { // its text is drawn by the list, whatever its own style
			option := parent{box: b.addElement(p, child, b.styler.Inheriting(nil), layout.Element), tree: p.tree}
			option.box.Node.Display = view.Block
			b.children(&option, child)
		} else {
			b.child(p, child)
		}
	}
}

// detailsContent adds the first <summary>, then all else in the box of ::details-content.
func (b *builder) detailsContent(p *parent, details *html.Node, style *cascade.Computed) {
	summary := details.FirstChild
	for summary != nil && summary.DataAtom != atom.Summary {
		summary = summary.NextSibling
	}
	b.addSummary(p, details, summary)
	rest := parent{box: b.addBox(p, p.box.Node, style, layout.Anonymous), tree: p.tree}
	rest.box.Display = style.Shown
	b.styler.InheritFrom(style)
	for n := range details.ChildNodes() {
		if n != summary {
			b.child(&rest, n)
		}
	}
}

// addSummary adds what a <details> is opened by, and notes it if that is closed.
func (b *builder) addSummary(p *parent, details, summary *html.Node) {
	disclosure, outer := paint.Disclosure{Details: p.box.Node}, b.disclosure
	isClosed := !selector.HasAttribute(details, "open")
	b.disclosure = &disclosure
	if summary != nil {
		b.child(p, summary)
	} else {
		disclosure.Marker = b.addBrowserText(p, p.box.Style, "Details")
	}
	b.disclosure = outer
	if isClosed {
		b.disclosures = append(b.disclosures, disclosure)
	}
}

// mathContent follows https://www.w3.org/TR/mathml-core/: only token elements draw
// text, and only they can hold HTML.
func (b *builder) mathContent(p *parent, n *html.Node) {
	var isToken bool
	switch n.Data {
	case "mi", "mn", "mo", "ms", "mtext", "mtd", "annotation", "annotation-xml":
		isToken = true
	}
	for child := range n.ChildNodes() {
		p.notRendered = !isToken && child.Namespace != "math" || n.Data == "mspace"
		b.child(p, child)
	}
}
