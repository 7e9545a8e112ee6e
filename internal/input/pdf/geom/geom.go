// Package geom has the points, rectangles and matrices of a PDF page.
package geom

import "math"

// Point is a position or a direction. Y grows downward.
type Point struct{ X, Y float64 }

// Sub returns the direction from q to p.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Length is the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.X*p.X + p.Y*p.Y) }

// Rect is an upright rectangle.
type Rect struct{ Left, Top, Right, Bottom float64 }

// Between returns the rectangle that has p and q as opposite corners.
func Between(p, q Point) Rect {
	return Rect{min(p.X, q.X), min(p.Y, q.Y), max(p.X, q.X), max(p.Y, q.Y)}
}

// Width is negative for the intersection of rectangles that lie side by side.
func (r Rect) Width() float64 { return r.Right - r.Left }

// Height is negative for the intersection of rectangles of which one lies above the other.
func (r Rect) Height() float64 { return r.Bottom - r.Top }

// Area is zero for an empty rectangle.
func (r Rect) Area() float64 { return max(r.Width(), 0) * max(r.Height(), 0) }

// Center returns the middle of r.
func (r Rect) Center() Point { return Point{(r.Left + r.Right) / 2, (r.Top + r.Bottom) / 2} }

// Contains reports whether p lies in r or on its edge. It is false for NaN.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.Left && p.X <= r.Right && p.Y >= r.Top && p.Y <= r.Bottom
}

// Union returns the smallest rectangle around r and s.
func (r Rect) Union(s Rect) Rect {
	return Rect{min(r.Left, s.Left), min(r.Top, s.Top), max(r.Right, s.Right), max(r.Bottom, s.Bottom)}
}

// Intersect returns what r and s share.
func (r Rect) Intersect(s Rect) Rect {
	return Rect{max(r.Left, s.Left), max(r.Top, s.Top), min(r.Right, s.Right), min(r.Bottom, s.Bottom)}
}

// Grow moves the sides outward by x and y.
func (r Rect) Grow(x, y float64) Rect { return Rect{r.Left - x, r.Top - y, r.Right + x, r.Bottom + y} }

// Matrix is an affine transform, with the entries of ISO 32000-1, 8.3.3.
type Matrix struct{ A, B, C, D, E, F float64 }

// Scale returns the matrix that stretches by x and y.
func Scale(x, y float64) Matrix { return Matrix{A: x, D: y} }

// Translate returns the matrix that moves by x and y.
func Translate(x, y float64) Matrix { return Matrix{A: 1, D: 1, E: x, F: y} }

// Then returns the transform that applies m first and n second.
func (m Matrix) Then(n Matrix) Matrix {
	return Matrix{
		m.A*n.A + m.B*n.C, m.A*n.B + m.B*n.D,
		m.C*n.A + m.D*n.C, m.C*n.B + m.D*n.D,
		m.E*n.A + m.F*n.C + n.E, m.E*n.B + m.F*n.D + n.F,
	}
}

// Determinant is the factor by which m scales areas. It is negative if m mirrors.
func (m Matrix) Determinant() float64 { return m.A*m.D - m.B*m.C }

// Point transforms p.
func (m Matrix) Point(p Point) Point {
	return Point{m.A*p.X + m.C*p.Y + m.E, m.B*p.X + m.D*p.Y + m.F}
}

// Rect returns the upright rectangle around the transformed r.
func (m Matrix) Rect(r Rect) Rect {
	diagonal := Between(m.Point(Point{r.Left, r.Top}), m.Point(Point{r.Right, r.Bottom}))
	if m.B == 0 && m.C == 0 {
		return diagonal
	}
	return diagonal.Union(Between(m.Point(Point{r.Left, r.Bottom}), m.Point(Point{r.Right, r.Top})))
}

// Upright returns the rotation that turns the unit vector direction to point right.
func Upright(direction Point) Matrix {
	return Matrix{A: direction.X, B: -direction.Y, C: direction.Y, D: direction.X}
}
