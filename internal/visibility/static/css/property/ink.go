package property

import (
	"fmt"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// defineInk defines what letters are drawn with.
func (t *table) defineInk() {
	longhand(t, "color", func(s *Style) *cssvalue.Color { return &s.Color }, one((*Builder).color))
	longhand(t, "color-scheme", func(s *Style) *bool { return &s.Dark }, prefersDark)
	longhand(t, "text-shadow", func(s *Style) **[]cssvalue.Shadow { return &s.TextShadows }, (*Builder).shadows)
	longhand(t, "-webkit-text-fill-color", func(s *Style) *Tint { return &s.TextFill }, one((*Builder).tint))
	longhand(t, "-webkit-text-stroke-color", func(s *Style) *Tint { return &s.TextStroke }, one((*Builder).tint))
	longhand(t, "-webkit-text-stroke-width", func(s *Style) *float64 { return &s.TextStrokeWidth }, one((*Builder).lineWidth))
	t.anyOrder("-webkit-text-stroke", "-webkit-text-stroke-width -webkit-text-stroke-color")
	longhand(t, "paint-order", func(s *Style) *bool { return &s.StrokeFirst }, func(_ *Builder, value []css.Token) (bool, bool) {
		place := func(name string) int {
			return slices.IndexFunc(value, func(t css.Token) bool { return t.Keyword() == name })
		}
		return place("stroke") >= 0 && (place("fill") < 0 || place("stroke") < place("fill")), value[0].Kind == css.Ident
	})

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

func (b *Builder) tint(t *css.Token) (Tint, bool) {
	color, ok := b.color(t)
	return Tint{Color: color, Current: t.Keyword() == "currentcolor"}, ok
}

func (b *Builder) svgPaint(value []css.Token) (Paint, bool) {
	if address, isURL := value[0].Address(); isURL {
		var fallback Paint
		if len(value) == 2 {
			fallback.Tint, _ = b.tint(&value[1])
		}
		_, fallback.Server, _ = strings.Cut(address, "#")
		return fallback, len(value) <= 2
	}
	switch keyword := css.Keyword(value); keyword {
	case "none":
		return Paint{}, true
	case "context-fill", "context-stroke":
		return Paint{Context: strings.TrimPrefix(keyword, "context-")}, true
	}
	tint, ok := b.tint(&value[0])
	return Paint{Tint: tint}, ok && len(value) == 1
}

func (b *Builder) lineWidth(t *css.Token) (float64, bool) {
	switch t.Keyword() {
	case "thin":
		return 1, true
	case "medium":
		return 3, true
	case "thick":
		return 5, true
	}
	if b.unitless && t.Kind == css.Number {
		return t.Num, t.Num >= 0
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

// defineDecoration defines the lines that are drawn with text. Only one through it can hide it.
func (t *table) defineDecoration() {
	line := func(_ *Builder, value []css.Token) (lineStyle, bool) {
		if hasKeyword(value, "line-through") {
			return solidLine, true
		}
		return noLine, slices.Contains([]string{"none", "underline", "overline", "blink", "spelling-error", "grammar-error"}, value[0].Keyword())
	}
	thickness := one(func(b *Builder, t *css.Token) (float32, bool) {
		l, ok := b.length(t)
		return float32(l.Of(b.inherited.FontPx())), ok || t.Keyword() == "auto" || t.Keyword() == "from-font"
	})
	longhand(t, "text-decoration-line", func(s *Style) *lineStyle { return &s.decoration.style }, line)
	longhand(t, "text-decoration-thickness", func(s *Style) *float32 { return &s.decoration.width }, thickness)
	longhand(t, "text-decoration-color", func(s *Style) *Tint { return &s.decoration.Tint }, one((*Builder).tint))
	t.shorthand("text-decoration", "text-decoration-line text-decoration-thickness text-decoration-color", func(b *Builder, into *Style, value []css.Token) bool {
		into.decoration.style, _ = line(b, value)
		for i := range value {
			if width, ok := thickness(b, value[i:i+1]); ok {
				into.decoration.width = width
			} else if tint, ok := b.tint(&value[i]); ok {
				into.decoration.Tint = tint
			} else if !isListed("text-decoration", value[i].Keyword()) {
				return false
			}
		}
		return true
	})
}

// StrikesThrough reports whether the element itself draws a line through its text.
func (s *Style) StrikesThrough() bool { return s.decoration.IsSolid() }

// propagateStrike hands a wide line through text down to the boxes in the flow, which
// draw it in the colour that it has here.
func (b *Builder) propagateStrike() {
	switch s := &b.style; {
	case s.decoration.IsWide():
		s.Strike = s.decoration
		s.Strike.Tint = Tint{Color: s.decoration.Resolve(s.Color)}
	case s.Position >= Absolute || s.Float != NoFloat || s.Display != Inline && s.Display.IsInlineLevel():
		s.Strike = Line{}
	}
}
