package layout

import (
	"slices"

	"example.com/plainview/internal/visibility/static/css/property"
)

// The axes, as indexes.
const (
	X = property.X
	Y = property.Y
)

// Vector is a point or a size.
type Vector [2]float64

// Plus returns the sum of two vectors.
func (v Vector) Plus(w Vector) Vector { return Vector{v[X] + w[X], v[Y] + w[Y]} }

// Minus returns the difference of two vectors.
func (v Vector) Minus(w Vector) Vector { return Vector{v[X] - w[X], v[Y] - w[Y]} }

// Rect is a rectangle.
type Rect struct{ Min, Max Vector }

// Size returns r's extent along an axis, which is negative if r is inverted.
func (r Rect) Size(axis int) float64 { return r.Max[axis] - r.Min[axis] }

// Moved returns r moved by an offset.
func (r Rect) Moved(by Vector) Rect { return Rect{r.Min.Plus(by), r.Max.Plus(by)} }

// At returns r with its corner at a point.
func (r Rect) At(corner Vector) Rect { return r.Moved(corner.Minus(r.Min)) }

// Intersect returns what two rectangles share, inverted if that is nothing.
func (r Rect) Intersect(s Rect) Rect {
	return Rect{Vector{max(r.Min[X], s.Min[X]), max(r.Min[Y], s.Min[Y])}, Vector{min(r.Max[X], s.Max[X]), min(r.Max[Y], s.Max[Y])}}
}

// Union returns the bounds of two rectangles.
func (r Rect) Union(s Rect) Rect {
	return Rect{Vector{min(r.Min[X], s.Min[X]), min(r.Min[Y], s.Min[Y])}, Vector{max(r.Max[X], s.Max[X]), max(r.Max[Y], s.Max[Y])}}
}

// Overlaps reports whether two rectangles share any area.
func (r Rect) Overlaps(s Rect) bool {
	return r.Min[Y] < s.Max[Y] && s.Min[Y] < r.Max[Y] && r.Min[X] < s.Max[X] && s.Min[X] < r.Max[X]
}

// Contains reports whether s lies within r, give or take a pixel.
func (r Rect) Contains(s Rect) bool {
	return r.Min[X]-1 <= s.Min[X] && r.Min[Y]-1 <= s.Min[Y] && s.Max[X] <= r.Max[X]+1 && s.Max[Y] <= r.Max[Y]+1
}

func sized(width, height float64) Rect { return Rect{Max: Vector{width, height}} }

// Inset returns r with each side, from the top clockwise, moved inwards.
func (r Rect) Inset(by [4]float64) Rect {
	return Rect{r.Min.Plus(Vector{by[property.Left], by[property.Top]}), r.Max.Minus(Vector{by[property.Right], by[property.Bottom]})}
}

// Grown returns r with every side moved outwards.
func (r Rect) Grown(by float64) Rect { return r.Inset([4]float64{-by, -by, -by, -by}) }

// Without returns rectangles that together are the part of r outside hole.
func (r Rect) Without(hole Rect) []Rect {
	hole = hole.Intersect(r)
	if hole.isEmpty() {
		return []Rect{r}
	}
	return slices.DeleteFunc([]Rect{
		{r.Min, Vector{r.Max[X], hole.Min[Y]}},
		{Vector{r.Min[X], hole.Max[Y]}, r.Max},
		{Vector{r.Min[X], hole.Min[Y]}, Vector{hole.Min[X], hole.Max[Y]}},
		{Vector{hole.Max[X], hole.Min[Y]}, Vector{r.Max[X], hole.Max[Y]}},
	}, Rect.isEmpty)
}

func (r Rect) isEmpty() bool { return r.Size(X) <= 0 || r.Size(Y) <= 0 }

// Centre returns the middle of r.
func (r Rect) Centre() Vector { return Vector{(r.Min[X] + r.Max[X]) / 2, (r.Min[Y] + r.Max[Y]) / 2} }
