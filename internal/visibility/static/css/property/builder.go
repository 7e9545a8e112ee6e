package property

import (
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// Builder computes one style at a time. Its zero value is ready for [Builder.Begin].
type Builder struct {
	// Quirks is true for a document in quirks mode.
	Quirks bool
	// RootFontSize and RootLineHeight are those of the root element, once that is known.
	RootFontSize, RootLineHeight float64
	// Faces holds the size-adjust of the page's fonts that have one, by family in lower case.
	Faces map[string]float64

	values cssvalue.Context
	table  *table
	parent *Style

	style, scratch                   Style
	inherited, scratchInherited      Inherited
	lenient, unitless, copiedFromBox bool
}

// Begin starts a style that has inherited and initial values only.
func (b *Builder) Begin(parent *Style) {
	b.table, b.parent, b.copiedFromBox = properties(), parent, false
	b.style, b.inherited = *b.table.initial, *parent.Inherited
	b.style.Inherited, b.scratch.Inherited = &b.inherited, &b.scratchInherited
	b.EndPass()
}

// EndPass makes the values so far those that later ones are relative to.
func (b *Builder) EndPass() {
	b.settleFontSize()
	s := &b.inherited
	s.Zoom = max(1e-6, min(b.parent.Zoom*b.style.ownZoom, 1e6))
	b.values.FontSize, b.values.LineHeight = s.FontSize, s.LinePx()/s.Zoom
	b.values.Current, b.values.Dark, b.values.RootFontSize, b.values.RootLineHeight = s.Color, s.Dark, b.RootFontSize, b.RootLineHeight
}

// Values returns what relative values are relative to, so far.
func (b *Builder) Values() *cssvalue.Context { return &b.values }

// Physical returns the property that p means in the style's direction.
func (b *Builder) Physical(p *Property) *Property {
	if p.physical != nil {
		return p.physical(&b.inherited)
	}
	return p
}

// Apply sets the wanted longhands of p, and reports whether value is valid.
// In an attribute of SVG or HTML, lengths need no unit.
func (b *Builder) Apply(p *Property, value []css.Token, wanted Set, attribute bool) bool {
	b.lenient = b.Quirks && p.lenient
	b.unitless = b.lenient || attribute
	b.table.copy(&b.scratch, b.table.initial, p.Longhands)
	if len(value) == 0 || !p.parse(b, &b.scratch, value) {
		return false
	}
	b.table.copy(&b.style, &b.scratch, wanted)
	return true
}

// Inherit gives longhands the values of the parent.
func (b *Builder) Inherit(longhands Set) {
	b.table.copy(&b.style, b.parent, longhands)
	b.copiedFromBox = b.copiedFromBox || !longhands.Without(b.table.inherited).IsEmpty()
}

// Reset gives longhands their initial values.
func (b *Builder) Reset(longhands Set) {
	b.table.copy(&b.style, b.table.initial, longhands)
	if b.inherited.Dark && longhands.Overlaps(b.table.color) {
		b.inherited.Color = cssvalue.Gray(1)
	}
}

// DependsOnParentBox reports whether the style took a value from its parent
// that is not part of [Inherited].
func (b *Builder) DependsOnParentBox() bool { return b.copiedFromBox }

// Finish writes the style into s.
func (b *Builder) Finish(s *Style) {
	b.propagateStrike()
	*s = b.style
	s.Inherited = b.parent.Inherited
	if b.inherited != *s.Inherited {
		s.Inherited = new(b.inherited)
	}
	s.derive()
}

// Display returns what a value of display means.
func (b *Builder) Display(value []css.Token) Display {
	Lookup("display").parse(b, &b.scratch, value)
	return b.scratch.Display
}

// rawLength reads a length or percentage, without zoom.
func (b *Builder) rawLength(t *css.Token) (cssvalue.Length, bool) {
	if b.unitless && t.Kind == css.Number {
		t = &css.Token{Kind: css.Dimension, Num: t.Num, Text: "px"}
	}
	return b.values.Length(t)
}

func (b *Builder) length(t *css.Token) (cssvalue.Length, bool) {
	l, ok := b.rawLength(t)
	l.Px *= float32(b.inherited.Zoom)
	return l, ok
}

func (b *Builder) nonNegativeLength(t *css.Token) (cssvalue.Length, bool) {
	l, ok := b.length(t)
	return l, ok && !cssvalue.IsNegative(t)
}

func (b *Builder) lengthOrAuto(t *css.Token) (cssvalue.Length, bool) {
	if t.Keyword() == "auto" {
		return cssvalue.Length{}, true
	}
	return b.length(t)
}

func (b *Builder) alpha(t *css.Token) (float32, bool) {
	v, ok := b.values.Fraction(t)
	return float32(max(0, min(v, 1))), ok
}

func (b *Builder) factor(t *css.Token) (float32, bool) {
	v, ok := b.values.Number(t)
	return float32(max(v, 0)), ok && !cssvalue.IsNegative(t)
}

func (b *Builder) integer(t *css.Token) (int32, bool) {
	v, ok := b.values.Number(t)
	return int32(v), ok && (t.Integer || t.Kind == css.Function)
}
