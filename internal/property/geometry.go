package property

import (
	"slices"
	"strings"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

// defineGeometry defines sizes and offsets. Borders are left out: they move
// text by a few pixels, which decides nothing.
func (t *table) defineGeometry() {
	t.edges("inset", "", func(s *Style) *[4]cssvalue.Length { return &s.Inset }, one((*Builder).lengthOrAuto))
	t.edges("margin", "margin-", func(s *Style) *[4]cssvalue.Length { return &s.Margin }, one((*Builder).lengthOrAuto))
	t.edges("padding", "padding-", func(s *Style) *[4]cssvalue.Length { return &s.Padding }, one((*Builder).nonNegativeLength))

	for axis, name := range [...]string{"width", "height"} {
		longhand(t, name, func(s *Style) *cssvalue.Length { return &s.Size[axis] }, sizeReader("auto"))
		longhand(t, "min-"+name, func(s *Style) *cssvalue.Length { return &s.MinSize[axis] }, sizeReader("auto"))
		longhand(t, "max-"+name, func(s *Style) *cssvalue.Length { return &s.MaxSize[axis] }, sizeReader("none"))
	}
	for _, prefix := range []string{"", "min-", "max-"} {
		width, height := t.byName[prefix+"width"], t.byName[prefix+"height"]
		t.byName[prefix+"inline-size"] = &Property{Longhands: width.Longhands, parse: width.parse, turned: height}
		t.byName[prefix+"block-size"] = &Property{Longhands: height.Longhands, parse: height.parse, turned: width}
	}
	longhand(t, "box-sizing", func(s *Style) *bool { return &s.BorderBox }, toggle("content-box", "border-box"))
	longhand(t, "aspect-ratio", func(s *Style) *float32 { return &s.AspectRatio }, (*Builder).aspectRatio)
	t.prefixed("box-sizing")
}

// edges defines a property for each side of a box, their shorthand, and their
// logical names, which are read as for horizontal text.
func (t *table) edges(name, prefix string, field func(*Style) *[4]cssvalue.Length, read reader[cssvalue.Length]) {
	sides := []string{prefix + "top", prefix + "right", prefix + "bottom", prefix + "left"}
	for side, sideName := range sides {
		longhand(t, sideName, func(s *Style) *cssvalue.Length { return &field(s)[side] }, read)
	}
	t.sides(name, strings.Join(sides, " "))
	t.sides(name+"-block", sides[Top]+" "+sides[Bottom])
	t.sides(name+"-inline", sides[Right]+" "+sides[Left])
	mirrored := t.byName[name+"-inline"]
	t.sides(name+"-inline", sides[Left]+" "+sides[Right])
	t.byName[name+"-inline"].mirrored = mirrored
	t.alias(name+"-block-start", sides[Top], sides[Top])
	t.alias(name+"-block-end", sides[Bottom], sides[Bottom])
	t.alias(name+"-inline-start", sides[Left], sides[Right])
	t.alias(name+"-inline-end", sides[Right], sides[Left])
}

// alias defines a logical property by what it means in each direction.
func (t *table) alias(name, leftToRight, rightToLeft string) {
	p := t.byName[leftToRight]
	t.byName[name] = &Property{Longhands: p.Longhands, parse: p.parse, mirrored: t.byName[rightToLeft]}
}

// sides defines a shorthand whose last values may be left out, as those of margin.
func (t *table) sides(name, longhands string) {
	parts := t.list(longhands)
	t.shorthand(name, longhands, func(b *Builder, into *Style, value []css.Token) bool {
		for side, part := range parts {
			i := cssvalue.SideIndex(side, len(value))
			if !part.parse(b, into, value[i:i+1]) {
				return false
			}
		}
		return len(value) <= len(parts)
	})
}

func sizeReader(unset string) reader[cssvalue.Length] {
	return one(func(b *Builder, t *css.Token) (cssvalue.Length, bool) {
		switch strings.TrimPrefix(t.Keyword(), "-webkit-") {
		case unset, "stretch", "fill-available":
			return cssvalue.Length{}, true
		case "min-content", "max-content", "fit-content":
			return cssvalue.Length{Kind: cssvalue.FitContent}, true
		}
		if t.IsFunction("calc-size") {
			return b.calculatedSize(t.Args), true
		}
		if t.IsFunction("anchor-size") {
			return cssvalue.Length{}, true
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
	return l
}

func sizeAsPercent(tokens []css.Token) []css.Token {
	tokens = slices.Clone(tokens)
	for i := range tokens {
		t := &tokens[i]
		if t.Args = sizeAsPercent(t.Args); t.Keyword() == "size" {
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
