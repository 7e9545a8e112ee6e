package cascade

import (
	"slices"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// scope is an @scope rule. Without roots, its root is the parent of its sheet's element.
type scope struct {
	roots, limits selector.List
	outer         *scope
}

// scope reads "(roots) to (limits)", and returns nil if that is invalid.
func (p *sheetParser) scope(prelude string, g *group) *scope {
	s, tokens := &scope{outer: g.scope}, p.budget.Tokenize(prelude)
	if len(tokens) > 0 && tokens[0].Kind == css.Parens {
		s.roots = g.parseSelectors(tokens[0].Args, p.budget)
		if s.roots == nil {
			return nil
		}
		tokens = tokens[1:]
	}
	p.usesOwner = p.usesOwner || s.roots == nil
	if len(tokens) == 2 && tokens[0].Keyword() == "to" && tokens[1].Kind == css.Parens {
		inside := group{scope: s, namespaces: g.namespaces}
		s.limits = inside.parseSelectors(tokens[1].Args, p.budget)
	}
	isPseudo := func(sel *selector.Selector) bool { return sel.Pseudo != selector.NoPseudo }
	if len(tokens) > 0 && s.limits == nil || slices.ContainsFunc(s.roots, isPseudo) || slices.ContainsFunc(s.limits, isPseudo) {
		return nil
	}
	return s
}

// inScope looks for the nearest root of sc that has n in scope, and with which
// as :scope the test passes. It returns how many levels above n that root is.
func (s *Styler) inScope(sc *scope, owner, n *html.Node, test func() bool) (distance int, ok bool) {
	m := &s.matcher
	defer func(outer *html.Node) { m.Scope = outer }(m.Scope)
	for root := n; root != nil && s.budget.Spend(css.StepsPerNode); root, distance = m.Parent(root), distance+1 {
		isRoot := func() bool {
			if sc.roots == nil {
				return owner != nil && root == m.Parent(owner)
			}
			return m.MatchAny(sc.roots, root)
		}
		if sc.outer != nil {
			_, ok = s.inScope(sc.outer, owner, n, isRoot)
		} else {
			m.Scope = nil
			ok = isRoot()
		}
		m.Scope = root
		if ok && test() && !s.isPastLimit(sc, root, n) {
			return distance, true
		}
	}
	return 0, false
}

func (s *Styler) isPastLimit(sc *scope, root, n *html.Node) bool {
	for ; sc.limits != nil && n != nil; n = s.matcher.Parent(n) {
		if s.matcher.MatchAny(sc.limits, n) {
			return true
		}
		if n == root {
			break
		}
	}
	return false
}
