package property

import (
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// Line is one side of a border, an outline, or a line drawn with text.
type Line struct {
	Tint
	width float32
	style lineStyle
}

type lineStyle uint8

const (
	noLine lineStyle = iota
	solidLine
	brokenLine // with gaps, or in two shades
)

// Width returns the room that l takes.
func (l *Line) Width() float64 {
	if l.style == noLine {
		return 0
	}
	return float64(l.width)
}

// IsSolid reports whether l is of one colour throughout.
func (l *Line) IsSolid() bool { return l.style == solidLine }

// IsWide reports whether l could hide letters, or serve as their background.
func (l *Line) IsWide() bool { return l.width >= wide && l.style != noLine }

// wide is the least breadth, in pixels, of a line or a shadow that bears on text.
const wide = 6

// defineBorders defines what is drawn around a box.
func (t *table) defineBorders() {
	width := one(func(b *Builder, t *css.Token) (float32, bool) {
		px, ok := b.lineWidth(t)
		return float32(px * b.inherited.Zoom), ok
	})
	style := keywords[lineStyle]("none hidden", "solid", "dotted dashed double groove ridge inset outset auto")
	edges(t, "border", "-width", func(s *Style, side int) *float32 { return &s.Border[side].width }, width)
	edges(t, "border", "-style", func(s *Style, side int) *lineStyle { return &s.Border[side].style }, style)
	edges(t, "border", "-color", func(s *Style, side int) *Tint { return &s.Border[side].Tint }, one((*Builder).tint))
	var sides [4]*Property
	for side, name := range sideNames {
		name = "border-" + name
		t.anyOrder(name, name+"-width "+name+"-style "+name+"-color")
		sides[side] = t.byName[name]
	}
	t.logical("border", "", sides, alike)
	longhand(t, "border-image", func(s *Style) *[]Tile { return &s.Background.BorderFill }, (*Builder).borderFill)
	t.byName["border"] = alike(sides[:]...)
	t.byName["border"].Longhands = t.set("border border-image")

	longhand(t, "outline-width", func(s *Style) *float32 { return &s.Outline.width }, width)
	longhand(t, "outline-style", func(s *Style) *lineStyle { return &s.Outline.style }, style)
	longhand(t, "outline-color", func(s *Style) *Tint { return &s.Outline.Tint }, one((*Builder).tint))
	t.anyOrder("outline", "outline-width outline-style outline-color")
	longhand(t, "outline-offset", func(s *Style) *cssvalue.Length { return &s.OutlineOffset }, one((*Builder).length))
	longhand(t, "box-shadow", func(s *Style) *[]cssvalue.Shadow { return &s.Shadows }, (*Builder).wideShadows)
	t.prefixed("box-shadow")
}

// wideShadows returns those shadows of a box that could hide letters, or serve as their background.
func (b *Builder) wideShadows(value []css.Token) ([]cssvalue.Shadow, bool) {
	shadows, ok := b.shadows(value)
	if !ok || shadows == nil {
		return nil, ok
	}
	return slices.DeleteFunc(*shadows, func(s cssvalue.Shadow) bool {
		return s.Color.A < 0.4 || max(s.X, -s.X, s.Y, -s.Y)+s.Spread < wide
	}), true
}

// borderFill returns the image of a border, if it is drawn over the middle too.
func (b *Builder) borderFill(value []css.Token) ([]Tile, bool) {
	if hasKeyword(value, "fill") {
		for i := range value {
			if image, ok := b.values.Image(&value[i]); ok && !image.IsNone() {
				return []Tile{{Image: image}}, true
			}
		}
	}
	return nil, true
}

// HasWideDecorations reports whether a border, an outline or a shadow of the box bears on text.
func (s *Style) HasWideDecorations() bool {
	b := &s.Border
	return len(s.Shadows) > 0 || s.Outline.IsWide() || b[Top].IsWide() || b[Right].IsWide() || b[Bottom].IsWide() || b[Left].IsWide()
}
