package selector

import (
	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
)

// Matcher matches selectors against one document. It is not safe for concurrent use.
type Matcher struct {
	Budget *css.Budget
	// Quirks makes classes and ids match without case.
	Quirks bool
	// Language is that of elements for which no attribute gives one.
	Language string
	// Shadow is the shadow root whose rules are being matched, or nil.
	Shadow *html.Node
	// Scope is what :scope stands for. Nil is the root element.
	Scope *html.Node

	anchor *html.Node // of the :has() being matched

	// Answers that would otherwise take quadratic time.
	relatives  map[question[*test]]bool
	positions  map[question[counter]]int
	siblings   map[*compound]siblingSearch
	shadows    map[*html.Node]*html.Node
	defaults   map[*html.Node]*html.Node
	mismatches map[*html.Node]bool // of fields with their patterns
	radios     map[radioGroup]*html.Node
	forms      map[string]*html.Node // by id
	focus      *html.Node
	surveyed   bool // radios and focus are known
}

// question is something asked about a node, within a scope.
type question[T comparable] struct {
	about       T
	node, scope *html.Node
}

// outcome tells how far a failure reaches, which keeps matching from
// backtracking: if no ancestor of a node fits, none of its parent's will.
type outcome uint8

const (
	matched outcome = iota
	failedHere
	failedSiblings
	failedAncestors
)

// Match reports whether s selects n, or a pseudo-element of n.
func (m *Matcher) Match(s *Selector, n *html.Node) bool { return m.from(s.subject, n) == matched }

// MatchAny reports whether a selector of the list selects n itself.
func (m *Matcher) MatchAny(list List, n *html.Node) bool {
	for _, s := range list {
		if s.Pseudo == NoPseudo && m.Match(s, n) {
			return true
		}
	}
	return false
}

// MatchSlotted reports whether s, a ::slotted() selector, selects n in slot.
func (m *Matcher) MatchSlotted(s *Selector, slot, n *html.Node) bool {
	return m.passes(s.slotted, n) && m.Match(s, slot)
}

// MatchPart reports whether s, a ::part() selector, selects an element that
// host exposes under the given names.
func (m *Matcher) MatchPart(s *Selector, host *html.Node, names string) bool {
	for _, part := range s.parts {
		if !m.Budget.Spend(css.StepsPerNode+len(names)/css.BytesPerStep) || !HasWord(names, part) {
			return false
		}
	}
	return m.Match(s, host)
}

func (m *Matcher) from(c *compound, n *html.Node) outcome {
	if !m.passes(c, n) {
		return failedHere
	}
	if c.left == nil {
		return matched
	}
	switch c.combinator {
	case '>':
		parent := m.Parent(n)
		if parent == nil {
			return failedAncestors
		}
		if result := m.from(c.left, parent); result == matched || result == failedAncestors {
			return result
		}
		return failedSiblings
	case '+':
		if sibling := m.previous(n); sibling != nil && !m.isShadowHost(n) {
			return m.from(c.left, sibling)
		}
		return failedSiblings
	case '~':
		return m.fromEarlierSibling(c.left, n)
	}
	for n = m.Parent(n); n != nil; n = m.Parent(n) {
		if result := m.from(c.left, n); result == matched || result == failedAncestors {
			return result
		}
	}
	return failedAncestors
}

// siblingSearch is the last search for a compound among earlier siblings. The
// next one can stop where that one began.
type siblingSearch struct {
	start, scope, anchor *html.Node
	result               outcome
}

func (m *Matcher) fromEarlierSibling(c *compound, n *html.Node) outcome {
	if m.isShadowHost(n) {
		return failedSiblings
	}
	last, result := m.siblings[c], failedHere
	for sibling := n; result == failedHere; {
		if sibling == last.start && m.Scope == last.scope && m.anchor == last.anchor {
			result = last.result
		} else if sibling = m.previous(sibling); sibling == nil {
			result = failedSiblings
		} else {
			result = m.from(c, sibling)
		}
	}
	remember(&m.siblings, c, siblingSearch{n, m.Scope, m.anchor, result})
	return result
}

// maxAnswers bounds the memory of each cache. A full one starts again.
const maxAnswers = 1 << 19

func remember[K comparable, V any](cache *map[K]V, key K, value V) {
	if *cache == nil || len(*cache) >= maxAnswers {
		*cache = map[K]V{}
	}
	(*cache)[key] = value
}

func (m *Matcher) passes(c *compound, n *html.Node) bool {
	if !m.Budget.Spend(css.StepsPerBox + len(c.tests)) {
		return false
	}
	if m.isShadowHost(n) {
		return m.passesAsHost(c, n)
	}
	for i := range c.tests {
		if !m.test(&c.tests[i], n) {
			return false
		}
	}
	return true
}

// passesAsHost tests the host from inside its shadow tree, where it has no features.
func (m *Matcher) passesAsHost(c *compound, host *html.Node) bool {
	for i := range c.tests {
		switch t := &c.tests[i]; t.kind {
		case isHost, inHostContext:
			if !m.hostMatches(t, host) {
				return false
			}
		case isAny, isScope, hasRelative, isAnchor:
			if !m.test(t, host) {
				return false
			}
		default:
			return false
		}
	}
	return len(c.tests) > 0
}

func (m *Matcher) hostMatches(t *test, host *html.Node) bool {
	shadow := m.Shadow
	m.Shadow = nil
	defer func() { m.Shadow = shadow }()
	for n := host; n != nil && n.Type == html.ElementNode; n = n.Parent {
		if t.list == nil || m.MatchAny(t.list, n) {
			return true
		}
		if t.kind == isHost {
			break
		}
	}
	return false
}
