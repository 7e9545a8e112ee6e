package cssvalue

import (
	"math"
	"slices"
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
