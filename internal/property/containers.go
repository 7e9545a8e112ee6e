package property

import (
	"slices"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

// defineContainers defines flexible, grid and multi-column layout, roughly.
func (t *table) defineContainers() {
	direction := keywords[uint8]("row", "column", "row-reverse", "column-reverse")
	longhand(t, "flex-direction", func(s *Style) *FlexDirection { return &s.Flex.FlexDirection },
		func(b *Builder, value []css.Token) (FlexDirection, bool) {
			meaning, ok := direction(b, value)
			return FlexDirection{Column: meaning%2 == 1, Reversed: meaning >= 2}, ok
		})
	longhand(t, "flex-wrap", func(s *Style) *bool { return &s.Flex.Wraps }, toggle("nowrap", "wrap wrap-reverse"))
	t.anyOrder("flex-flow", "flex-direction flex-wrap")
	longhand(t, "flex-grow", func(s *Style) *float32 { return &s.Flex.Grow }, one((*Builder).factor))
	longhand(t, "flex-shrink", func(s *Style) *float32 { return &s.Flex.Shrink }, one((*Builder).factor))
	longhand(t, "flex-basis", func(s *Style) *cssvalue.Length { return &s.Flex.Basis }, sizeReader("auto"))
	t.shorthand("flex", "flex-grow flex-shrink flex-basis", flexReader())
	longhand(t, "order", func(s *Style) *int32 { return &s.Flex.Order }, one((*Builder).integer))
	align := keywords[Align]("normal stretch", "start flex-start self-start left baseline", "center",
		"end flex-end self-end right", "space-between space-around space-evenly")
	lastAlign := func(b *Builder, value []css.Token) (Align, bool) { return align(b, value[len(value)-1:]) }
	longhand(t, "justify-content", func(s *Style) *Align { return &s.Flex.Justify }, lastAlign)
	longhand(t, "align-items", func(s *Style) *Align { return &s.Flex.AlignItems }, lastAlign)

	longhand(t, "grid-template-columns", func(s *Style) *GridColumns { return &s.Grid.GridColumns }, readGridColumns)
	longhand(t, "grid-template-rows", func(s *Style) *bool { return &s.Grid.NoRows },
		func(_ *Builder, value []css.Token) (bool, bool) { return len(value) == 1 && isZero(&value[0]), true })
	for _, name := range []string{"grid", "grid-template"} {
		t.shorthand(name, "grid-template-columns grid-template-rows", func(_ *Builder, into *Style, value []css.Token) bool {
			into.Grid.ManyColumns = len(value) > 1
			return true
		})
	}
	longhand(t, "grid-column", func(s *Style) *uint32 { return &s.Grid.Cell[X] }, readGridLine)
	longhand(t, "grid-row", func(s *Style) *uint32 { return &s.Grid.Cell[Y] }, readGridLine)
	t.shorthand("grid-area", "grid-column grid-row", func(b *Builder, into *Style, value []css.Token) bool {
		row, column, found := css.Cut(value, '/')
		if !found && value[0].Kind == css.Ident {
			column = row
		}
		into.Grid.Cell[Y], _ = readGridLine(b, row)
		into.Grid.Cell[X], _ = readGridLine(b, column)
		return true
	})

	longhand(t, "column-count", func(s *Style) *bool { return &s.Columns[0] }, unless("auto"))
	longhand(t, "column-width", func(s *Style) *bool { return &s.Columns[1] }, unless("auto"))
	t.sides("columns", "column-count column-width")
	t.prefixed("flex flex-direction flex-wrap flex-flow justify-content align-items column-count columns")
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

// readGridLine returns a number that is the same for items that start on the same line.
func readGridLine(_ *Builder, value []css.Token) (uint32, bool) {
	start, _, _ := css.Cut(value, '/')
	if len(start) != 1 || slices.Contains([]string{"auto", "span"}, start[0].Keyword()) {
		return 0, true
	}
	line := uint32(int32(max(-1e6, min(start[0].Num, 1e6))))
	for _, c := range []byte(start[0].Text) {
		line = line*31 + uint32(c)
	}
	return line, true
}

func readGridColumns(_ *Builder, value []css.Token) (GridColumns, bool) {
	many := len(value) > 1 || value[0].IsFunction("repeat") || css.Keyword(value) == "subgrid"
	return GridColumns{ManyColumns: many, NoFirstColumn: isZero(&value[0])}, true
}

func isZero(t *css.Token) bool {
	return t.Num == 0 && (t.Kind == css.Dimension || t.Kind == css.Number)
}
