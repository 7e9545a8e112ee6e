package snapshot

import (
	"image"
	"math"

	"example.com/plainview/internal/visibility"
)

// The size of the viewport, in CSS pixels.
const (
	Width  = visibility.ViewportWidth
	Height = visibility.ViewportHeight
)

// Rect is a box in CSS pixels.
type Rect struct{ X, Y, W, H float64 }

// Viewport is the screen's own box.
func Viewport() Rect { return Rect{W: Width, H: Height} }

func (r Rect) right() float64  { return r.X + r.W }
func (r Rect) bottom() float64 { return r.Y + r.H }

// Intersect returns the part of r within s. A side is not positive where they miss.
func (r Rect) Intersect(s Rect) Rect {
	x, y := max(r.X, s.X), max(r.Y, s.Y)
	return Rect{x, y, min(r.right(), s.right()) - x, min(r.bottom(), s.bottom()) - y}
}

func (r Rect) grow(by float64) Rect { return Rect{r.X - by, r.Y - by, r.W + 2*by, r.H + 2*by} }

// Pixels returns the pixels of the screen that r covers.
func (r Rect) Pixels() image.Rectangle {
	r = r.Intersect(Viewport())
	if r.W <= 0 || r.H <= 0 {
		return image.Rectangle{}
	}
	return image.Rect(int(math.Round(r.X)), int(math.Round(r.Y)), int(math.Round(r.right())), int(math.Round(r.bottom())))
}

// Quad is the corners of a box that may be transformed: x and y of each,
// clockwise from its own top left.
type Quad [8]float64

// Project returns the bounds of r, a part of whole, when whole is drawn at q.
func (q Quad) Project(r, whole Rect) Rect {
	if whole.W <= 0 || whole.H <= 0 {
		return Rect{}
	}
	along := func(axis int) (start, size float64) {
		across, down := (q[2+axis]-q[axis])/whole.W, (q[6+axis]-q[axis])/whole.H
		start = q[axis] + min(across*r.X, across*r.right()) + min(down*r.Y, down*r.bottom())
		return start, math.Abs(across*r.W) + math.Abs(down*r.H)
	}
	x, w := along(0)
	y, h := along(1)
	return Rect{x, y, w, h}
}
