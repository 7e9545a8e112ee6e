// Package cssvalue gives CSS tokens their values: numbers, lengths, colours,
// images, filters, transforms and shapes. Each reader reports whether the token
// is valid, because a browser skips an invalid declaration and uses an earlier one.
package cssvalue

import (
	"math"
	"slices"

	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
)

// The reference browser's window, and its default font's size and line, in pixels.
const (
	ViewportWidth     = visibility.ViewportWidth
	ViewportHeight    = visibility.ViewportHeight
	DefaultFontSize   = 16
	DefaultLineHeight = 18
)

// Context is what relative values are relative to.
type Context struct {
	FontSize, RootFontSize, LineHeight, RootLineHeight float64
	// Current is the value of currentcolor.
	Current Color
	// Dark chooses the side of light-dark() and of system colours.
	Dark bool
	// Container is the width and height of the query container.
	Container [2]float64
	// Sheet names the stylesheet that the value stands in.
	Sheet string
	// Picture, if set, says what is known of the image at an address.
	Picture func(address string) Image

	origin *relativeOrigin // inside a relative colour
}

// Initial returns the context outside any element.
func Initial() Context {
	return Context{
		FontSize: DefaultFontSize, RootFontSize: DefaultFontSize, LineHeight: DefaultLineHeight, RootLineHeight: DefaultLineHeight,
		Container: [2]float64{ViewportWidth, ViewportHeight},
	}
}

// Length is Px plus a Share of some reference length, or a keyword.
type Length struct {
	Px, Share float32
	Kind      LengthKind
	// Relative is true if it holds a percentage, even one of zero.
	Relative bool
}

// LengthKind tells a definite length from the keywords.
type LengthKind uint8

// The kinds of length.
const (
	Auto LengthKind = iota // also none and normal
	Definite
	FitContent // also min-content and max-content
	Anchored   // the size of another box, or an inset whose Share is of one. If Relative is set, Px counts where there is none
)

// Pixels returns a definite length.
func Pixels(px float64) Length { return Length{Px: float32(px), Kind: Definite} }

// Percent returns a share of the reference length.
func Percent(percent float64) Length {
	return Length{Share: float32(percent / 100), Kind: Definite, Relative: true}
}

// Of resolves l against its reference length. A keyword gives zero.
func (l Length) Of(reference float64) float64 { return float64(l.Px) + float64(l.Share)*reference }

// dimension is the exponent of each base unit.
type dimension struct{ length, angle, time, resolution int }

// quantity is the value of a numeric token or a math function.
type quantity struct {
	value float64 // in px, deg, s or dppx
	share float64 // of the reference length
	dimension
	// isPercent is true for a number that was written as a percentage, which cannot be added to a plain one.
	isPercent bool
}

// percentAsLength keeps percentages apart, as shares of a length not yet known.
const percentAsLength = -1

// quantity evaluates t. A percentage is worth hundred at 100%, and invalid if that is zero.
func (c *Context) quantity(t *css.Token, hundred float64) (quantity, bool) {
	switch t.Kind {
	case css.Number:
		return quantity{value: t.Num}, true
	case css.Percentage:
		if hundred == percentAsLength {
			return quantity{share: t.Num / 100, dimension: dimension{length: 1}}, true
		}
		return quantity{value: t.Num / 100 * hundred, isPercent: true}, hundred != 0
	case css.Dimension:
		scale, d := c.unit(t.Text)
		return quantity{value: t.Num * scale, dimension: d}, d != dimension{}
	case css.Function:
		q, ok := calculator{c, hundred}.function(t)
		q.value, q.share = finite(q.value), finite(q.share)
		return q, ok
	case css.Ident:
		value, ok := c.origin.channel(t.Keyword())
		return quantity{value: value}, ok
	default:
		return quantity{}, false
	}
}

// largest is the longest length that Chromium lays out.
const largest = 1 << 25

func finite(v float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return max(-largest, min(v, largest))
}

func clamp01(v float64) float64 { return max(0, min(v, 1)) }

func (c *Context) unit(name string) (scale float64, d dimension) {
	switch name {
	case "deg":
		return 1, dimension{angle: 1}
	case "grad":
		return 0.9, dimension{angle: 1}
	case "rad":
		return 180 / math.Pi, dimension{angle: 1}
	case "turn":
		return 360, dimension{angle: 1}
	case "s":
		return 1, dimension{time: 1}
	case "ms":
		return 0.001, dimension{time: 1}
	case "dppx", "x":
		return 1, dimension{resolution: 1}
	case "dpi":
		return 1.0 / 96, dimension{resolution: 1}
	case "dpcm":
		return 2.54 / 96, dimension{resolution: 1}
	}
	if scale, ok := c.lengthUnit(name); ok {
		return scale, dimension{length: 1}
	}
	return 0, dimension{}
}

func (c *Context) lengthUnit(name string) (px float64, ok bool) {
	switch name {
	case "px":
		return 1, true
	case "em", "ic":
		return c.FontSize, true
	case "rem", "ric":
		return c.RootFontSize, true
	case "ex", "ch":
		return c.FontSize / 2, true
	case "rex", "rch":
		return c.RootFontSize / 2, true
	case "cap":
		return c.FontSize * 0.7, true
	case "rcap":
		return c.RootFontSize * 0.7, true
	case "lh":
		return c.LineHeight, true
	case "rlh":
		return c.RootLineHeight, true
	case "pt":
		return 96.0 / 72, true
	case "pc":
		return 16, true
	case "in":
		return 96, true
	case "cm":
		return 96 / 2.54, true
	case "mm":
		return 96 / 25.4, true
	case "q":
		return 96 / 101.6, true
	case "vw", "svw", "lvw", "dvw", "vi", "svi", "lvi", "dvi", "vmax", "svmax", "lvmax", "dvmax":
		return ViewportWidth / 100.0, true
	case "vh", "svh", "lvh", "dvh", "vb", "svb", "lvb", "dvb", "vmin", "svmin", "lvmin", "dvmin":
		return ViewportHeight / 100.0, true
	case "cqw", "cqi":
		return c.Container[0] / 100, true
	case "cqh", "cqb":
		return c.Container[1] / 100, true
	case "cqmin":
		return min(c.Container[0], c.Container[1]) / 100, true
	case "cqmax":
		return max(c.Container[0], c.Container[1]) / 100, true
	}
	return 0, false
}

func (c *Context) scalar(t *css.Token, hundred float64, want dimension) (float64, bool) {
	q, ok := c.quantity(t, hundred)
	return finite(q.value), ok && q.dimension == want
}

// Number reads a plain number.
func (c *Context) Number(t *css.Token) (float64, bool) { return c.scalar(t, 0, dimension{}) }

// Fraction reads a number, or a percentage of one.
func (c *Context) Fraction(t *css.Token) (float64, bool) { return c.scalar(t, 1, dimension{}) }

// Time reads a time, in seconds.
func (c *Context) Time(t *css.Token) (float64, bool) { return c.scalar(t, 0, dimension{time: 1}) }

// Resolution reads a resolution, in dots per pixel.
func (c *Context) Resolution(t *css.Token) (float64, bool) {
	return c.scalar(t, 0, dimension{resolution: 1})
}

// Angle reads an angle, in degrees.
func (c *Context) Angle(t *css.Token) (float64, bool) {
	if isZero(t) {
		return 0, true
	}
	return c.scalar(t, 0, dimension{angle: 1})
}

// Px reads a length that cannot be a percentage.
func (c *Context) Px(t *css.Token) (float64, bool) {
	if isZero(t) {
		return 0, true
	}
	return c.scalar(t, 0, dimension{length: 1})
}

// Length reads a length or a percentage.
func (c *Context) Length(t *css.Token) (Length, bool) {
	q, ok := c.quantity(t, percentAsLength)
	l := Length{Px: float32(finite(q.value)), Share: float32(finite(q.share)), Kind: Definite}
	l.Relative = l.Share != 0 || hasPercentage(*t)
	return l, ok && (q.dimension == dimension{length: 1} || isZero(t))
}

func hasPercentage(t css.Token) bool {
	return t.Kind == css.Percentage || slices.ContainsFunc(t.Args, hasPercentage)
}

func isZero(t *css.Token) bool { return t.Kind == css.Number && t.Num == 0 }

// IsNegative reports whether t is written as a negative number. That makes many
// values invalid, whereas a math function with a negative result is clamped.
func IsNegative(t *css.Token) bool { return t.Num < 0 }
