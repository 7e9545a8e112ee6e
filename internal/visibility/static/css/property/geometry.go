package property

import (
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// defineGeometry defines sizes and offsets.
func (t *table) defineGeometry() {
	edges(t, "inset", "", func(s *Style, side int) *cssvalue.Length { return &s.Inset[side] }, one((*Builder).inset))
	edges(t, "margin", "", func(s *Style, side int) *cssvalue.Length { return &s.Margin[side] }, one((*Builder).lengthOrAuto))
	edges(t, "padding", "", func(s *Style, side int) *cssvalue.Length { return &s.Padding[side] }, one((*Builder).nonNegativeLength))
	for old, side := range map[string]string{"start": "inline-start", "end": "inline-end", "before": "block-start", "after": "block-end"} {
		t.byName["-webkit-margin-"+old], t.byName["-webkit-padding-"+old] = t.byName["margin-"+side], t.byName["padding-"+side]
	}

	for axis, name := range [...]string{"width", "height"} {
		longhand(t, name, func(s *Style) *cssvalue.Length { return &s.Size[axis] }, sizeReader("auto"))
		longhand(t, "min-"+name, func(s *Style) *cssvalue.Length { return &s.MinSize[axis] }, sizeReader("auto"))
		longhand(t, "max-"+name, func(s *Style) *cssvalue.Length { return &s.MaxSize[axis] }, sizeReader("none"))
		longhand(t, "contain-intrinsic-"+name, func(s *Style) *float32 { return &s.IntrinsicSize[axis] }, (*Builder).intrinsicSize)
	}
	for _, prefix := range []string{"", "min-", "max-", "contain-intrinsic-"} {
		t.axes(prefix+"inline-size", prefix+"block-size", prefix+"width", prefix+"height")
	}
	for _, prefix := range []string{"", "min-", "max-"} {
		t.axes("-webkit-"+prefix+"logical-width", "-webkit-"+prefix+"logical-height", prefix+"width", prefix+"height")
	}
	t.shorthand("contain-intrinsic-size", "contain-intrinsic-width contain-intrinsic-height", func(b *Builder, into *Style, value []css.Token) (ok bool) {
		value = slices.DeleteFunc(slices.Clone(value), func(t css.Token) bool { return t.Keyword() == "auto" })
		if len(value) > 0 {
			into.IntrinsicSize[X], _ = b.intrinsicSize(value[:1])
			into.IntrinsicSize[Y], ok = b.intrinsicSize(value)
		}
		return ok
	})
	longhand(t, "box-sizing", func(s *Style) *bool { return &s.BorderBox }, toggle("content-box", "border-box"))
	longhand(t, "aspect-ratio", func(s *Style) *float32 { return &s.AspectRatio }, (*Builder).aspectRatio)
	t.prefixed("box-sizing")
}

func (b *Builder) intrinsicSize(value []css.Token) (float32, bool) {
	last := &value[len(value)-1]
	l, ok := b.nonNegativeLength(last)
	return l.Px, ok && !l.Relative || last.Keyword() == "none"
}

func sizeReader(unset string) reader[cssvalue.Length] {
	return one(func(b *Builder, t *css.Token) (cssvalue.Length, bool) {
		switch strings.TrimPrefix(t.Keyword(), "-webkit-") {
		case unset, "stretch", "fill-available", "content":
			return cssvalue.Length{}, true
		case "min-content", "max-content", "fit-content":
			return cssvalue.Length{Kind: cssvalue.FitContent}, true
		}
		if t.IsFunction("calc-size") {
			return b.calculatedSize(t.Args), true
		}
		if t.IsFunction("anchor-size") {
			return cssvalue.Length{Kind: cssvalue.Anchored}, true
		}
		return b.nonNegativeLength(t)
	})
}

// calculatedSize reads calc-size(). Its result is known if the basis has no part in it.
func (b *Builder) calculatedSize(args []css.Token) cssvalue.Length {
	_, formula, _ := css.Cut(args, ',')
	l, ok := b.length(&css.Token{Kind: css.Function, Text: "calc", Args: sizeAsPercent(formula)})
	if !ok || l.Share != 0 {
		return cssvalue.Length{}
	}
	return cssvalue.Pixels(float64(l.Px))
}

func sizeAsPercent(tokens []css.Token) []css.Token {
	tokens = slices.Clone(tokens)
	for i := range tokens {
		t := &tokens[i]
		t.Args = sizeAsPercent(t.Args)
		if t.Keyword() == "size" {
			t.Kind, t.Num = css.Percentage, 100
		}
	}
	return tokens
}

func (b *Builder) aspectRatio(value []css.Token) (float32, bool) {
	if value[0].Keyword() == "auto" {
		return 0, true
	}
	width, ok := b.factor(&value[0])
	if len(value) < 3 {
		return width, ok
	}
	height, okHeight := b.factor(&value[2])
	if height == 0 {
		return 0, ok && okHeight
	}
	return width / height, ok && okHeight
}
