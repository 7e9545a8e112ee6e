package cascade

import (
	"slices"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/property"
)

// containerQuery is the prelude of @container, within any others.
type containerQuery struct {
	prelude []css.Token
	outer   *containerQuery
}

// containersHold asks the ancestors of the current element.
func (s *Styler) containersHold(q *containerQuery) bool {
	for ; q != nil; q = q.outer {
		if !s.budget.Spend(8*css.Count(q.prelude)*(1+len(s.ancestors)/4)) || !slices.ContainsFunc(css.Split(q.prelude), s.containerHolds) {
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
	needsSize := slices.ContainsFunc(query, func(t css.Token) bool { return t.Kind == css.Parens })
	var container *Computed
	var size area
	for _, a := range s.ancestors {
		c := a.style
		names := c.Container.Names
		named := name == "" || names != nil && s.budget.Spend(len(*names)) && slices.Contains(*names, name)
		if named && (c.Container.Sized || !needsSize) {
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

// container returns the size of the current element's query container, or of the window.
func (s *Styler) container() area {
	if len(s.ancestors) == 0 {
		return area{cssvalue.ViewportWidth, cssvalue.ViewportHeight}
	}
	return s.ancestors[len(s.ancestors)-1].container
}

// estimateSize judges the size of the element last entered. Nothing has been laid
// out yet, so it goes by the sizes declared down to it, and by rows of equal parts.
func (s *Styler) estimateSize() area {
	s.budget.Spend(8 * len(s.ancestors))
	size, parent := area{cssvalue.ViewportWidth, cssvalue.ViewportHeight}, s.initial
	for _, a := range s.ancestors {
		c := a.style
		inRow := parent.Display.IsFlex() && !parent.Flex.Column && !parent.Flex.Wraps
		if inRow && c.Flex.Grow > 0 && c.Flex.Basis == cssvalue.Percent(0) {
			_, count := s.matcher.Siblings(a.node)
			size.width /= float64(count)
		}
		size, parent = area{declaredSize(c, property.X, size.width), declaredSize(c, property.Y, size.height)}, c
	}
	return size
}

func declaredSize(c *Computed, axis int, available float64) float64 {
	size := available
	if l := c.Size[axis]; l.Kind == cssvalue.Definite {
		size = l.Of(available)
	}
	if l := c.MaxSize[axis]; l.Kind == cssvalue.Definite {
		size = min(size, l.Of(available))
	}
	return max(size, c.MinSize[axis].Of(available))
}

// styleQuery evaluates the inside of style(), which can ask about custom properties.
func (s *Styler) styleQuery(v *variables, args []css.Token) truth {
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

func sameTokens(a, b []css.Token) bool {
	return slices.EqualFunc(a, b, func(x, y css.Token) bool {
		return x.Kind == y.Kind && x.Text == y.Text && x.Num == y.Num && sameTokens(x.Args, y.Args)
	})
}
