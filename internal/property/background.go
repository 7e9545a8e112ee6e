package property

import (
	"slices"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

// defineBackground defines backgrounds, and masks, which share their grammar.
func (t *table) defineBackground() {
	longhand(t, "background-color", func(s *Style) *cssvalue.Color { return &s.Background.Color }, one((*Builder).color))
	longhand(t, "background-image", func(s *Style) *[]cssvalue.Image { return &s.Background.Images }, (*Builder).images)
	longhand(t, "background-size", func(s *Style) *Extent { return &s.Background.size }, (*Builder).extents)
	longhand(t, "background-repeat", func(s *Style) *bool { return &s.Background.noRepeat }, readNoRepeat)
	clip := each(toggle("border-box padding-box content-box border-area", "text"))
	longhand(t, "background-clip", func(s *Style) *bool { return &s.Background.InText }, func(b *Builder, value []css.Token) (bool, bool) {
		layers, ok := clip(b, value)
		return slices.Contains(layers, true), ok
	})
	t.shorthand("background", "background-color background-image background-size background-repeat background-clip",
		func(b *Builder, into *Style, value []css.Token) bool {
			into.Background.InText = hasKeyword(value, "text")
			return b.layers(&into.Background.Layers, &into.Background.Color, value)
		})
	longhand(t, "box-shadow", func(s *Style) *cssvalue.Color { return &s.Background.Shadow }, (*Builder).wideShadow)
	longhand(t, "border-image", func(s *Style) *[]cssvalue.Image { return &s.Background.BorderFill }, (*Builder).borderFill)

	longhand(t, "mask-image", func(s *Style) *[]cssvalue.Image { return &s.Mask.Images }, (*Builder).images)
	longhand(t, "mask-size", func(s *Style) *Extent { return &s.Mask.size }, (*Builder).extents)
	longhand(t, "mask-repeat", func(s *Style) *bool { return &s.Mask.noRepeat }, readNoRepeat)
	longhand(t, "mask-mode", func(s *Style) *bool { return &s.Mask.ByLuminance }, toggle("alpha match-source", "luminance"))
	composite := keywords[Composite]("add source-over", "subtract source-out", "intersect source-in", "exclude xor")
	longhand(t, "mask-composite", func(s *Style) *Composite { return &s.Mask.Composite }, func(b *Builder, value []css.Token) (Composite, bool) {
		return composite(b, value[:1])
	})
	t.shorthand("mask", "mask-image mask-size mask-repeat mask-mode mask-composite", func(b *Builder, into *Style, value []css.Token) bool {
		top, _, _ := css.Cut(value, ',')
		for i := range top {
			if operator, ok := composite(b, top[i:i+1]); ok {
				into.Mask.Composite = operator
			}
		}
		into.Mask.ByLuminance = hasKeyword(value, "luminance")
		return b.layers(&into.Mask.Layers, nil, value)
	})
	t.prefixed("background-clip background-size mask mask-image mask-size mask-repeat mask-composite")
}

func readNoRepeat(_ *Builder, value []css.Token) (noRepeat, ok bool) {
	return hasKeyword(value, "no-repeat") || hasKeyword(value, "repeat-x") || hasKeyword(value, "repeat-y"), value[0].Kind == css.Ident
}

func (b *Builder) images(value []css.Token) ([]cssvalue.Image, bool) {
	images, ok := each(one(func(b *Builder, t *css.Token) (cssvalue.Image, bool) { return b.values.Image(t) }))(b, value)
	return slices.DeleteFunc(images, cssvalue.Image.IsNone), ok
}

func (b *Builder) extents(value []css.Token) (Extent, bool) {
	extents, ok := each((*Builder).extent)(b, value)
	if !ok {
		return Whole, false
	}
	if least := slices.Min(extents); least != slices.Max(extents) {
		return Partial, true
	}
	return extents[0], true
}

// extent reads the size of one image.
func (b *Builder) extent(value []css.Token) (extent Extent, ok bool) {
	for i := range value {
		if keyword := value[i].Keyword(); keyword == "auto" || keyword == "cover" || keyword == "contain" {
			continue
		}
		l, ok := b.nonNegativeLength(&value[i])
		switch {
		case !ok:
			return extent, false
		case l.Px == 0 && l.Share == 0:
			extent = Nothing
		case l.Px <= 3 && l.Share == 0:
			extent = max(extent, sliver)
		case l.Share < 1:
			extent = max(extent, Partial)
		case l != cssvalue.Percent(100):
			extent = max(extent, resized)
		}
	}
	return extent, len(value) == 1 || len(value) == 2
}

// layers reads the shorthand of a background, or, without a colour, of a mask.
func (b *Builder) layers(into *Layers, color *cssvalue.Color, value []css.Token) bool {
	hasColor := color == nil
	into.noRepeat, _ = readNoRepeat(b, value)
	for i := 0; i < len(value); i++ {
		t := &value[i]
		if t.IsDelim('/') {
			end := i + 1
			for end < len(value) && end < i+3 && b.isSize(value[end:end+1]) {
				end++
			}
			into.size, _ = b.extent(value[i+1 : end])
			i = end - 1
		} else if image, ok := b.values.Image(t); ok {
			if !image.IsNone() {
				into.Images = append(into.Images, image)
			}
		} else if c, ok := b.values.Color(t); ok && !hasColor {
			*color, hasColor = c, true
		} else if _, ok := b.values.Length(t); !ok && !isLayerKeyword(t.Keyword()) && (!t.IsDelim(',') || hasColor && color != nil) {
			return false
		}
	}
	if len(into.Images) > 1 {
		into.size = min(into.size, Partial) // the size was that of one layer only
	}
	return true
}

func (b *Builder) isSize(value []css.Token) bool {
	_, ok := b.extent(value)
	return ok
}

func isLayerKeyword(keyword string) bool {
	switch keyword {
	case "left", "center", "right", "top", "bottom", "repeat", "repeat-x", "repeat-y", "no-repeat", "space", "round",
		"scroll", "fixed", "local", "border-box", "padding-box", "content-box", "text", "fill-box", "stroke-box",
		"view-box", "no-clip", "add", "subtract", "intersect", "exclude", "alpha", "luminance", "match-source":
		return true
	}
	return false
}

// wideShadow returns the colour of an inner shadow that can serve as a background.
func (b *Builder) wideShadow(value []css.Token) (cssvalue.Color, bool) {
	const wide = 8
	if !hasKeyword(value, "inset") {
		return cssvalue.Color{}, true
	}
	shadows, ok := b.shadows(value)
	for _, s := range *shadows {
		if s.Inset && max(s.X, -s.X, s.Y, -s.Y)+s.Spread >= wide {
			return s.Color, ok
		}
	}
	return cssvalue.Color{}, ok
}

// borderFill returns the image of a border, if it is drawn over the middle too.
func (b *Builder) borderFill(value []css.Token) ([]cssvalue.Image, bool) {
	if hasKeyword(value, "fill") {
		for i := range value {
			if image, ok := b.values.Image(&value[i]); ok && !image.IsNone() {
				return []cssvalue.Image{image}, true
			}
		}
	}
	return nil, true
}
