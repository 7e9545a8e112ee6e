package layout

import (
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// numbers reads an attribute that lists numbers.
func numbers(b *Box, name string) (list []float64) {
	const longest = 256
	text, _ := b.Node.Attr(name)
	tokens, _ := css.Tokenize(text[:min(len(text), longest)]) // nested too deeply, it is no list of numbers
	for _, t := range tokens {
		if t.Kind == css.Number {
			list = append(list, t.Num)
		}
	}
	return list
}

func viewBox(b *Box) (Rect, bool) {
	v := numbers(b, "viewBox")
	if len(v) != 4 || v[2] < 0 || v[3] < 0 {
		return Rect{}, false
	}
	return sized(v[2], v[3]).Moved(Vector{v[0], v[1]}), true
}

// viewBoxRatio returns the height of a drawing for each pixel of width, or zero if it does not say.
func viewBoxRatio(b *Box) float64 {
	if r, _ := viewBox(b); r.Size(X) > 0 {
		return r.Size(Y) / r.Size(X)
	}
	return 0
}

// IsViewport reports whether b is an SVG element with coordinates of its own.
func (b *Box) IsViewport() bool {
	return b.Kind == Drawing || b.Kind == Graphic && (b.Node.Source.Data == "svg" || b.Node.Source.Data == "symbol")
}

// ViewBoxTransform returns what maps the coordinates inside a viewport to its Rect's.
func (b *Box) ViewBoxTransform() (m cssvalue.Matrix, ok bool) {
	r, ok := viewBox(b)
	if !ok || r.Size(X) == 0 || r.Size(Y) == 0 {
		return cssvalue.Scaling(0, 0, 1), ok
	}
	x, y := b.Rect.Size(X)/r.Size(X), b.Rect.Size(Y)/r.Size(Y)
	fit, _ := b.Node.Attr("preserveAspectRatio")
	switch {
	case strings.Contains(fit, "slice"):
		x, y = max(x, y), max(x, y)
	case !strings.Contains(fit, "none"):
		x, y = min(x, y), min(x, y)
	}
	spare := func(axis int, scale float64, low, high string) float64 {
		switch room := b.Rect.Size(axis) - scale*r.Size(axis); {
		case strings.Contains(fit, low):
			return 0
		case strings.Contains(fit, high):
			return room
		default:
			return room / 2
		}
	}
	shift := cssvalue.Translation(spare(X, x, "xMin", "xMax")-x*r.Min[X], spare(Y, y, "YMin", "YMax")-y*r.Min[Y], 0)
	return shift.Times(cssvalue.Scaling(x, y, 1)), true
}

// coordinate reads the first length of an attribute, or returns fallback.
func (e *engine) coordinate(b *Box, name string, reference, fallback float64) float64 {
	text, _ := b.Node.Attr(name)
	if text == "" {
		return fallback
	}
	tokens := e.budget.Tokenize(text)
	if len(tokens) == 0 {
		return fallback
	}
	if tokens[0].Kind == css.Number {
		tokens[0].Kind, tokens[0].Text = css.Dimension, "px"
	}
	c := cssvalue.Initial()
	c.FontSize = b.Style.FontSize
	if l, ok := c.Length(&tokens[0]); ok {
		return l.Of(reference)
	}
	return fallback
}

func (e *engine) point(b *Box, x, y string, viewport, fallback Vector) Vector {
	return Vector{e.coordinate(b, x, viewport[X], fallback[X]), e.coordinate(b, y, viewport[Y], fallback[Y])}
}

// drawing lays out what is in a viewport that has its size.
func (e *engine) drawing(b *Box) {
	if b.FirstChild == nil {
		return
	}
	r, ok := viewBox(b)
	if !ok {
		r = b.Rect
	}
	e.graphics(b, Vector{r.Size(X), r.Size(Y)})
}

// graphics gives shapes their bounds. A group has none: its corner is the origin.
func (e *engine) graphics(parent *Box, viewport Vector) {
	for b := parent.FirstChild; b != nil && e.budget.Spend(css.StepsPerLayout); b = b.Next {
		b.Rect = Rect{}
		switch name := b.Node.Source.Data; {
		case b.Kind != Graphic || b.NotRendered:
		case name == "text":
			e.label(b, viewport, new(Vector))
		case e.shape(b, viewport):
		case name == "g" || name == "a" || name == "switch":
			e.graphics(b, viewport)
		default:
			e.placedGraphic(b, viewport)
		}
	}
}

// shape gives b its bounds, and reports whether it is a line, a round shape or a path.
func (e *engine) shape(b *Box, viewport Vector) bool {
	switch b.Node.Source.Data {
	case "circle", "ellipse":
		r := e.coordinate(b, "r", viewport[X], 0)
		centre, radii := e.point(b, "cx", "cy", viewport, Vector{}), e.point(b, "rx", "ry", viewport, Vector{r, r})
		b.Rect = Rect{centre.Minus(radii), centre.Plus(radii)}
	case "line":
		from, to := e.point(b, "x1", "y1", viewport, Vector{}), e.point(b, "x2", "y2", viewport, Vector{})
		b.Rect = Rect{from, from}.Union(Rect{to, to})
	case "path", "polygon", "polyline":
		e.outline(b)
	default:
		return false
	}
	return true
}

// PlainBounds returns those of a shape outside any drawing, as in a <clipPath>, if it is not transformed.
func (b *Box) PlainBounds(budget *css.Budget) (Rect, bool) {
	e, viewport := engine{budget: budget}, Vector{cssvalue.ViewportWidth, cssvalue.ViewportHeight}
	if _, moved := b.Node.Attr("transform"); moved || b.Style.IsTransformed() {
		return Rect{}, false
	}
	if b.Node.Source.Data == "rect" {
		return Rect{Max: e.point(b, "width", "height", viewport, Vector{})}.At(e.point(b, "x", "y", viewport, Vector{})), true
	}
	isShape := e.shape(b, viewport)
	return b.Rect, isShape
}

// outline gives a path or a polygon its bounds.
func (e *engine) outline(b *Box) {
	const stepsPerByte = 16
	data, _ := b.Node.Attr("d")
	if b.Node.Source.Data != "path" {
		points, _ := b.Node.Attr("points")
		data = "M" + points
	}
	if e.budget.Spend(stepsPerByte * len(data)) {
		bounds, fills := cssvalue.PathBounds(data)
		left, top, right, bottom := bounds.Bounds(0, 0)
		b.Rect, b.Rectangular = Rect{Vector{left, top}, Vector{right, bottom}}, fills
	}
}

// IsSqueezed reports whether textLength leaves the letters of SVG text no room.
func (b *Box) IsSqueezed() bool {
	length := numbers(b.Parent, "textLength")
	return len(length) == 1 && length[0] > 0 && length[0] < float64(b.letters)*b.Style.FontPx()/12
}

// placedGraphic lays out an element that has x, y, width and height.
func (e *engine) placedGraphic(b *Box, viewport Vector) {
	var size Vector
	name := b.Node.Source.Data
	if b.IsViewport() || name == "use" || name == "image" {
		size = viewport
	}
	if name == "symbol" {
		size = b.Parent.Rect.Max.Minus(b.Parent.Rect.Min)
	}
	size = e.point(b, "width", "height", viewport, size)
	b.Rect = Rect{Max: size}.At(e.point(b, "x", "y", viewport, Vector{}))
	switch {
	case b.IsViewport():
		e.drawing(b)
	case name == "foreignObject":
		e.flow(b, frame{size: size}, false)
	default:
		e.graphics(b, viewport)
	}
}

// label lays out the text in <text> or <tspan>, from the pen's position on.
func (e *engine) label(parent *Box, viewport Vector, pen *Vector) {
	*pen = e.point(parent, "x", "y", viewport, *pen).Plus(e.point(parent, "dx", "dy", viewport, Vector{}))
	for b := parent.FirstChild; b != nil && e.budget.Spend(css.StepsPerLayout); b = b.Next {
		b.Rect = (Rect{})
		if b.Kind != Text {
			e.label(b, viewport, pen)
			continue
		}
		s, width := b.Style, e.measure(b).width
		before := share(s.TextAnchor)
		if s.RTL {
			before = 1 - before
		}
		// The baseline may be any, so letters may stand above the pen or hang below it.
		below := 0.0
		if hasBaseline(parent) {
			below = 1
		}
		b.Rect = Rect{Vector{-before * width, -0.8 * s.FontPx()}, Vector{(1 - before) * width, below * s.FontPx()}}.Moved(*pen)
		pen[X] = b.Rect.Max[X]
		if parent.Node.Source.Data == "textPath" {
			b.Rect = Rect{Max: viewport} // somewhere along its path
		}
	}
}

func hasBaseline(b *Box) bool {
	_, dominant := b.Node.Attr("dominant-baseline")
	_, aligned := b.Node.Attr("alignment-baseline")
	return dominant || aligned
}
