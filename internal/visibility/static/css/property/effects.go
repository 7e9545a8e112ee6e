package property

import (
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// defineEffects defines what is done to a box and its content as a whole.
func (t *table) defineEffects() {
	filter := func(b *Builder, value []css.Token) (*cssvalue.Filter, bool) { return b.values.Filter(value) }
	longhand(t, "opacity", func(s *Style) *float32 { return &s.Opacity }, one((*Builder).alpha))
	longhand(t, "filter", func(s *Style) **cssvalue.Filter { return &s.Filter }, filter)
	longhand(t, "backdrop-filter", func(s *Style) **cssvalue.Filter { return &s.BackdropFilter }, filter)
	longhand(t, "mix-blend-mode", func(s *Style) *cssvalue.BlendMode { return &s.Blend }, readBlendMode)
	longhand(t, "stop-color", func(s *Style) *Tint { return &s.Stop }, one((*Builder).tint))
	longhand(t, "stop-opacity", func(s *Style) *float32 { return &s.StopOpacity }, one((*Builder).alpha))
	longhand(t, "flood-color", func(s *Style) *Tint { return &s.Flood }, one((*Builder).tint))
	longhand(t, "flood-opacity", func(s *Style) *float32 { return &s.FloodOpacity }, one((*Builder).alpha))
	longhand(t, "mask-type", func(s *Style) *bool { return &s.MasksByAlpha }, toggle("luminance", "alpha"))
	longhand(t, "isolation", func(s *Style) *bool { return &s.Isolates }, toggle("auto", "isolate"))
	longhand(t, "clip", func(s *Style) **cssvalue.Shape { return &s.Clip }, one((*Builder).clip))
	longhand(t, "clip-path", func(s *Style) *ClipPath { return &s.ClipPath }, (*Builder).clipPath)

	longhand(t, "transform", func(s *Style) **cssvalue.Transform { return &s.Transform },
		func(b *Builder, value []css.Token) (*cssvalue.Transform, bool) { return b.values.Transform(value) })
	longhand(t, "translate", func(s *Style) **cssvalue.Transform { return &s.Translate }, orNone((*Builder).translate))
	longhand(t, "rotate", func(s *Style) **cssvalue.Transform { return &s.Rotate }, orNone((*Builder).rotate))
	longhand(t, "scale", func(s *Style) **cssvalue.Transform { return &s.Scale }, orNone((*Builder).scale))
	longhand(t, "transform-origin", func(s *Style) *cssvalue.Point { return &s.Origin },
		func(b *Builder, value []css.Token) (cssvalue.Point, bool) {
			return b.values.Position(value[:min(2, len(value))])
		})
	longhand(t, "transform-style", func(s *Style) *bool { return &s.Preserves3D }, toggle("flat", "preserve-3d"))
	longhand(t, "backface-visibility", func(s *Style) *bool { return &s.HidesBackface }, toggle("visible", "hidden"))
	longhand(t, "transform-box", func(s *Style) *bool { return &s.OwnBox }, toggle("view-box", "fill-box stroke-box content-box border-box"))
	longhand(t, "perspective", func(s *Style) *float32 { return &s.Perspective }, one((*Builder).perspective))
	t.prefixed("opacity filter clip-path transform transform-origin transform-style backface-visibility")
	standard := t.byName["perspective"]
	t.shorthand("-webkit-perspective", "perspective", func(b *Builder, into *Style, value []css.Token) bool {
		b.unitless = true
		return standard.parse(b, into, value)
	})
}

func readBlendMode(_ *Builder, value []css.Token) (cssvalue.BlendMode, bool) {
	return cssvalue.ParseBlendMode(css.Keyword(value))
}

func (b *Builder) perspective(t *css.Token) (float32, bool) {
	if t.Keyword() == "none" {
		return 0, true
	}
	l, ok := b.nonNegativeLength(t)
	return max(l.Px, 1), ok && !l.Relative
}

// orNone reads the keyword none as nil, and otherwise up to four tokens.
func orNone[T any](read reader[*T]) reader[*T] {
	return func(b *Builder, value []css.Token) (*T, bool) {
		if css.Keyword(value) == "none" || len(value) > 4 {
			return nil, len(value) == 1
		}
		return read(b, value)
	}
}

func (b *Builder) clip(t *css.Token) (*cssvalue.Shape, bool) {
	if t.Keyword() == "auto" {
		return nil, true
	}
	if b.unitless {
		t = &css.Token{Kind: t.Kind, Text: t.Text, Args: append([]css.Token(nil), t.Args...)}
		for i := range t.Args {
			if arg := &t.Args[i]; arg.Kind == css.Number {
				arg.Kind, arg.Text = css.Dimension, "px"
			}
		}
	}
	return b.values.ClipRect(t)
}

func (b *Builder) clipPath(value []css.Token) (path ClipPath, ok bool) {
	if css.Keyword(value) == "none" {
		return path, true
	}
	path.Shape = cssvalue.Rectangle(cssvalue.Point{}, cssvalue.Point{X: cssvalue.Percent(100), Y: cssvalue.Percent(100)})
	for i := range value {
		switch keyword := value[i].Keyword(); {
		case keyword == "content-box" || keyword == "fill-box":
			path.Area = ContentBox
		case keyword == "padding-box":
			path.Area = PaddingBox
		case keyword == "margin-box":
			path.Area = MarginBox
		case !strings.HasSuffix(keyword, "-box"):
			path.Shape, ok = b.values.Shape(&value[i])
			if !ok {
				return path, false
			}
		}
	}
	return path, len(value) <= 2
}

func (b *Builder) translate(value []css.Token) (*cssvalue.Transform, bool) {
	var by [4]cssvalue.Length
	ok := len(value) <= 3
	for i := 0; ok && i < len(value); i++ {
		by[i], ok = b.length(&value[i])
	}
	return cssvalue.NewTranslation(by[0], by[1], by[2].Of(0)), ok
}

func (b *Builder) scale(value []css.Token) (*cssvalue.Transform, bool) {
	by, ok := [4]float64{1, 1, 1}, len(value) <= 3
	for i := 0; ok && i < len(value); i++ {
		by[i], ok = b.values.Fraction(&value[i])
	}
	if len(value) == 1 {
		by[1] = by[0]
	}
	return cssvalue.NewTransform(cssvalue.Scaling(by[0], by[1], by[2])), ok
}

func (b *Builder) rotate(value []css.Token) (*cssvalue.Transform, bool) {
	angleToken, axisTokens := &value[len(value)-1], value[:len(value)-1]
	if value[0].Kind == css.Dimension {
		angleToken, axisTokens = &value[0], value[1:]
	}
	angle, ok := b.values.Angle(angleToken)
	var axis [3]float64
	switch name := css.Keyword(axisTokens); {
	case len(axisTokens) == 0:
		axis[2] = 1
	case name == "x" || name == "y" || name == "z":
		axis[name[0]-'x'] = 1
	default:
		ok = ok && len(axisTokens) == 3
		for i := 0; ok && i < len(axis); i++ {
			axis[i], ok = b.values.Number(&axisTokens[i])
		}
	}
	return cssvalue.NewTransform(cssvalue.Rotation(axis[0], axis[1], axis[2], angle)), ok && angleToken.Kind != css.Number
}
