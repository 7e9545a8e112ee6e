package selector

import (
	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
)

func (m *Matcher) has(t *test, n *html.Node) bool {
	key := question[*test]{t, n, m.Scope}
	if answer, known := m.relatives[key]; known {
		return answer
	}
	outer, answer := m.anchor, false
	m.anchor = n
	for _, s := range t.list {
		answer = m.findRelative(s, n)
		if answer {
			break
		}
	}
	m.anchor = outer
	m.Budget.Spend(stepsPerAnswer)
	remember(&m.relatives, key, answer)
	return answer
}

// findRelative tries s on the elements that its combinators can reach from anchor.
func (m *Matcher) findRelative(s *Selector, anchor *html.Node) bool {
	const unbounded = 1 << 30
	depth, distance := 0, 0 // how far down, and how far along the anchor's siblings
	for c := s.subject; c.left != nil; c = c.left {
		switch c.combinator {
		case '>':
			depth, distance = min(depth+1, unbounded), 0
		case ' ':
			depth, distance = unbounded, 0
		case '+':
			distance = min(distance+1, unbounded)
		case '~':
			distance = unbounded
		}
	}
	if distance == 0 {
		if m.isShadowHost(anchor) {
			anchor = m.Shadow
		}
		return m.findBelow(s, anchor, depth)
	}
	for n := m.next(anchor); n != nil && distance > 0; n, distance = m.next(n), distance-1 {
		if m.Match(s, n) || m.findBelow(s, n, depth) {
			return true
		}
	}
	return false
}

func (m *Matcher) findBelow(s *Selector, parent *html.Node, depth int) bool {
	if depth == 0 || isTemplate(parent) && parent != m.Shadow {
		return false
	}
	for n := parent.FirstChild; n != nil && m.Budget.Spend(css.StepsPerNode); n = n.NextSibling {
		if m.isElement(n) && (m.Match(s, n) || m.findBelow(s, n, depth-1)) {
			return true
		}
	}
	return false
}
