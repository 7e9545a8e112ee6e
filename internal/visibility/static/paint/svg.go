package paint

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
)

func isSVGText(text *layout.Box) bool {
	return text.Parent.Kind == layout.Graphic && text.Parent.Node.Source.Data != "foreignObject"
}

const paintServers = "linearGradient radialGradient pattern"

// resource returns the SVG element with an id, if it has one of some names and is displayed.
func (a *analysis) resource(id, names string) *layout.Box {
	b := a.SVGElement(id)
	if b == nil || !selector.HasWord(names, b.Node.Source.Data) {
		return nil
	}
	for outer := b.Parent; outer != nil && a.Budget.Spend(css.StepsPerBox); outer = outer.Parent {
		if outer.Style.Display == property.None && outer.Node.Source.Data != "defs" {
			return nil
		}
	}
	return b
}

// partsOf returns the elements in a resource. One that has none takes those of the one it refers to.
func (a *analysis) partsOf(b *layout.Box) (parts []*layout.Box) {
	const longestChain = 8
	for hops := 0; b != nil && parts == nil && hops < longestChain; hops++ {
		for child := b.FirstChild; child != nil && a.spendOn(child.Node.Source); child = child.Next {
			if child.Kind != layout.Text {
				parts = append(parts, child)
			}
		}
		address, _ := b.Node.Attr("href")
		if !selector.HasWord(paintServers, b.Node.Source.Data) {
			break
		}
		b = a.resource(strings.TrimPrefix(address, "#"), paintServers)
	}
	return parts
}

// svgColors returns the colours that a paint may have. There is at least one.
func (a *analysis) svgColors(p property.Paint, style *property.Inherited, opacity float32) (colors []cssvalue.Color) {
	switch server := a.server(p); {
	case server == nil:
		colors = []cssvalue.Color{p.Resolve(style.Color)}
	case server.Node.Source.Data == "pattern":
		if number(server.Node.Source, "width") != 0 || selector.HasAttribute(server.Node.Source, "href") {
			colors = a.shapeColors(a.partsOf(server), nil)
		}
	default:
		for _, stop := range a.partsOf(server) {
			colors = append(colors, stop.Style.Stop.Resolve(stop.Style.Color).Faded(stop.Style.StopOpacity))
		}
	}
	for i := range colors {
		colors[i] = colors[i].Faded(opacity)
	}
	if len(colors) == 0 {
		return []cssvalue.Color{{}}
	}
	return colors
}

// inContext resolves context-fill and context-stroke.
func (a *analysis) inContext(p property.Paint, b *layout.Box) property.Paint {
	for ; p.Context != "" && b != nil && a.Budget.Spend(css.StepsPerBox); b = b.Parent {
		if b.Kind == layout.Graphic && b.Node.Source.Data == "use" {
			p = map[string]property.Paint{"fill": b.Style.Fill, "stroke": b.Style.Stroke}[p.Context]
		}
	}
	return p
}

func (a *analysis) server(p property.Paint) *layout.Box {
	if p.Server == "" {
		return nil
	}
	return a.resource(p.Server, paintServers)
}

// shapeColors appends the colours that the content of a mask or a pattern may paint.
func (a *analysis) shapeColors(shapes []*layout.Box, colors []cssvalue.Color) []cssvalue.Color {
	for _, b := range shapes {
		s, name := b.Style, b.Node.Source.Data
		switch {
		case isBlankShape(b) || s.Opacity == 0:
		case name == "g":
			colors = a.shapeColors(a.partsOf(b), colors)
		case name == "use" || name == "image" || s.Fill.Server != "" || s.Stroke.Server != "":
			colors = append(colors, anyColor...)
		default:
			colors = append(colors, s.Fill.Resolve(s.Color).Faded(s.FillOpacity*s.Opacity), s.Stroke.Resolve(s.Color).Faded(s.StrokeOpacity*s.Opacity))
		}
	}
	return colors
}

// maskShows reports whether an SVG <mask> lets anything through.
func (a *analysis) maskShows(id string, b *layout.Box) bool {
	mask := a.resource(id, "mask")
	if mask == nil {
		return b.Kind == layout.Graphic // SVG ignores a broken mask, and CSS takes it as transparent
	}
	parts := a.partsOf(mask)
	if last := len(parts) - 1; last > 0 && coversAll(parts[last]) {
		parts = parts[last:]
	}
	return !hasNoArea(mask.Node.Source) && slices.ContainsFunc(a.shapeColors(parts, nil), func(c cssvalue.Color) bool {
		return c.A >= visibility.MinContrast && (mask.Style.MasksByAlpha || c.A*max(c.R, c.G, c.B) >= visibility.MinContrast)
	})
}

// coversAll reports whether a shape is a solid rectangle as large as its drawing.
func coversAll(b *layout.Box) bool {
	width, _ := b.Node.Attr("width")
	height, _ := b.Node.Attr("height")
	s, n := b.Style, b.Node.Source
	return width == "100%" && height == "100%" && number(n, "x") == 0 && number(n, "y") == 0 && s.Fill.Color.A*s.FillOpacity*s.Opacity == 1
}

// resolveShape reads a reference to a <clipPath>, as far as it is made of plain rectangles and circles.
func (a *analysis) resolveShape(shape *cssvalue.Shape) *cssvalue.Shape {
	if shape.Fragment == "" {
		return shape
	}
	path := a.resource(shape.Fragment, "clipPath")
	if path == nil {
		return shape
	}
	parts := slices.DeleteFunc(a.partsOf(path), func(b *layout.Box) bool {
		return isBlankShape(b) || b.Node.Source.Data == "g" || b.Node.Source.Data == "line"
	})
	if len(parts) == 0 {
		return cssvalue.EmptyShape()
	}
	var bounds layout.Rect
	for i, part := range parts {
		r, known := part.PlainBounds(a.Budget)
		if !known || selector.HasAttribute(path.Node.Source, "transform") {
			return shape
		}
		bounds = bounds.Union(r)
		if i == 0 {
			bounds = r
		}
	}
	length := cssvalue.Pixels
	if units, _ := path.Node.Attr("clipPathUnits"); units == "objectBoundingBox" {
		length = func(share float64) cssvalue.Length { return cssvalue.Percent(100 * share) }
	}
	point := func(p layout.Vector) cssvalue.Point { return cssvalue.Point{X: length(p[x]), Y: length(p[y])} }
	return cssvalue.Rectangle(point(bounds.Min), point(bounds.Max))
}

// number returns an attribute in pixels: zero if it is missing, and -1 if it has another unit.
func number(n *html.Node, name string) float64 {
	text, ok := selector.Attribute(n, name)
	v, err := strconv.ParseFloat(strings.TrimSuffix(text[:min(len(text), 32)], "px"), 64)
	if ok && err != nil {
		return -1
	}
	return v
}

// hasNoArea reports whether the region of a mask or a filter is given as empty.
func hasNoArea(n *html.Node) bool {
	isZero := func(name string) bool {
		text, _ := selector.Attribute(n, name)
		return text == "0%" || text != "" && number(n, name) == 0
	}
	return isZero("width") || isZero("height")
}

func isBlankShape(b *layout.Box) bool {
	switch n := b.Node.Source; {
	case b.Style.Display == property.None || b.Style.Invisible && n.Data != "g":
		return true
	case n.Data == "rect":
		return number(n, "width") == 0 || number(n, "height") == 0
	case n.Data == "circle":
		return number(n, "r") == 0
	default:
		return !selector.HasWord("g use image text ellipse path polygon polyline line", n.Data)
	}
}
