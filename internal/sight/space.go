package sight

import (
	"math"

	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/layout"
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
	t := &d.matrix
	if w := t[3][3]; w > 0 && !m.IsSingular() {
		d.along = math.Hypot(t[0][0], t[1][0]) / w
		area, slant := math.Abs(t[0][0]*t[1][1]-t[0][1]*t[1][0])/(w*w), math.Hypot(t[0][1], t[1][1])/w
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
	if r = r.Moved(s.offset); s.distortion == nil {
		return r
	}
	m := &s.distortion.matrix
	project := func(px, py float64) layout.Rect {
		w := max(m[3][0]*px+m[3][1]*py+m[3][3], 1e-6)
		p := layout.Vector{(m[0][0]*px + m[0][1]*py + m[0][3]) / w, (m[1][0]*px + m[1][1]*py + m[1][3]) / w}
		return layout.Rect{Min: p, Max: p}
	}
	return project(r.Min[x], r.Min[y]).Union(project(r.Max[x], r.Min[y])).
		Union(project(r.Min[x], r.Max[y])).Union(project(r.Max[x], r.Max[y]))
}

// isUpright reports whether rectangles stay as they are, but for their size and place.
func (s *space) isUpright() bool {
	if s.distortion == nil {
		return true
	}
	m := &s.distortion.matrix
	return m[0][0] > 0 && m[1][1] > 0 && math.Abs(m[0][1])+math.Abs(m[1][0]) < 1e-6
}
