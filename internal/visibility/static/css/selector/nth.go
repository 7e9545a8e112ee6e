package selector

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
)

func (p *parser) nth(s *Selector, name string, args []css.Token) bool {
	n := &nth{fromEnd: strings.Contains(name, "last"), ofType: strings.HasSuffix(name, "type")}
	for i := range args {
		if args[i].Keyword() == "of" && !n.ofType {
			var valid bool
			n.of, valid = p.arguments(args[i+1:])
			if !valid {
				return false
			}
			args = args[:i]
			break
		}
	}
	s.require(test{kind: isNth, nth: n}, addSpecificity(n.of.specificity(), classWeight))
	return n.parse(args)
}

// parse reads An+B: https://www.w3.org/TR/css-syntax-3/#anb-microsyntax
func (n *nth) parse(tokens []css.Token) bool {
	if len(tokens) > 1 && tokens[0].IsDelim('+') && tokens[1].Kind == css.Ident && !tokens[1].Spaced {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return false
	}
	first, rest := &tokens[0], tokens[1:]
	unit := first.Keyword()
	switch {
	case unit == "odd" || unit == "even":
		n.a, n.b = 2, len(unit)%2
		return len(rest) == 0
	case first.Kind == css.Number:
		n.b = integer(first)
		return first.Integer && len(rest) == 0
	case first.Kind == css.Dimension && first.Integer:
		n.a, unit = integer(first), first.Text
	case strings.HasPrefix(unit, "-"):
		n.a, unit = -1, unit[1:]
	default:
		n.a = 1
	}
	return n.parseOffset(unit, rest)
}

// parseOffset reads B, of which the tokenizer may have put some or all into the unit.
func (n *nth) parseOffset(unit string, rest []css.Token) bool {
	sign := 0
	switch {
	case unit == "n-":
		sign = -1
	case strings.HasPrefix(unit, "n-"):
		b, err := strconv.Atoi(unit[1:])
		n.b = b
		return err == nil && len(rest) == 0
	case unit != "n":
		return false
	case len(rest) == 0:
		return true
	case rest[0].IsDelim('+'):
		sign, rest = 1, rest[1:]
	case rest[0].IsDelim('-'):
		sign, rest = -1, rest[1:]
	}
	if len(rest) != 1 || rest[0].Kind != css.Number || !rest[0].Integer || rest[0].Signed != (sign == 0) {
		return false
	}
	n.b = integer(&rest[0])
	if sign < 0 {
		n.b = -n.b
	}
	return true
}

func integer(t *css.Token) int { return int(max(-1<<30, min(t.Num, 1<<30))) }

// counter is a way of numbering siblings.
type counter struct {
	fromEnd, ofType bool
	of              *nth
}

func (m *Matcher) isNth(t *nth, n *html.Node) bool {
	if t.of != nil && !m.MatchAny(t.of, n) {
		return false
	}
	offset := m.position(t, n) - t.b
	if t.a == 0 {
		return offset == 0
	}
	return offset%t.a == 0 && offset/t.a >= 0
}

// position numbers n among its siblings. A long row of them is numbered only once.
func (m *Matcher) position(t *nth, n *html.Node) int {
	const shortRow = 16
	away, back := m.previous, m.next
	if t.fromEnd {
		away, back = back, away
	}
	kind := counter{fromEnd: t.fromEnd, ofType: t.ofType}
	if t.of != nil {
		kind.of = t
	}
	if position, known := m.positions[question[counter]{kind, n, m.Scope}]; known {
		return position
	}
	position, distance, first := 1, 0, n
	for sibling := away(n); sibling != nil; sibling = away(sibling) {
		if (!t.ofType || sibling.Data == n.Data) && (t.of == nil || m.MatchAny(t.of, sibling)) {
			position++
		}
		distance, first = distance+1, sibling
	}
	if distance > shortRow {
		counts := map[string]int{}
		for sibling := first; sibling != nil && m.Budget.Spend(stepsPerAnswer); sibling = back(sibling) {
			group := ""
			if t.ofType {
				group = sibling.Data
			}
			if t.of == nil || m.MatchAny(t.of, sibling) {
				counts[group]++
				remember(&m.positions, question[counter]{kind, sibling, m.Scope}, counts[group])
			}
		}
	}
	return position
}
