package cssvalue

import (
	"math"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// Filter is the effect of a list of filter functions.
type Filter struct {
	// Blur is the standard deviation of all its blurs together, in pixels.
	Blur    float64
	Opacity float32
	Shadows []Shadow
	// Fragment is the id in the last url(#id), which names an SVG filter.
	Fragment string
	steps    []colorStep
}

// colorStep is an affine map of colours.
type colorStep struct {
	matrix matrix3
	offset float64
}

// Apply returns the colour that f turns c into.
func (f *Filter) Apply(c Color) Color {
	v := vector{float64(c.R), float64(c.G), float64(c.B)}
	for _, step := range f.steps {
		v = step.matrix.apply(v).each(func(x float64) float64 { return clamp01(x + step.offset) })
	}
	return Color{float32(v[0]), float32(v[1]), float32(v[2]), c.A * f.Opacity}
}

// Size returns how many functions Apply works through.
func (f *Filter) Size() int { return len(f.steps) }

// Filter reads a list of filter functions. None gives nil.
func (c *Context) Filter(tokens []css.Token) (*Filter, bool) {
	if css.Keyword(tokens) == "none" {
		return nil, true
	}
	f := &Filter{Opacity: 1}
	for i := range tokens {
		t := &tokens[i]
		if address, isURL := t.Address(); isURL {
			f.Fragment = strings.TrimPrefix(address, "#")
		} else if t.Kind != css.Function || !c.addFilter(f, t.Text, t.Args) {
			return nil, false
		}
	}
	return f, true
}

// addFilter follows https://www.w3.org/TR/filter-effects-1/#ShorthandEquivalents
func (c *Context) addFilter(f *Filter, name string, args []css.Token) bool {
	if name == "drop-shadow" {
		shadow, ok := c.Shadow(args)
		f.Shadows = append(f.Shadows, shadow)
		return ok
	}
	amount, read := 1.0, c.Fraction
	switch name {
	case "blur":
		amount, read = 0, c.Px
	case "hue-rotate":
		amount, read = 0, c.Angle
	}
	if len(args) > 0 {
		var ok bool
		amount, ok = read(&args[0])
		if !ok || len(args) > 1 || IsNegative(&args[0]) && name != "hue-rotate" {
			return false
		}
	}
	luma := vector{0.213, 0.715, 0.072}
	gray, part := matrix3{luma, luma, luma}, clamp01(amount)
	var step colorStep
	switch name {
	case "blur":
		f.Blur = math.Hypot(f.Blur, amount)
		return true
	case "opacity":
		f.Opacity *= float32(part)
		return true
	case "brightness":
		step.matrix = towards(matrix3{}, 1-amount)
	case "contrast":
		step = colorStep{towards(matrix3{}, 1-amount), (1 - amount) / 2}
	case "invert":
		step = colorStep{towards(matrix3{}, 2*part), part}
	case "grayscale":
		step.matrix = towards(gray, part)
	case "saturate":
		step.matrix = towards(gray, 1-amount)
	case "sepia":
		step.matrix = towards(matrix3{{0.393, 0.769, 0.189}, {0.349, 0.686, 0.168}, {0.272, 0.534, 0.131}}, part)
	case "hue-rotate":
		sin, cos := math.Sincos(amount / degrees)
		step.matrix = towards(gray, 1-cos)
		for i, row := range (matrix3{{-0.213, -0.715, 0.928}, {0.143, 0.140, -0.283}, {-0.787, 0.715, 0.072}}) {
			for j, v := range row {
				step.matrix[i][j] += sin * v
			}
		}
	default:
		return false
	}
	f.steps = append(f.steps, step)
	return true
}

// towards interpolates from the identity to target.
func towards(target matrix3, t float64) matrix3 {
	for i := range target {
		target[i] = target[i].scaled(t)
		target[i][i] += 1 - t
	}
	return target
}
