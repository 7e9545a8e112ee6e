package paint

import (
	"math"

	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// anyInk tries each pair of pixels that the letters of a run may paint, until one stands out.
func (s *scene) anyInk(r *run, style *property.Inherited, try func(on, off cssvalue.Color) bool) bool {
	fills := []cssvalue.Color{style.TextFill.Resolve(style.Color)}
	strokes, width := []cssvalue.Color{style.TextStroke.Resolve(style.Color)}, style.TextStrokeWidth
	if isSVGText(r.box) {
		fills = s.svgColors(s.inContext(style.Fill, r.box), style, style.FillOpacity)
		strokes, width = s.svgColors(s.inContext(style.Stroke, r.box), style, style.StrokeOpacity), style.StrokeWidth
	}
	// Half of a stroke lies inside the letters, so a wide one leaves nothing of their fill.
	const stem = 0.15 // in ems
	buries := !style.StrokeFirst && width >= stem*style.FontPx()
	for _, stroke := range strokes {
		// Even a transparent stroke shows a background that is clipped to the letters.
		stroke = stroke.Faded(float32(min(width, 1)))
		if width > 0 && try(stroke, cssvalue.Color{}) {
			return true
		}
		for _, fill := range fills {
			if buries {
				fill = stroke.Over(fill)
			}
			if !s.Budget.Spend(css.StepsPerBox) || try(fill, cssvalue.Color{}) || s.anyShadow(style, fill, try) {
				return true
			}
		}
	}
	return false
}

func (s *scene) anyShadow(style *property.Inherited, fill cssvalue.Color, try func(on, off cssvalue.Color) bool) bool {
	if style.TextShadows != nil {
		for _, shadow := range *style.TextShadows {
			if shadow.Current {
				shadow.Color = style.Color
			}
			if s.Budget.Spend(css.StepsPerTest) && try(shadowed(fill, shadow, style.FontPx())) {
				return true
			}
		}
	}
	return false
}

// shadowed returns the pixels that a shadow gives letters.
func shadowed(fill cssvalue.Color, shadow cssvalue.Shadow, size float64) (on, off cssvalue.Color) {
	const haloDensity = 0.3
	switch distance := math.Hypot(shadow.X, shadow.Y); {
	case distance > cssvalue.ViewportHeight:
		return fill, off
	case shadow.Blur/2 > visibility.MaxBlur*size: // only a haze, against which the letters may show
		haze := shadow.Color.Faded(haloDensity)
		return fill.Over(haze), haze
	case distance == 0 && shadow.Blur == 0:
		return fill.Over(shadow.Color), off
	}
	return shadow.Color, off
}

// isStruckOut reports whether a line through letters is as wide as they are tall.
func isStruckOut(style *property.Inherited) bool {
	return style.Strike.Width() >= 0.9*style.FontPx() && style.Strike.Color.A > 1-visibility.MinContrast
}
