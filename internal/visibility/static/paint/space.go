package paint

import (
	"math"

	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/layout"
)

// The axes, as indexes.
const (
	x = layout.X
	y = layout.Y
)

// space maps the coordinates of a box's children to the page.
type space struct {
	offset layout.Vector
	// distortion applies after the offset. It is nil until there is a transform.
	distortion *distortion
}

// distortion is the transforms of a box and its ancestors together.
type distortion struct {
	matrix cssvalue.Matrix
	at     *layout.Box // the innermost that shrinks
	// along and across are how much a line of text is stretched.
	along, across float64
}

// transformed returns the space after m. Unless the parent keeps depth, what
// came before is flattened first.
func (s space) transformed(m cssvalue.Matrix, b *layout.Box, keepsDepth bool) space {
	d := &distortion{matrix: cssvalue.Translation(s.offset[x], s.offset[y], 0).Times(m), at: b}
	if outer := s.distortion; outer != nil {
		before := outer.matrix
		if !keepsDepth {
			before[0][2], before[1][2], before[3][2], before[2] = 0, 0, 0, [4]float64{2: 1}
		}
		d.matrix = before.Times(d.matrix)
	}
	// With perspective, sizes differ from place to place. Those in the middle of the box count.
	centre := b.Rect.Centre()
	if at, w := project(&d.matrix, centre); w > 0 && !m.IsSingular() {
		right, _ := project(&d.matrix, centre.Plus(layout.Vector{1, 0}))
		down, _ := project(&d.matrix, centre.Plus(layout.Vector{0, 1}))
		right, down = right.Minus(at), down.Minus(at)
		d.along = math.Hypot(right[x], right[y])
		area, slant := math.Abs(right[x]*down[y]-right[y]*down[x]), math.Hypot(down[x], down[y])
		// Letters that lean almost flat cannot be read, however tall they are.
		const steepestLean = 8
		d.across = area / max(d.along, slant/steepestLean, 1e-9)
	}
	if outer := s.distortion; outer != nil && d.along*d.across >= outer.along*outer.across {
		d.at = outer.at
	}
	return space{distortion: d}
}

// toPage returns the bounds of r on the page.
func (s *space) toPage(r layout.Rect) layout.Rect {
	r = r.Moved(s.offset)
	if s.distortion == nil {
		return r
	}
	corner := func(px, py float64) layout.Rect {
		p, _ := project(&s.distortion.matrix, layout.Vector{px, py})
		return layout.Rect{Min: p, Max: p}
	}
	return corner(r.Min[x], r.Min[y]).Union(corner(r.Max[x], r.Min[y])).Union(corner(r.Min[x], r.Max[y])).Union(corner(r.Max[x], r.Max[y]))
}

// project returns where a point lands, and a divisor that is positive if it is before the viewer.
func project(m *cssvalue.Matrix, p layout.Vector) (at layout.Vector, w float64) {
	w = m[3][0]*p[x] + m[3][1]*p[y] + m[3][3]
	by := max(w, 1e-6)
	return layout.Vector{(m[0][0]*p[x] + m[0][1]*p[y] + m[0][3]) / by, (m[1][0]*p[x] + m[1][1]*p[y] + m[1][3]) / by}, w
}

// isUpright reports whether rectangles stay as they are, but for their size and place.
func (s *space) isUpright() bool {
	if s.distortion == nil {
		return true
	}
	m := &s.distortion.matrix
	return m[0][0] > 0 && m[1][1] > 0 && math.Abs(m[0][1])+math.Abs(m[1][0]) < 1e-6
}
