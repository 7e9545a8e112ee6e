package property

import (
	"fmt"
	"strings"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

// defineInk defines what letters are drawn with.
func (t *table) defineInk() {
	longhand(t, "color", func(s *Style) *cssvalue.Color { return &s.Color }, one((*Builder).color))
	longhand(t, "color-scheme", func(s *Style) *bool { return &s.Dark }, prefersDark)
	longhand(t, "text-shadow", func(s *Style) **[]cssvalue.Shadow { return &s.TextShadows }, (*Builder).shadows)
	longhand(t, "-webkit-text-fill-color", func(s *Style) *Paint { return &s.TextFill }, one((*Builder).paint))
	longhand(t, "-webkit-text-stroke-color", func(s *Style) *Paint { return &s.TextStroke }, one((*Builder).paint))
	longhand(t, "-webkit-text-stroke-width", func(s *Style) *float64 { return &s.TextStrokeWidth }, one((*Builder).lineWidth))
	t.anyOrder("-webkit-text-stroke", "-webkit-text-stroke-width -webkit-text-stroke-color")

	longhand(t, "fill", func(s *Style) *Paint { return &s.Fill }, (*Builder).svgPaint)
	longhand(t, "stroke", func(s *Style) *Paint { return &s.Stroke }, (*Builder).svgPaint)
	longhand(t, "fill-opacity", func(s *Style) *float32 { return &s.FillOpacity }, one((*Builder).alpha))
	longhand(t, "stroke-opacity", func(s *Style) *float32 { return &s.StrokeOpacity }, one((*Builder).alpha))
	longhand(t, "stroke-width", func(s *Style) *float64 { return &s.StrokeWidth }, one((*Builder).strokeWidth))
}

// prefersDark reads color-scheme. The reference browser prefers light, and takes
// dark only where that is all that is offered.
func prefersDark(_ *Builder, value []css.Token) (dark, ok bool) {
	return hasKeyword(value, "dark") && !hasKeyword(value, "light"), value[0].Kind == css.Ident
}

func (b *Builder) color(t *css.Token) (cssvalue.Color, bool) {
	if color, ok := b.values.Color(t); ok || !b.lenient {
		return color, ok
	}
	// https://quirks.spec.whatwg.org/#the-hashless-hex-color-quirk
	digits := t.Text
	if t.Integer {
		digits = fmt.Sprintf("%06s", fmt.Sprintf("%.0f%s", t.Num, t.Text))
	} else if t.Kind != css.Ident {
		return cssvalue.Color{}, false
	}
	color, ok := cssvalue.HexColor(digits)
	return color, ok && len(digits)%3 == 0
}

func (b *Builder) paint(t *css.Token) (Paint, bool) {
	color, ok := b.values.Color(t)
	return Paint{Color: color, Current: t.Keyword() == "currentcolor"}, ok
}

func (b *Builder) svgPaint(value []css.Token) (Paint, bool) {
	if address, isURL := value[0].Address(); isURL {
		var fallback Paint
		if len(value) == 2 {
			fallback, _ = b.paint(&value[1])
		}
		_, fallback.Server, _ = strings.Cut(address, "#")
		return fallback, len(value) <= 2
	}
	switch css.Keyword(value) {
	case "none", "context-fill", "context-stroke":
		return Paint{}, true
	}
	paint, ok := b.paint(&value[0])
	return paint, ok && len(value) == 1
}

func (b *Builder) lineWidth(t *css.Token) (float64, bool) {
	switch t.Keyword() {
	case "thin", "medium", "thick":
		return 1, true
	}
	px, ok := b.values.Px(t)
	return px, ok && !cssvalue.IsNegative(t)
}

func (b *Builder) strokeWidth(t *css.Token) (float64, bool) {
	b.unitless = true
	l, ok := b.nonNegativeLength(t)
	return l.Of(100), ok
}

func (b *Builder) shadows(value []css.Token) (*[]cssvalue.Shadow, bool) {
	if css.Keyword(value) == "none" {
		return nil, true
	}
	list, ok := each(func(b *Builder, part []css.Token) (cssvalue.Shadow, bool) { return b.values.Shadow(part) })(b, value)
	return &list, ok
}
