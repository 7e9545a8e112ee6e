package selector

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css"
)

// What follows is https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constraints
// for a form that nobody has touched.

const rangedTypes = "number date month week time datetime-local"

func (m *Matcher) value(n *html.Node) string {
	if is(n, atom.Textarea, atom.Option) && n.FirstChild != nil && !m.flag(n, "value") {
		return n.FirstChild.Data
	}
	if is(n, atom.Select) {
		if option := m.chosenOption(n); option != nil {
			return m.value(option)
		}
	}
	value, _ := m.attribute(n, "value")
	if _, err := strconv.ParseFloat(value, 64); err != nil && m.inputType(n) == "number" {
		return ""
	}
	return value
}

func (m *Matcher) number(n *html.Node, name string) (float64, bool) {
	text, _ := m.attribute(n, name)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return float64(day.Unix()) / (24 * time.Hour).Seconds(), true
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil
}

func isValidated(m *Matcher, n *html.Node) bool {
	return (isField(n) || m.submits(n)) && !isDisabled(m, n) && !m.flag(n, "readonly") && !oneOf(m.inputType(n), "hidden reset button")
}

func isOutOfRange(m *Matcher, n *html.Node) bool {
	kind, value := m.inputType(n), m.value(n)
	passes := func(name string, side int) bool {
		if kind != "number" { // dates and times sort as text
			bound, ok := m.attribute(n, name)
			return ok && cmp.Compare(value, bound) == side
		}
		bound, ok := m.number(n, name)
		own, _ := m.number(n, "value")
		return ok && cmp.Compare(own, bound) == side
	}
	return oneOf(kind, rangedTypes) && value != "" && isValidated(m, n) && (passes("min", -1) || passes("max", 1))
}

func isInvalid(m *Matcher, n *html.Node) bool {
	if is(n, atom.Form, atom.Fieldset) {
		for d := range n.Descendants() {
			if !m.Budget.Spend(css.StepsPerNode) || isField(d) && isInvalid(m, d) {
				return true
			}
		}
	}
	if !isField(n) || !isValidated(m, n) {
		return false
	}
	switch kind, value := m.inputType(n), m.value(n); {
	case kind == "checkbox" || kind == "radio":
		return m.flag(n, "required") && !m.Checked(n) && (kind == "checkbox" || isIndeterminate(m, n))
	case value == "":
		return m.flag(n, "required") && !oneOf(kind, "range color submit image")
	case kind == "email" && !areAddresses(value, m.flag(n, "multiple")), kind == "url" && !strings.Contains(value, ":"):
		return true
	case oneOf(kind, rangedTypes):
		return isOutOfRange(m, n) || m.isOffStep(n)
	default:
		return is(n, atom.Input) && !oneOf(kind, "range color") && m.missesPattern(n, value)
	}
}

func areAddresses(text string, many bool) bool {
	for address := range strings.SplitSeq(text, ",") {
		if name, host, _ := strings.Cut(strings.TrimSpace(address), "@"); name == "" || host == "" || strings.ContainsAny(name+host, " @") {
			return false
		}
	}
	return many || !strings.Contains(text, ",")
}

// isOffStep reports whether a number or a date is between its steps. Without a minimum, they start at the value.
func (m *Matcher) isOffStep(n *html.Node) bool {
	base, hasBase := m.number(n, "min")
	value, _ := m.number(n, "value")
	step, hasStep := m.number(n, "step")
	if !hasStep && !m.flag(n, "step") {
		step = 1
	}
	return hasBase && step > 0 && math.Abs(math.Remainder(value-base, step)) > 1e-9
}

// missesPattern takes a pattern that Go cannot read, or a long one, as met.
func (m *Matcher) missesPattern(n *html.Node, value string) bool {
	const longest, stepsPerByte = 256, 20_000 // a repeat can make a thousand states of a few bytes
	pattern, ok := m.attribute(n, "pattern")
	if !ok || len(pattern) > longest || len(value) > longest || breaksClassRules(pattern) {
		return false
	}
	misses, known := m.mismatches[n]
	if !known && m.Budget.Spend(stepsPerByte*len(pattern)) {
		compiled, err := regexp.Compile("^(?:" + pattern + ")$")
		misses = err == nil && !compiled.MatchString(value)
		remember(&m.mismatches, n, misses)
	}
	return misses
}

// breaksClassRules reports whether a character class holds, unescaped, what the v flag of JavaScript forbids.
func breaksClassRules(pattern string) bool {
	for i, depth := 0, 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			depth++
		case c == ']':
			depth--
		case depth > 0 && (strings.IndexByte("()/|", c) >= 0 || c == '-' && (pattern[i-1] == '[' || strings.HasPrefix(pattern[i+1:], "]"))):
			return true
		}
	}
	return false
}
