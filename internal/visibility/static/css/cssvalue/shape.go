package cssvalue

import (
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// Point is a position within a box.
type Point struct{ X, Y Length }

// Shape is a clipping shape, as far as its bounds go.
type Shape struct {
	// Fragment is the id in url(#id). Such a shape has no bounds of its own.
	Fragment string

	corners          []Point // two of a rectangle, or all of a polygon
	polygon, evenOdd bool
	round            bool // corners are a centre and the radii
	circle           bool
}

// EmptyShape returns a shape that contains nothing.
func EmptyShape() *Shape { return &Shape{corners: make([]Point, 2)} }

// Rectangle returns the shape between two corners.
func Rectangle(topLeft, bottomRight Point) *Shape {
	return &Shape{corners: []Point{topLeft, bottomRight}}
}

// Size returns how many points Bounds works through.
func (s *Shape) Size() int { return len(s.corners) }

// Bounds returns the shape's bounds in a box of the given size. They are
// inverted or empty if the shape has no area.
func (s *Shape) Bounds(width, height float64) (left, top, right, bottom float64) {
	if len(s.corners) == 0 {
		return -largest, -largest, largest, largest
	}
	at := func(i int) (x, y float64) { return s.corners[i].X.Of(width), s.corners[i].Y.Of(height) }
	left, top = at(0)
	if s.round {
		rx, ry := s.radii(left, top, width, height)
		return left - rx, top - ry, left + rx, top + ry
	}
	if !s.polygon {
		right, bottom = at(1)
		return left, top, right, bottom
	}
	x0, y0, area := left, top, 0.0
	right, bottom = left, top
	for i := 1; i < len(s.corners); i++ {
		px, py := at(i - 1)
		x, y := at(i)
		area += math.Abs((px-x0)*(y-y0)-(x-x0)*(py-y0)) / 2
		left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
	}
	if area < 1 {
		return 0, 0, 0, 0
	}
	return left, top, right, bottom
}

// IsBounds reports whether nothing is known of the shape but its bounds.
func (s *Shape) IsBounds() bool { return !s.round && !s.polygon || len(s.corners) == 0 }

// Holds reports whether a point lies in a polygon or a round shape, in a box of the given size.
func (s *Shape) Holds(x, y, width, height float64) bool {
	at := func(i int) (float64, float64) { return s.corners[i].X.Of(width) - x, s.corners[i].Y.Of(height) - y }
	if s.round {
		dx, dy := at(0)
		rx, ry := s.radii(dx+x, dy+y, width, height)
		return math.Hypot(dx/rx, dy/ry) <= 1
	}
	winding := 0
	for i := range s.corners {
		x0, y0 := at(i)
		x1, y1 := at((i + 1) % len(s.corners))
		if side := x0*y1 - x1*y0; y0 <= 0 && y1 > 0 && side > 0 {
			winding++
		} else if y0 > 0 && y1 <= 0 && side < 0 {
			winding--
		}
	}
	return winding%2 != 0 || winding != 0 && !s.evenOdd
}

// radii resolves the radii: Auto is the closest side and FitContent the farthest.
func (s *Shape) radii(x, y, width, height float64) (rx, ry float64) {
	resolve := func(radius Length, reference float64, sides ...float64) float64 {
		switch radius.Kind {
		case Auto:
			return slices.Min(sides)
		case FitContent:
			return slices.Max(sides)
		default:
			return radius.Of(reference)
		}
	}
	left, right, top, bottom := math.Abs(x), math.Abs(width-x), math.Abs(y), math.Abs(height-y)
	radii := s.corners[1]
	if s.circle {
		r := resolve(radii.X, math.Hypot(width, height)/math.Sqrt2, left, right, top, bottom)
		return r, r
	}
	return resolve(radii.X, width, left, right), resolve(radii.Y, height, top, bottom)
}

// Shape reads a basic shape, or a reference to a <clipPath>.
func (c *Context) Shape(t *css.Token) (*Shape, bool) {
	if address, ok := t.Address(); ok {
		_, id, _ := strings.Cut(address, "#")
		return &Shape{Fragment: id}, true
	}
	switch {
	case t.Kind != css.Function:
		return nil, false
	case t.Text == "inset" || t.Text == "rect" || t.Text == "xywh":
		return c.rectangle(t.Text, before(t.Args, "round"))
	case t.Text == "circle" || t.Text == "ellipse":
		return c.ellipse(t.Text == "circle", t.Args)
	case t.Text == "polygon":
		return c.polygon(css.Split(t.Args))
	case t.Text == "path" && len(t.Args) > 0 && t.Args[len(t.Args)-1].Kind == css.String:
		data := t.Args[len(t.Args)-1].Text
		if len(data) <= longestPath && !enclosesArea(data) {
			return EmptyShape(), true
		}
		bounds, _ := PathBounds(data)
		return bounds, true
	case t.Text == "shape":
		return c.outline(css.Split(t.Args)), true
	}
	return nil, false
}

// outline reads a shape() of straight lines. Any other has no bounds.
func (c *Context) outline(commands [][]css.Token) *Shape {
	s, pen := &Shape{polygon: true}, Point{}
	for _, command := range commands {
		if css.Keyword(command) == "close" {
			continue
		}
		if len(command) > 0 && (command[0].Keyword() == "nonzero" || command[0].Keyword() == "evenodd") {
			command = command[1:]
		}
		if len(command) < 3 {
			return &Shape{}
		}
		moved, args := []*Length{&pen.X, &pen.Y}, command[2:]
		switch command[0].Keyword() {
		case "from":
			args = command[1:]
		case "hline":
			moved = moved[:1]
		case "vline":
			moved = moved[1:]
		}
		if len(args) != len(moved) {
			return &Shape{}
		}
		for i, coordinate := range moved {
			l, ok := c.Length(&args[i])
			if !ok {
				return &Shape{}
			}
			if command[1].Keyword() == "by" {
				l = l.plus(*coordinate)
			}
			*coordinate = l
		}
		s.corners = append(s.corners, pen)
	}
	return s
}

func (l Length) plus(m Length) Length {
	return Length{Px: l.Px + m.Px, Share: l.Share + m.Share, Kind: Definite}
}

func before(tokens []css.Token, keyword string) []css.Token {
	for i := range tokens {
		if tokens[i].Keyword() == keyword {
			return tokens[:i]
		}
	}
	return tokens
}

// SideIndex returns which of count values a side takes, from top clockwise.
func SideIndex(side, count int) int {
	for side >= count {
		side = max(side-2, 0)
	}
	return side
}

func fromFarEdge(l Length) Length { return Length{Px: -l.Px, Share: 1 - l.Share, Kind: Definite} }

func (c *Context) rectangle(function string, args []css.Token) (*Shape, bool) {
	if len(args) == 0 || len(args) > 4 || function != "inset" && len(args) != 4 {
		return nil, false
	}
	var v [4]Length
	for side := range v {
		t := &args[SideIndex(side, len(args))]
		var ok bool
		v[side], ok = c.Length(t)
		if !ok {
			if function != "rect" || t.Keyword() != "auto" {
				return nil, false
			}
			v[side] = [...]Length{Percent(0), Percent(100), Percent(100), Percent(0)}[side]
		}
	}
	switch function {
	case "inset":
		return Rectangle(Point{v[3], v[0]}, Point{fromFarEdge(v[1]), fromFarEdge(v[2])}), true
	case "rect":
		return Rectangle(Point{v[3], v[0]}, Point{v[1], v[2]}), true
	}
	return Rectangle(Point{v[0], v[1]}, Point{v[0].plus(v[2]), v[1].plus(v[3])}), true
}

// ClipRect reads the rect() of the clip property, whose commas are optional.
func (c *Context) ClipRect(t *css.Token) (*Shape, bool) {
	args := slices.DeleteFunc(slices.Clone(t.Args), func(t css.Token) bool { return t.IsDelim(',') })
	hasPercent := slices.ContainsFunc(args, func(t css.Token) bool { return t.Kind == css.Percentage })
	if !t.IsFunction("rect") || hasPercent || len(t.Args) != 4 && len(t.Args) != 7 {
		return nil, false
	}
	return c.rectangle("rect", args)
}

func (c *Context) ellipse(circle bool, args []css.Token) (*Shape, bool) {
	radii, centre, ok := before(args, "at"), Point{Percent(50), Percent(50)}, true
	if len(radii) < len(args) {
		centre, ok = c.Position(args[len(radii)+1:])
	}
	if circle && len(radii) > 1 || !circle && len(radii) != 0 && len(radii) != 2 {
		return nil, false
	}
	var r [2]Length
	for i := 0; ok && i < len(radii); i++ {
		switch radii[i].Keyword() {
		case "closest-side":
		case "farthest-side":
			r[i].Kind = FitContent
		default:
			r[i], ok = c.Length(&radii[i])
			ok = ok && !IsNegative(&radii[i])
		}
	}
	return &Shape{corners: []Point{centre, {r[0], r[1]}}, round: true, circle: circle}, ok
}

func (c *Context) polygon(parts [][]css.Token) (*Shape, bool) {
	rule := css.Keyword(parts[0])
	if rule == "evenodd" || rule == "nonzero" {
		parts = parts[1:]
	}
	s := &Shape{polygon: true, evenOdd: rule == "evenodd"}
	for _, part := range parts {
		if len(part) != 2 {
			return nil, false
		}
		x, okX := c.Length(&part[0])
		y, okY := c.Length(&part[1])
		if !okX || !okY {
			return nil, false
		}
		s.corners = append(s.corners, Point{x, y})
	}
	return s, len(parts) > 0
}

// Position reads a position, such as "top", "10px 50%" or "right 1em top 0".
func (c *Context) Position(tokens []css.Token) (Point, bool) {
	p := Point{Percent(50), Percent(50)}
	for i := 0; i < len(tokens); i++ {
		keyword, axis := tokens[i].Keyword(), &p.X
		if keyword == "top" || keyword == "bottom" || keyword == "" && i > 0 {
			axis = &p.Y
		}
		offset, ok := Pixels(0), true
		switch keyword {
		case "center":
			continue
		case "left", "top", "right", "bottom":
			if len(tokens) > 2 && i+1 < len(tokens) && tokens[i+1].Kind != css.Ident {
				i++
				offset, ok = c.Length(&tokens[i])
			}
		default:
			offset, ok = c.Length(&tokens[i])
		}
		if !ok {
			return p, false
		}
		*axis = offset
		if keyword == "right" || keyword == "bottom" {
			*axis = fromFarEdge(offset)
		}
	}
	return p, len(tokens) > 0 && len(tokens) <= 4
}
