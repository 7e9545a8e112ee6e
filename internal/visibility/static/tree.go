package static

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/slab"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
	"example.com/plainview/internal/visibility/static/paint"
)

// builder makes the flat tree of a document, as nodes of a view and as boxes.
type builder struct {
	styler  *cascade.Styler
	budget  *css.Budget
	prescan *prescan
	sheets  *sheetSet

	top       *html.Node
	slots     map[*cascade.Tree]assignment
	ids       map[string]*html.Node  // of SVG elements, once needed
	resources map[string]*layout.Box // of those SVG elements that have boxes, by id
	using     []*html.Node           // the targets of the <use> elements being copied
	copied    int
	depth     int

	disclosures []paint.Disclosure
	disclosure  *paint.Disclosure // while its summary is being added

	nodes slab.Of[view.Node]
	boxes *slab.Of[layout.Box]
}

// parent is a box that children are being added to.
type parent struct {
	box, last *layout.Box
	tree      *cascade.Tree
	// slot is set while the children are those assigned to it.
	slot *cascade.Element
	// notRendered is set while the children are ones that a browser never draws.
	notRendered bool
	// blockifies is true if the children are flex or grid items.
	blockifies bool
}

func (b *builder) build(top *html.Node, document *cascade.Tree) *layout.Box {
	b.top, b.resources = top, map[string]*layout.Box{}
	holder := parent{box: &layout.Box{Node: &view.Node{}}, tree: document, blockifies: true}
	b.element(&holder, top)
	root := holder.last
	root.Parent, root.Node.Parent = nil, nil
	return root
}

func (b *builder) addNode(to *view.Node, source *html.Node) *view.Node {
	n := b.nodes.Next()
	n.Source = source
	to.Append(n)
	return n
}

func (b *builder) addBox(p *parent, n *view.Node, style *cascade.Computed, kind layout.Kind) *layout.Box {
	box := b.boxes.Next()
	box.Node, box.Style, box.Kind, box.Parent, box.NotRendered = n, style, kind, p.box, p.notRendered
	if kind != layout.Anonymous && b.prescan.removed[n.Source] {
		box.NotRendered, box.Removed = true, true
	}
	if p.last == nil {
		p.box.FirstChild = box
	} else {
		p.last.Next = box
	}
	p.last = box
	return box
}

func (b *builder) children(p *parent, of *html.Node) {
	for n := of.FirstChild; n != nil; n = n.NextSibling {
		b.child(p, n)
		if space := n.NextSibling; space != nil && isSpaceAfterCell(p, space) {
			of.RemoveChild(space) // a third of the nodes of a long table
		}
	}
}

// isSpaceAfterCell reports whether n is white space that a table does not show, after a cell that is p's last box.
func isSpaceAfterCell(p *parent, n *html.Node) bool {
	return p.box.Display == property.TableRow && p.box.Node.Source.DataAtom == atom.Tr && n.Type == html.TextNode && isBlank(n.Data) &&
		p.last != nil && p.last.Node.Source == n.PrevSibling && p.last.Display == property.TableCell && !p.last.IsAbsent()
}

func (b *builder) child(p *parent, n *html.Node) {
	switch {
	case !b.budget.Spend(css.StepsPerItem):
	case n.Type == html.ElementNode:
		b.element(p, n)
	case n.Type == html.TextNode:
		node := b.addNode(p.box.Node, n)
		node.WhiteSpace = view.WhiteSpace(p.box.Style.Spaces)
		if p.notRendered || !isBlank(n.Data) {
			b.addBox(p, node, p.box.Style, layout.Text)
		}
	}
}

func isBlank(text string) bool {
	for i := range len(text) {
		if !css.IsSpace(text[i]) {
			return false
		}
	}
	return true
}

func (b *builder) element(p *parent, n *html.Node) {
	e := cascade.Element{Node: n, Tree: p.tree, Slot: p.slot}
	if root := b.prescan.shadows[n]; root != nil {
		e.Shadow = b.styler.NewTree(root, p.tree, b.sheets.attach(b.prescan.sheets[root]))
	}
	b.depth++
	if b.depth > limit.FlatDepth {
		b.budget.Fail(limit.Exceeded("levels of elements, with shadow trees", limit.FlatDepth))
	}
	styles := b.styler.Enter(e)
	box := b.addElement(p, n, styles.Own, kindOf(n, p.box))
	if box.Display == property.Contents && cannotUnwrap(box) {
		box.NotRendered = true
	}
	box.FirstLine = styles.FirstLine
	inside := parent{box: box, tree: p.tree, blockifies: box.Display.IsFlex() || box.Display.IsGrid()}
	if box.Display == property.Contents {
		inside.blockifies = p.blockifies
	}
	if styles.Own.Display == property.ListItem {
		b.marker(&inside, styles.Marker)
	}
	b.generate(&inside, styles.Before)
	b.content(&inside, &e, styles.DetailsContent)
	b.generate(&inside, styles.After)
	b.styler.Leave()
	b.depth--
}

func (b *builder) addElement(p *parent, n *html.Node, style *cascade.Computed, kind layout.Kind) *layout.Box {
	box := b.addBox(p, b.addNode(p.box.Node, n), style, kind)
	box.Display = style.Shown
	if box.Display == property.ListItem {
		box.Display = property.Block
	}
	if p.blockifies || style.Position >= property.Absolute || style.Float != property.NoFloat || isLegend(n) {
		box.Display = box.Display.Blockified()
	}
	if box.Display == property.Inline && isControl(n) {
		box.Display = property.InlineBlock
	}
	box.Node.WhiteSpace = view.WhiteSpace(style.Spaces)
	box.Node.Struck = style.StrikesThrough()
	box.Node.Typography, box.Node.Numerals = typographyOf(&style.Style, box.Display), style.Numerals
	switch {
	case box.Display == property.Contents:
	case box.Display == property.Inline:
		room := func(side int) float64 { return style.Margin[side].Of(0) + style.Padding[side].Of(0) }
		box.Node.SetRoom(room(property.Left), room(property.Right), style.FontPx(), style.RTL)
	case box.Display.IsInlineLevel():
		box.Node.Display = view.InlineBlock
	default:
		box.Node.Display = view.Block
	}
	return box
}

// isControl reports whether n is a box of its own on a line, even as display: inline.
func isControl(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.Button, atom.Select, atom.Textarea, atom.Fieldset, atom.Marquee}, n.DataAtom)
}

func isLegend(n *html.Node) bool {
	return n.DataAtom == atom.Legend && n.Parent.DataAtom == atom.Fieldset
}

func kindOf(n *html.Node, parent *layout.Box) layout.Kind {
	if n.Namespace == "svg" {
		if parent.Node.Source.Namespace == "svg" && parent.Node.Source.Data != "foreignObject" {
			return layout.Graphic
		}
		return layout.Drawing
	}
	switch n.DataAtom {
	case atom.Br:
		return layout.Break
	case atom.Img, atom.Video, atom.Audio, atom.Canvas, atom.Iframe, atom.Embed, atom.Input, atom.Meter, atom.Progress:
		return layout.Replaced
	default:
		return layout.Element
	}
}

// cannotUnwrap reports whether display: contents acts as none:
// https://www.w3.org/TR/css-display-3/#unbox
func cannotUnwrap(box *layout.Box) bool {
	switch n := box.Node.Source; n.Namespace {
	case "svg":
		return box.Kind == layout.Drawing || !selector.HasWord("g use tspan svg", n.Data)
	case "math":
		return true
	default:
		return box.Kind == layout.Replaced || n.DataAtom == atom.Textarea || n.DataAtom == atom.Select || n.DataAtom == atom.Object
	}
}
