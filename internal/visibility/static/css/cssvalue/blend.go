package cssvalue

import "math"

// BlendMode is a value of mix-blend-mode, or "" for normal.
type BlendMode string

// ParseBlendMode returns the mode of a keyword.
func ParseBlendMode(keyword string) (BlendMode, bool) {
	switch keyword {
	case "normal":
		return "", true
	case "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn", "hard-light",
		"soft-light", "difference", "exclusion", "plus-lighter", "hue", "saturation", "color", "luminosity":
		return BlendMode(keyword), true
	}
	return "", false
}

// Over returns source blended onto below: https://www.w3.org/TR/compositing-1/#blending
func (m BlendMode) Over(source, below Color) Color {
	if m == "" {
		return source.Over(below)
	}
	var mixed Color
	switch m {
	case "hue", "saturation": // near enough: both keep the backdrop's luminosity
		mixed = below
	case "color":
		mixed = withLuminosity(source, luminosity(below))
	case "luminosity":
		mixed = withLuminosity(below, luminosity(source))
	default:
		mixed = Color{R: m.channel(source.R, below.R), G: m.channel(source.G, below.G), B: m.channel(source.B, below.B)}
	}
	mixed.A = below.A
	return mixed.Over(Color{source.R, source.G, source.B, 1}).Faded(source.A).Over(below)
}

func (m BlendMode) channel(s, b float32) float32 {
	switch m {
	case "multiply":
		return s * b
	case "screen":
		return s + b - s*b
	case "darken":
		return min(s, b)
	case "lighten":
		return max(s, b)
	case "difference":
		return max(s-b, b-s)
	case "exclusion":
		return s + b - 2*s*b
	case "plus-lighter":
		return min(s+b, 1)
	case "color-dodge":
		return min(1, b/max(1-s, 1e-6))
	case "color-burn":
		return 1 - min(1, (1-b)/max(s, 1e-6))
	case "soft-light":
		if s <= 0.5 {
			return b - (1-2*s)*b*(1-b)
		}
		return b + (2*s-1)*(float32(math.Sqrt(float64(b)))-b)
	case "overlay":
		s, b = b, s
	}
	if s <= 0.5 { // hard-light
		return 2 * s * b
	}
	return 1 - 2*(1-s)*(1-b)
}

func luminosity(c Color) float32 { return 0.3*c.R + 0.59*c.G + 0.11*c.B }

func withLuminosity(c Color, target float32) Color {
	own := luminosity(c)
	low, high := min(c.R, c.G, c.B)-own, max(c.R, c.G, c.B)-own
	fit := float32(1) // of the chroma, so that no channel leaves its range
	if target+low < 0 {
		fit = target / -low
	}
	if target+high > 1 {
		fit = min(fit, (1-target)/high)
	}
	return Color{target + (c.R-own)*fit, target + (c.G-own)*fit, target + (c.B-own)*fit, c.A}
}
