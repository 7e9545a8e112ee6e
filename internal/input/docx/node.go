package docx

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// node is an XML element. Names have the usual prefix of their namespace,
// whichever the file chose. The methods take a nil node for an empty one.
type node struct {
	name       string
	text       string
	attributes []attribute
	children   []*node
}

type attribute struct{ name, value string }

func (n *node) attribute(name string) string {
	if n != nil {
		for _, a := range n.attributes {
			if a.name == name {
				return a.value
			}
		}
	}
	return ""
}

// value returns the attribute that most elements have.
func (n *node) value() string { return n.attribute("w:val") }

// isOn reports whether a switch is present, and not set to false.
func (n *node) isOn() bool {
	return n != nil && !isFalse(n.value())
}

func isFalse(value string) bool { return value == "0" || value == "false" || value == "off" }
func isTrue(value string) bool  { return value == "1" || value == "true" || value == "on" }

// number returns an attribute's number, or otherwise.
func (n *node) number(name string, otherwise float64) float64 {
	value, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(n.attribute(name)), "%"), 64)
	if err != nil || math.IsNaN(value) {
		return otherwise
	}
	return value
}

// twips returns a length that is given in twentieths of a point, in points.
func (n *node) twips(name string) float64 { return points(n.attribute(name), 1.0/20) }

var pointsPerUnit = map[string]float64{"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "pi": 12, "px": 0.75}

// points converts a length, which is in bareUnit points unless it names a unit. A bad one is 0.
func points(length string, bareUnit float64) float64 {
	length = strings.TrimSpace(length)
	digits := strings.TrimRight(length, "ptincmx")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(value) {
		return 0
	}
	if digits == length {
		return value * bareUnit
	}
	return value * pointsPerUnit[length[len(digits):]]
}

// child follows a path of names. Of several children with one name, the last counts.
func (n *node) child(path ...string) *node {
	for _, name := range path {
		var found *node
		for c := range n.all(name) {
			found = c
		}
		n = found
	}
	return n
}

// each returns the children.
func (n *node) each() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.visit(yield) }
}

func (n *node) visit(yield func(*node) bool) bool {
	if n == nil {
		return true
	}
	for _, c := range n.children {
		if c.name == chosenAlternative && !c.visit(yield) || c.name != chosenAlternative && !yield(c) {
			return false
		}
	}
	return true
}

// all returns the children of a name.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		n.visit(func(c *node) bool { return c.name != name || yield(c) })
	}
}

// descendants returns the outermost elements of a name below n.
func (n *node) descendants(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		var search func(*node) bool
		search = func(c *node) bool {
			if c.name == name {
				return yield(c)
			}
			return c.visit(search)
		}
		n.visit(search)
	}
}
