package cascade

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// origin is where declarations come from, weakest first.
type origin uint8

const (
	fromBrowser origin = iota
	fromHints
	fromPage
	fromAnimation
)

// level is the part of precedence that !important turns round, and that
// revert-layer rolls back.
type level struct {
	origin origin
	inline bool
	depth  int16 // of the tree that the rule is in
	layer  int32
}

// match is a block that applies to an element.
type match struct {
	block *block
	level
	specificity uint32
	distance    int32 // from the root of its @scope
	order       int32
	starting    bool // it is only for the style that transitions start from
}

const unscoped = math.MaxInt32

// compareMatches orders matches from the weakest to the strongest.
func compareMatches(a, b *match, important bool) int {
	turn := 1
	if important {
		turn = -1
	}
	switch {
	case a.origin != b.origin:
		return turn * cmp.Compare(a.origin, b.origin)
	case a.depth != b.depth:
		return turn * cmp.Compare(b.depth, a.depth)
	case a.inline && !b.inline:
		return 1
	case b.inline && !a.inline:
		return -1
	case a.layer != b.layer:
		return turn * cmp.Compare(a.layer, b.layer)
	case a.specificity != b.specificity:
		return cmp.Compare(a.specificity, b.specificity)
	case a.distance != b.distance:
		return cmp.Compare(b.distance, a.distance)
	}
	return cmp.Compare(a.order, b.order)
}

// candidate is a selector that the index and the ancestors' filter could not rule out.
type candidate struct {
	entry  *entry
	block  *block
	tree   *Tree      // nil for the browser's rules
	via    *html.Node // the slot of ::slotted(), or the host of ::part()
	order  int32
	origin origin
}

// pseudo returns which pseudo-element of the current element c is for.
func (c *candidate) pseudo() selector.Pseudo {
	if c.via != nil {
		return c.entry.Inner
	}
	return c.entry.Pseudo
}

// findCandidates gathers rules from every tree that can style the current element.
func (s *Styler) findCandidates(keys []selector.Key) {
	e := &s.element
	s.candidates = s.candidates[:0]
	s.ownKeys = selector.AppendAttributeKeys(append(s.ownKeys[:0], keys...), e.Node)
	keys = s.ownKeys
	s.search(browserIndex(s.matcher.Quirks), keys, candidate{origin: fromBrowser}, selector.NoPseudo)
	s.search(e.Tree.index, keys, candidate{origin: fromPage, tree: e.Tree}, selector.NoPseudo)
	if s.guessed != nil {
		s.search(s.guessed, keys, candidate{origin: fromPage, tree: e.Tree, order: math.MinInt32}, selector.NoPseudo)
	}
	if e.Shadow != nil {
		s.search(e.Shadow.index, nil, candidate{origin: fromPage, tree: e.Shadow}, selector.NoPseudo)
	}
	for slot := e.Slot; slot != nil; slot = slot.Slot {
		s.search(slot.Tree.index, allKeys(slot.Node), candidate{origin: fromPage, tree: slot.Tree, via: slot.Node}, selector.Slotted)
	}
	if e.Tree.Root != nil {
		if _, isPart := selector.Attribute(e.Node, "part"); isPart {
			for t := e.Tree; t.Root != nil; t = t.Outer {
				host := t.Root.Parent
				s.search(t.Outer.index, allKeys(host), candidate{origin: fromPage, tree: t.Outer, via: host}, selector.Part)
			}
		}
	}
}

func allKeys(n *html.Node) []selector.Key {
	return selector.AppendAttributeKeys(selector.AppendKeys(nil, n), n)
}

// search adds the entries under some keys, and those without one, as copies of
// c. They select through the given pseudo-element, if it is ::slotted or ::part.
func (s *Styler) search(x *index, keys []selector.Key, c candidate, through selector.Pseudo) {
	if len(x.entries) == 1 {
		return
	}
	if x.keyless != 0 {
		s.searchChain(x, x.keyless, 0, &c, through)
	}
	for _, key := range keys {
		if last := x.buckets[key>>x.shift]; last != 0 {
			s.searchChain(x, last, key, &c, through)
		}
	}
	s.budget.Spend(len(keys))
}

func (s *Styler) searchChain(x *index, i int32, key selector.Key, c *candidate, through selector.Pseudo) {
	for ; i != 0 && s.budget.Spend(css.StepsPerNode); i = x.entries[i].next {
		e := &x.entries[i]
		crosses := e.Pseudo == selector.Slotted || e.Pseudo == selector.Part
		if e.Subject != key || (crosses || through != selector.NoPseudo) && e.Pseudo != through || !s.filter.Admits(&e.Outline) {
			continue
		}
		if b := e.rule.declarations(s.budget); b != emptyBlock && s.budget.Spend(css.StepsPerTest) {
			s.candidates = append(s.candidates, candidate{e, b, c.tree, c.via, c.order + i, c.origin})
		}
	}
	if len(s.candidates) > maxCandidates {
		s.budget.Fail(errTooManyRules())
	}
}

// maxCandidates is more than all rules together: only a repeated class gets there.
const maxCandidates = 1 << 20

// matchCandidates finds the matches of the element itself, or of one pseudo-element.
func (s *Styler) matchCandidates(pseudo selector.Pseudo) {
	s.matches = s.matches[:0]
	for i := range s.candidates {
		c := &s.candidates[i]
		if c.pseudo() != pseudo {
			continue
		}
		r := c.entry.rule
		list := r.selectors(s.budget)
		if int(c.entry.Index) >= len(list) || list[c.entry.Index].Pseudo != c.entry.Pseudo || list[c.entry.Index].Inner != c.entry.Inner {
			continue
		}
		sel := list[c.entry.Index]
		m := match{block: c.block, specificity: sel.Specificity, distance: unscoped, order: c.order, starting: r.group.starting}
		m.origin, m.layer, s.matcher.Shadow = c.origin, c.entry.use.layers[r.group.layer].rank, nil
		if c.tree != nil {
			m.depth, s.matcher.Shadow = c.tree.depth, c.tree.Root
		}
		var ok bool
		if sc := r.group.scope; sc == nil {
			ok = s.selects(sel, c)
		} else {
			var distance int
			distance, ok = s.inScope(sc, c.entry.use.owner, cmp.Or(c.via, s.element.Node), func() bool { return s.selects(sel, c) })
			m.distance = int32(distance)
		}
		if ok && (r.group.containers == nil || s.containersHold(r.group.containers)) {
			s.matches = append(s.matches, m)
		}
	}
}

func (s *Styler) selects(sel *selector.Selector, c *candidate) bool {
	switch n := s.element.Node; sel.Pseudo {
	case selector.Slotted:
		return s.matcher.MatchSlotted(sel, c.via, n)
	case selector.Part:
		return s.matcher.MatchPart(sel, c.via, s.partNames(c.via))
	default:
		return s.matcher.Match(sel, n)
	}
}

// partNames returns the names under which host exposes the current element.
func (s *Styler) partNames(host *html.Node) string {
	names, _ := selector.Attribute(s.element.Node, "part")
	for t := s.element.Tree; t.Root.Parent != host; t = t.Outer {
		mappings, _ := selector.Attribute(t.Root.Parent, "exportparts")
		var exported []string
		for mapping := range strings.SplitSeq(mappings, ",") {
			inner, outer, _ := strings.Cut(mapping, ":")
			inner = strings.TrimSpace(inner)
			if s.budget.Spend(len(mapping)+len(names)) && selector.HasWord(names, inner) {
				exported = append(exported, cmp.Or(outer, inner))
			}
		}
		names = strings.Join(exported, " ")
	}
	return names
}

// matchAttributes adds the element's presentational attributes and its style attribute.
func (s *Styler) matchAttributes() {
	e := &s.element
	if b := s.presentationalHints(e.Node); b != emptyBlock {
		s.matches = append(s.matches, match{block: b, level: level{origin: fromHints}})
	}
	if e.Node.Namespace == "svg" {
		if b := s.svgAnimations(e.Node); b != nil {
			s.matches = append(s.matches, match{block: b, level: level{origin: fromAnimation}})
		}
	}
	text, _ := selector.Attribute(e.Node, "style")
	if text == "" || !s.budget.Spend(len(text)/css.BytesPerStep) || s.AllowsAttribute != nil && !s.AllowsAttribute(e.Node, text) {
		return
	}
	key, sheet := text, "style attribute"
	if s.Restyled[e.Node] {
		key, sheet = text+"\x00", "style set by a script"
	}
	b := s.attributes[key]
	if b == nil {
		b = parseBlock(text, css.Declarations, s.budget)
		if b != emptyBlock {
			b.sheet = sheet
		}
		s.attributes[key] = b
	}
	if b != emptyBlock {
		s.matches = append(s.matches, match{block: b, level: level{origin: fromPage, inline: true, depth: e.Tree.depth}, order: int32(len(text))})
	}
}
