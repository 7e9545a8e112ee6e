package property

import (
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// Align is where content sits along an axis.
type Align uint8

// The alignments. Normal is, for an item, what its container says, and for text, "start".
const (
	Normal Align = iota
	Start        // for text: left
	Center
	End // for text: right
	Spread
	Stretch
)

// Alignment is where the items of a container sit, and where the box does in its own.
// X holds the justify- properties, and Y the align- ones.
type Alignment struct {
	Content, Items, Self [2]Align
	// Gap is between columns, and between rows.
	Gap [2]cssvalue.Length
}

// Flex is the values of flexible layout, for a container and for an item.
type Flex struct {
	Basis        cssvalue.Length
	Grow, Shrink float32
	Order        int32
	Wraps        bool
	FlexDirection
}

// FlexDirection is the main axis of a flex container.
type FlexDirection struct{ Column, Reversed bool }

// Columns is the values of multi-column layout.
type Columns struct {
	// Count and Width are zero for auto.
	Count int32
	Width float32
	// StartsOne is true for a box that begins a new column.
	StartsOne bool
}

// IsSet reports whether a box has columns.
func (c Columns) IsSet() bool { return c.Count > 0 || c.Width > 0 }

// defineContainers defines flexible and multi-column layout, and alignment.
func (t *table) defineContainers() {
	direction := keywords[uint8]("row", "column", "row-reverse", "column-reverse")
	longhand(t, "flex-direction", func(s *Style) *FlexDirection { return &s.Flex.FlexDirection },
		func(b *Builder, value []css.Token) (FlexDirection, bool) {
			meaning, ok := direction(b, value)
			return FlexDirection{Column: meaning%2 == 1, Reversed: meaning >= 2}, ok
		})
	longhand(t, "flex-wrap", func(s *Style) *bool { return &s.Flex.Wraps }, toggle("nowrap", "wrap wrap-reverse balance"))
	t.anyOrder("flex-flow", "flex-direction flex-wrap")
	longhand(t, "flex-grow", func(s *Style) *float32 { return &s.Flex.Grow }, one((*Builder).factor))
	longhand(t, "flex-shrink", func(s *Style) *float32 { return &s.Flex.Shrink }, one((*Builder).factor))
	longhand(t, "flex-basis", func(s *Style) *cssvalue.Length { return &s.Flex.Basis }, sizeReader("auto"))
	t.shorthand("flex", "flex-grow flex-shrink flex-basis", flexReader())
	longhand(t, "order", func(s *Style) *int32 { return &s.Flex.Order }, one((*Builder).integer))
	t.defineAlignment()

	longhand(t, "column-count", func(s *Style) *int32 { return &s.Columns.Count }, one(func(b *Builder, t *css.Token) (int32, bool) {
		count, ok := b.integer(t)
		return count, ok && count > 0 || t.Keyword() == "auto"
	}))
	longhand(t, "column-width", func(s *Style) *float32 { return &s.Columns.Width }, one(func(b *Builder, t *css.Token) (float32, bool) {
		l, ok := b.nonNegativeLength(t)
		return l.Px, ok && !l.Relative || t.Keyword() == "auto"
	}))
	t.anyOrder("columns", "column-count column-width")
	longhand(t, "break-before", func(s *Style) *bool { return &s.Columns.StartsOne },
		toggle("auto avoid avoid-column avoid-page page left right recto verso", "column"))
	t.prefixed("flex flex-direction flex-wrap flex-flow flex-grow flex-shrink flex-basis order justify-content align-items column-count column-width columns")
}

func (t *table) defineAlignment() {
	align := keywords[Align]("normal auto legacy", "start flex-start self-start flow-start left baseline", "center anchor-center",
		"end flex-end self-end flow-end right", "space-between space-around space-evenly", "stretch")
	last := func(b *Builder, value []css.Token) (Align, bool) { return align(b, value[len(value)-1:]) }
	for name, field := range map[string]func(*Style) *[2]Align{
		"content": func(s *Style) *[2]Align { return &s.Alignment.Content },
		"items":   func(s *Style) *[2]Align { return &s.Alignment.Items },
		"self":    func(s *Style) *[2]Align { return &s.Alignment.Self },
	} {
		longhand(t, "justify-"+name, func(s *Style) *Align { return &field(s)[X] }, last)
		longhand(t, "align-"+name, func(s *Style) *Align { return &field(s)[Y] }, last)
		t.sides("place-"+name, "align-"+name+" justify-"+name)
	}
	gap := one(func(b *Builder, t *css.Token) (cssvalue.Length, bool) {
		l, ok := b.nonNegativeLength(t)
		return l, ok || t.Keyword() == "normal"
	})
	longhand(t, "column-gap", func(s *Style) *cssvalue.Length { return &s.Alignment.Gap[X] }, gap)
	longhand(t, "row-gap", func(s *Style) *cssvalue.Length { return &s.Alignment.Gap[Y] }, gap)
	t.sides("gap", "row-gap column-gap")
	for _, name := range []string{"gap", "row-gap", "column-gap"} {
		t.byName["grid-"+name] = t.byName[name]
	}
}

func flexReader() func(*Builder, *Style, []css.Token) bool {
	basis := sizeReader("auto")
	return func(b *Builder, into *Style, value []css.Token) bool {
		if css.Keyword(value) == "none" {
			into.Flex.Shrink = 0
			return true
		}
		into.Flex.Grow, into.Flex.Basis = 1, cssvalue.Percent(0)
		factors := []*float32{&into.Flex.Grow, &into.Flex.Shrink}
		for i := range value {
			if factor, ok := b.factor(&value[i]); ok && len(factors) > 0 {
				*factors[0], factors = factor, factors[1:]
			} else if into.Flex.Basis, ok = basis(b, value[i:i+1]); !ok {
				return false
			}
		}
		return len(value) <= 3
	}
}
