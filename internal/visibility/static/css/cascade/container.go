package cascade

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// containerQuery is the prelude of @container, within any others.
type containerQuery struct {
	prelude []css.Token
	outer   *containerQuery
}

// containersHold asks the ancestors of the current element.
func (s *Styler) containersHold(q *containerQuery) bool {
	for ; q != nil; q = q.outer {
		if !s.budget.Spend(css.StepsPerItem*css.Count(q.prelude)*(1+len(s.ancestors)/4)) || !slices.ContainsFunc(css.Split(q.prelude), s.containerHolds) {
			return false
		}
	}
	return true
}

func (s *Styler) containerHolds(query []css.Token) bool {
	name := ""
	if len(query) > 0 && query[0].Kind == css.Ident && query[0].Keyword() != "not" {
		name, query = query[0].Text, query[1:]
	}
	needsSize := asksSize(query)
	needsHeight := asksHeight(query)
	var container *Computed
	var size area
	for _, a := range s.ancestors {
		c := a.style
		names := c.Container.Names
		named := name == "" || names != nil && s.budget.Spend(len(*names)) && slices.Contains(*names, name)
		if named && (c.Container.Sized[property.X] || !needsSize) && (c.Container.Sized[property.Y] || !needsHeight) {
			container, size = c, a.container
		}
	}
	return container != nil && (len(query) == 0 || evaluate(query, func(t *css.Token) truth {
		if t.IsFunction("style") {
			return s.styleQuery(container.variables, t.Args)
		}
		return size.feature(t)
	}) == yes)
}

func asksSize(query []css.Token) bool {
	return slices.ContainsFunc(query, func(t css.Token) bool {
		return t.Kind == css.Parens && (asksSize(t.Args) || !slices.ContainsFunc(t.Args, func(t css.Token) bool { return t.Kind == css.Parens || t.IsFunction("style") }))
	})
}

func asksHeight(query []css.Token) bool {
	return slices.ContainsFunc(query, func(t css.Token) bool {
		name := strings.TrimPrefix(strings.TrimPrefix(t.Keyword(), "min-"), "max-")
		return name == "height" || name == "block-size" || name == "aspect-ratio" || name == "orientation" || t.Kind == css.Parens && asksHeight(t.Args)
	})
}

// container returns the size of the current element's query container, or of the window.
func (s *Styler) container() area {
	if len(s.ancestors) == 0 {
		return area{cssvalue.ViewportWidth, cssvalue.ViewportHeight}
	}
	return s.ancestors[len(s.ancestors)-1].container
}

// estimateSize estimates the size of the element last entered. Nothing has been laid
// out yet, so it goes by the sizes declared down to it, by rows of equal parts, and by grids.
func (s *Styler) estimateSize() area {
	s.budget.Spend(css.StepsPerItem * len(s.ancestors))
	size, parent := area{cssvalue.ViewportWidth, cssvalue.ViewportHeight}, s.initial
	for _, a := range s.ancestors {
		c := a.style
		inRow := parent.Display.IsFlex() && !parent.Flex.Column && !parent.Flex.Wraps
		if inRow && c.Flex.Grow > 0 && c.Flex.Basis == cssvalue.Percent(0) {
			_, count := s.matcher.Siblings(a.node)
			size.width /= float64(count)
		} else if parent.Display.IsGrid() && c.Position < property.Absolute {
			index, count := s.matcher.Siblings(a.node)
			s.budget.Spend(parent.Footprint())
			size.width = columnWidth(parent, c.Grid.Place[property.X], index-1, count, size.width)
		}
		size = area{contentSize(c, property.X, size.width), contentSize(c, property.Y, size.height)}
		// A container takes no size from its content, so it has none where that is all it would have.
		shrinks := c.Float != property.NoFloat || c.Display.IsInlineLevel() || inRow && c.Flex.Grow == 0 && c.Flex.Basis.Kind == cssvalue.Auto ||
			c.Position >= property.Absolute && (c.Inset[property.Left].Kind == cssvalue.Auto || c.Inset[property.Right].Kind == cssvalue.Auto)
		if c.Container.Sized[property.X] && shrinks && c.Size[property.X].Kind != cssvalue.Definite {
			size.width = c.MinSize[property.X].Of(size.width)
		}
		isBlock := c.Position < property.Absolute && !parent.Display.IsFlex() && !parent.Display.IsGrid()
		if c.Container.Sized[property.Y] && isBlock && c.Size[property.Y].Kind != cssvalue.Definite && c.AspectRatio == 0 {
			size.height = c.MinSize[property.Y].Of(size.height)
		}
		parent = c
	}
	return size
}

// columnWidth returns the room of one of some items in a grid. Where that depends on
// content or on names, it is all of the grid's.
func columnWidth(grid *Computed, place [2]property.GridLine, item, items int, room float64) float64 {
	template, gap := grid.Grid.Template[property.X], grid.Alignment.Gap[property.X].Of(room)
	if template == nil || template.Unknown || len(template.List) == 0 || place != [2]property.GridLine{} || grid.Grid.ByColumn {
		return room
	}
	if first := template.List[0]; template.Fills {
		if !first.Flexible {
			return cmp.Or(first.Max.Of(room), room)
		}
		// Columns without items may collapse, and are taken to.
		columns := max(1, min(float64(items), math.Floor((room+gap)/max(first.Min.Of(room)+gap, 1))))
		return (room+gap)/columns - gap
	}
	spare, fractions := room+gap, 0.0
	for _, t := range template.List {
		spare, fractions = spare-gap-t.Max.Of(room), fractions+float64(t.Fraction)
	}
	switch own := template.List[item%len(template.List)]; {
	case own.Flexible:
		return max(own.Min.Of(room), spare*float64(own.Fraction)/max(fractions, 1))
	case own.Max.Kind == cssvalue.Definite:
		return own.Max.Of(room)
	default:
		return max(spare, 0)
	}
}

// contentSize returns the size of c's content along an axis, as far as it is declared.
func contentSize(c *Computed, axis int, available float64) float64 {
	var edges, margins float64
	for _, side := range [...][2]int{{property.Left, property.Right}, {property.Top, property.Bottom}}[axis] {
		edges, margins = edges+c.Padding[side].Of(available)+c.Border[side].Width(), margins+c.Margin[side].Of(available)
	}
	declared := func(l cssvalue.Length) float64 {
		if c.BorderBox {
			return l.Of(available) - edges
		}
		return l.Of(available)
	}
	size := available - margins - edges
	if l := c.Size[axis]; l.Kind == cssvalue.Definite {
		size = declared(l)
	}
	if l := c.MaxSize[axis]; l.Kind == cssvalue.Definite {
		size = min(size, declared(l))
	}
	return max(size, declared(c.MinSize[axis]), 0)
}

// styleQuery evaluates the inside of style(), which can ask about custom properties.
func (s *Styler) styleQuery(v *variables, args []css.Token) truth {
	if terms, operators := splitRange(args); len(operators) > 0 && !args[1%len(args)].IsDelim(':') {
		return s.styleRange(v, terms, operators)
	}
	if len(args) == 0 || args[0].Kind != css.Ident || args[0].Keyword() == "not" {
		return evaluate(args, func(t *css.Token) truth { return s.styleQuery(v, t.Args) })
	}
	actual, ok := s.lookup(v, args[0].Text)
	if len(args) == 1 {
		return truthOf(ok)
	}
	wanted, valid := s.substitute(v, args[2:])
	return truthOf(ok && valid && sameTokens(actual, wanted))
}

// styleRange compares numbers or lengths, each of which may be the name of a custom property.
func (s *Styler) styleRange(v *variables, terms [][]css.Token, operators []string) truth {
	result, c := yes, s.builder.Values()
	var previous float64
	for i, term := range terms {
		value, ok := s.substitute(v, term)
		if strings.HasPrefix(css.Keyword(value), "--") {
			value, ok = s.lookup(v, value[0].Text)
		}
		if !ok || len(value) != 1 {
			return no
		}
		number, isNumber := c.Fraction(&value[0])
		if !isNumber {
			number, ok = c.Px(&value[0])
			if !ok {
				return no
			}
		}
		if i > 0 {
			result = min(result, relates(previous, operators[i-1], number))
		}
		previous = number
	}
	return result
}

func sameTokens(a, b []css.Token) bool {
	return slices.EqualFunc(a, b, func(x, y css.Token) bool {
		return x.Kind == y.Kind && x.Text == y.Text && x.Num == y.Num && sameTokens(x.Args, y.Args)
	})
}
