package cascade

import (
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
)

// Computed is a style, and where it came from. Elements that match the same
// rules and inherit the same values share one.
type Computed struct {
	property.Style
	// Shown is Display, or for display: none, what the element has by default.
	Shown property.Display

	variables *variables
	matches   []match // from the weakest to the strongest
	// lineage is equal for styles whose children inherit the same.
	lineage, parentLineage uint32
	animation              *block
	container              area // what its container units are relative to
}

// About the bytes that a style, and each of its matches, takes.
const (
	stepsPerStyle = 1200
	stepsPerMatch = 32
)

// style returns the style that the current matches give. That of @starting-style lasts
// if it fades in too slowly to wait for, and in Chromium if it is not displayed.
func (s *Styler) style(parent *Computed) *Computed {
	const faint = 0.05
	isStarting := func(m match) bool { return m.starting }
	if slices.ContainsFunc(s.matches, isStarting) {
		if c := s.sharedStyle(parent); c.Display == property.None || c.Opacity < faint && c.Transition.Lingers() {
			return c
		}
		s.matches = slices.DeleteFunc(s.matches, isStarting)
	}
	return s.sharedStyle(parent)
}

// sharedStyle computes the style of all the current matches, unless an earlier element has it.
func (s *Styler) sharedStyle(parent *Computed) *Computed {
	if len(s.matches) > 1 {
		slices.SortFunc(s.matches, func(a, b match) int { return compareMatches(&a, &b, false) })
	}
	s.budget.Spend(css.StepsPerItem * len(s.matches))
	container := s.container()
	hash, shareable := uint64(parent.lineage)^math.Float64bits(container.width), true
	for i := range s.matches {
		b := s.matches[i].block
		hash = (hash+1)*0x9e3779b97f4a7c15 ^ b.hash
		shareable = shareable && !b.readsElement
	}
	if c := s.shared[hash]; c != nil && c.parentLineage == parent.lineage && c.container == container && slices.Equal(c.matches, s.matches) {
		return c
	}
	if !s.budget.Spend(stepsPerStyle + stepsPerMatch*len(s.matches)) {
		return s.initial
	}
	c := s.styles.Next()
	c.matches, c.parentLineage, c.lineage = slices.Clone(s.matches), parent.lineage, parent.lineage
	c.container, s.builder.Values().Container = container, [2]float64{container.width, container.height}
	s.compute(c, parent, c.matches)
	c.animation = s.animate(c)
	if c.animation != nil {
		s.compute(c, parent, append(s.matches, match{block: c.animation, level: level{origin: fromAnimation}}))
	}
	c.Shown = c.Display
	if c.Display == property.None {
		c.Shown = s.defaultDisplay(c.matches)
	}
	if c.Inherited != parent.Inherited || c.variables != parent.variables {
		s.lineages++
		c.lineage = s.lineages
	}
	if shareable && !s.builder.DependsOnParentBox() {
		s.shared[hash] = c
	}
	return c
}

func (s *Styler) compute(c, parent *Computed, matches []match) {
	c.variables = s.declareVariables(parent.variables, matches)
	important := importantMatches(matches)
	s.builder.Begin(&parent.Style)
	for i, longhands := range property.Passes() {
		s.sizesFont = i == 0
		p := pass{Styler: s, variables: c.variables, open: longhands}
		p.run(important, true)
		p.run(matches, false)
		s.builder.EndPass()
	}
	s.builder.Finish(&c.Style)
	if c.variables != parent.variables {
		c.variables.fontSize = &c.FontSize
	}
	s.budget.Spend(c.Footprint())
}

func (s *Styler) defaultDisplay(matches []match) property.Display {
	for _, m := range slices.Backward(matches) {
		if m.origin != fromBrowser {
			continue
		}
		if d := &m.block.declarations[0]; d.name == "display" && css.Keyword(d.value) != "none" {
			return s.builder.Display(d.value)
		}
	}
	return property.Inline
}

func importantMatches(matches []match) (important []match) {
	for _, m := range matches {
		if m.block.hasImportant {
			important = append(important, m)
		}
	}
	slices.SortFunc(important, func(a, b match) int { return compareMatches(&a, &b, true) })
	return important
}

// pass gives each of some longhands its strongest valid declaration.
type pass struct {
	*Styler
	variables *variables
	open      property.Set // not yet decided
	reverted  property.Set // left to the browser's own rules
	// rolledBack is left to the layers below rolledFrom.
	rolledBack property.Set
	rolledFrom match
	// skipped is left to other rules than skippedIn.
	skipped   property.Set
	skippedIn *block
}

func (p *pass) run(matches []match, important bool) {
	for i := len(matches) - 1; i >= 0; i-- {
		m := &matches[i]
		declarations := m.block.declarations
		if !p.budget.Spend(len(declarations)) {
			return
		}
		for j := len(declarations) - 1; j >= 0; j-- {
			d := &declarations[j]
			physical := p.builder.Physical(d.property)
			if wanted := physical.Longhands.Intersect(p.open); d.important == important && !wanted.IsEmpty() {
				p.apply(m, d, physical, wanted)
			}
		}
	}
}

func (p *pass) apply(m *match, d *declaration, physical *property.Property, wanted property.Set) {
	if m.origin != fromBrowser {
		wanted = wanted.Without(p.reverted)
	}
	if !p.rolledBack.IsEmpty() && (m.level == p.rolledFrom.level || compareMatches(m, &p.rolledFrom, false) > 0) {
		wanted = wanted.Without(p.rolledBack)
	}
	if m.block == p.skippedIn {
		wanted = wanted.Without(p.skipped)
	}
	value := d.value
	if d.substitutes {
		value, _ = p.substitute(p.variables, value) // nothing is valid for no property
	}
	if wanted.IsEmpty() || !p.budget.Spend(stepsToApply(value)) {
		return
	}
	p.builder.Values().Sheet = m.block.sheet
	switch keyword := css.Keyword(value); {
	case keyword == "revert-rule":
		p.skipped, p.skippedIn = wanted, m.block
		return
	case keyword == "inherit":
		p.builder.Inherit(wanted)
	case keyword == "initial":
		p.builder.Reset(wanted)
	case keyword == "revert":
		p.reverted = p.reverted.Union(wanted)
		return
	case keyword == "revert-layer":
		p.rolledBack, p.rolledFrom = p.rolledBack.Union(wanted), *m
		return
	case keyword == "unset": // which is how a style begins
	case !p.builder.Apply(physical, value, wanted, m.block.attribute) && !d.substitutes:
		// An invalid declaration does not count, unless var() made it so: then it unsets.
		return
	}
	p.open = p.open.Without(wanted)
}

// stepsToApply prices a long value by the memory that each style keeps of it.
func stepsToApply(value []css.Token) int {
	const short = 100
	count := css.Count(value)
	return stepsPerDeclaration + 8*count + 64*max(0, count-short)
}

func isWideKeyword(keyword string) bool {
	return keyword == "inherit" || keyword == "initial" || keyword == "unset" || keyword == "revert" ||
		keyword == "revert-layer" || keyword == "revert-rule"
}

// Source is a declaration, written out for a person.
type Source struct {
	// Rule is such as ".note { display: none }".
	Rule  string
	Sheet string
}

// Blame returns the strongest declaration of c that sets one of the longhands, if there is one.
func (s *Styler) Blame(c *Computed, longhands property.Set) Source {
	matches := c.matches
	if c.animation != nil {
		matches = append(slices.Clip(matches), match{block: c.animation})
	}
	for i, list := range [...][]match{importantMatches(matches), matches} {
		for _, m := range slices.Backward(list) {
			s.budget.Spend(len(m.block.declarations))
			for j := len(m.block.declarations) - 1; j >= 0; j-- {
				d := &m.block.declarations[j]
				if d.important == (i == 0) && d.property.Longhands.Overlaps(longhands) && s.counts(d, m.block) {
					return Source{s.explain(d, m.block), m.block.sheet}
				}
			}
		}
	}
	return Source{}
}

// counts reports whether d gives a value of its own.
func (s *Styler) counts(d *declaration, b *block) bool {
	if _, known := s.explanations[d]; known || d.substitutes {
		return true
	}
	s.budget.Spend(stepsPerDeclaration + css.StepsPerItem*css.Count(d.value))
	s.builder.Begin(&s.initial.Style)
	return css.Keyword(d.value) == "initial" || s.builder.Apply(d.property, d.value, property.Set{}, b.attribute)
}

func (s *Styler) explain(d *declaration, b *block) string {
	text, known := s.explanations[d]
	if !known {
		text = d.name + ": " + excerpt(d.text)
		if b.selector != "" {
			text = excerpt(b.selector) + " { " + text + " }"
		}
		if s.explanations == nil {
			s.explanations = map[*declaration]string{}
		}
		s.explanations[d] = text
	}
	return text
}

// excerpt puts source text on one short line.
func excerpt(text string) string {
	const longest = 160
	text = strings.TrimSpace(text)
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}
