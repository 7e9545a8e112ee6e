package static

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
)

// svgContent adds the children of an SVG element: https://www.w3.org/TR/SVG2/struct.html
func (b *builder) svgContent(p *parent, n *html.Node) {
	if id := selector.AttributeValue(n, "id"); id != "" && len(b.using) == 0 && b.resources[id] == nil {
		b.resources[id] = p.box
	}
	if p.box.Kind == layout.Drawing && !b.mayShowText(n) && !mayCover(p.box) {
		b.icon(p, n)
		return
	}
	if n.Data == "use" {
		b.use(p, n)
	}
	lacksPath := n.Data == "textPath" && !b.startsOnPath(n)
	chosen := false // of the children of <switch>
	for child := range n.ChildNodes() {
		p.notRendered = !rendersIn(child, n) || chosen || lacksPath
		chosen = chosen || n.Data == "switch" && child.Type == html.ElementNode && meetsConditions(child)
		b.child(p, child)
	}
}

// icon adds a drawing without text. Its shapes need no style. Its title is kept, as
// evidence, and what it defines for others is styled apart from the page. The shapes
// of a simple one, or of a formula, are kept too: extraction reads them.
func (b *builder) icon(p *parent, n *html.Node) {
	p.box.Unstyled = true
	apart := parent{box: &layout.Box{Node: &view.Node{Source: n}, Style: p.box.Style, Parent: p.box}, tree: p.tree}
	keepsShapes := n.Parent.Data == "mjx-container" || isSimple(n)
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && !isBlank(child.Data) || hasText(child) || keepsShapes && child.Type == html.ElementNode {
			b.copyUnstyled(b.addNode(p.box.Node, child), child)
		}
		if child.Type == html.ElementNode && b.definesPaint(child) {
			b.child(&apart, child)
		}
	}
}

// isSimple reports whether a drawing has as few nodes as a tick or a cross.
func isSimple(drawing *html.Node) bool {
	left := 16
	for range drawing.Descendants() {
		left--
		if left < 0 {
			return false
		}
	}
	return true
}

// mayCover reports whether a drawing is out of its place in the flow, and larger than an icon.
func mayCover(drawing *layout.Box) bool {
	const widestIcon = 48
	s := drawing.Style
	width := s.Size[property.X]
	isIcon := width.Kind == cssvalue.Definite && !width.Relative && width.Px <= widestIcon
	return !isIcon && (s.Position >= property.Absolute || s.IsDisplaced())
}

// definesPaint reports whether n is or holds a gradient, a mask or the like, which any element may refer to.
func (b *builder) definesPaint(n *html.Node) bool {
	switch n.Data {
	case "linearGradient", "radialGradient", "pattern", "mask", "clipPath", "filter":
		return true
	}
	for child := n.FirstChild; child != nil && b.budget.Spend(css.StepsPerNode); child = child.NextSibling {
		if child.Type == html.ElementNode && b.definesPaint(child) {
			return true
		}
	}
	return false
}

// startsOnPath reports whether a <textPath> has a path, and starts before its end.
func (b *builder) startsOnPath(n *html.Node) bool {
	data, ok := selector.Attribute(n, "path")
	if target := b.target(n); !ok && target != nil {
		data, ok = selector.AttributeValue(target, "d"), target.Data == "path"
	}
	offset := b.budget.Tokenize(selector.AttributeValue(n, "startOffset"))
	if len(offset) != 1 || !b.budget.Spend(css.StepsPerPoint*len(data)) || selector.AttributeValue(n, "text-anchor")+selector.AttributeValue(n.Parent, "text-anchor") != "" {
		return ok
	}
	if offset[0].Kind == css.Percentage {
		return ok && offset[0].Num < 100 && offset[0].Num > -100
	}
	return ok && math.Abs(offset[0].Num) < 2*cssvalue.PathLength(cssvalue.PathPoints(data))
}

func hasText(n *html.Node) bool {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.TextNode && !isBlank(child.Data) || hasText(child) {
			return true
		}
	}
	return false
}

func (b *builder) mayShowText(n *html.Node) bool {
	for child := n.FirstChild; child != nil && b.budget.Spend(css.StepsPerNode); child = child.NextSibling {
		if child.Type == html.ElementNode && (child.Data == "text" || child.Data == "foreignObject" ||
			child.Data == "use" && b.prescan.hasSVGText || b.mayShowText(child)) {
			return true
		}
	}
	return false
}

// rendersIn reports whether an SVG element draws this child.
func rendersIn(child, parent *html.Node) bool {
	if parent.Data == "foreignObject" {
		return true
	}
	context := parent
	for context.Data == "a" {
		context = context.Parent
	}
	switch context.Data {
	case "text", "tspan", "textPath":
		return child.Type == html.TextNode || selector.HasWord("tspan textPath a", child.Data) && meetsConditions(child)
	case "svg", "g", "switch", "symbol":
		return child.Type == html.ElementNode && meetsConditions(child) &&
			selector.HasWord("svg g a switch use text foreignObject rect circle ellipse polygon polyline path line image", child.Data)
	}
	return false
}

// meetsConditions tests conditional attributes, for a reader of English.
func meetsConditions(n *html.Node) bool {
	if languages, ok := selector.Attribute(n, "systemLanguage"); ok {
		if !slices.ContainsFunc(strings.Split(css.Lower(languages), ","), func(language string) bool {
			primary, _, _ := strings.Cut(strings.TrimSpace(language), "-")
			return primary == "en"
		}) {
			return false
		}
	}
	extension, ok := selector.Attribute(n, "requiredExtensions")
	return !ok || extension == "http://www.w3.org/1999/xhtml" || extension == "http://www.w3.org/1998/Math/MathML"
}

// use adds a copy of what a <use> element refers to.
func (b *builder) use(p *parent, n *html.Node) {
	target := b.target(n)
	if target == nil || slices.Contains(b.using, target) || target.Data != "text" && !b.mayShowText(target) {
		return
	}
	for copied := range target.Descendants() {
		b.copied++
		b.budget.Spend(stepsPerGeneratedByte * len(copied.Data))
		for _, a := range copied.Attr {
			b.budget.Spend(len(a.Val))
		}
	}
	b.copied++
	if b.copied > limit.SVGUseNodes {
		b.budget.Fail(limit.Exceeded("nodes copied by SVG <use>", limit.SVGUseNodes))
	}
	b.using = append(b.using, target)
	p.notRendered = target.Data != "symbol" && !rendersIn(target, &html.Node{Data: "g"})
	b.child(p, target)
	b.using = b.using[:len(b.using)-1]
}

// target returns the element of this page that n's href names, or nil.
func (b *builder) target(n *html.Node) *html.Node {
	address := selector.AttributeValue(n, "href")
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" && a.Namespace == "" }); i >= 0 {
		address = n.Attr[i].Val // and not xlink:href
	}
	if id, local := strings.CutPrefix(strings.TrimSpace(address), "#"); local {
		return b.svgElement(id)
	}
	return nil
}

// svgElement returns the first SVG element with an id, or nil.
func (b *builder) svgElement(id string) *html.Node {
	if b.ids == nil {
		b.ids = map[string]*html.Node{}
		for n := range b.top.Descendants() {
			if id := selector.AttributeValue(n, "id"); n.Namespace == "svg" && id != "" && b.ids[id] == nil {
				b.ids[id] = n
			}
		}
	}
	return b.ids[id]
}
