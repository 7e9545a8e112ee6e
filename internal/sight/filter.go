package sight

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/selector"
)

// filterErases reports whether an SVG <filter> leaves no trace of b's letters. It
// follows them from primitive to primitive, and where in doubt they survive.
func (j *judge) filterErases(id string, b *layout.Box) bool {
	filter := j.SVGElement(id)
	if filter == nil || filter.Data != "filter" {
		return false
	}
	if number(filter, "width") == 0 && hasAttribute(filter, "width") || number(filter, "height") == 0 && hasAttribute(filter, "height") {
		return true
	}
	// carries tells which results hold the letters. The last one has no name.
	carries, empty := map[string]bool{"": true, "SourceGraphic": true, "SourceAlpha": true}, true
	for n := range filter.ChildNodes() {
		if !j.spendOn(n) || n.Type != html.ElementNode || !strings.HasPrefix(n.Data, "fe") {
			continue
		}
		result, _ := selector.Attribute(n, "result")
		survives := j.passesLetters(n, carries, b.Style.FontPx())
		carries[""], carries[result], empty = survives, survives, false
	}
	return !carries[""] || empty && b.Kind == layout.Graphic
}

func (j *judge) passesLetters(n *html.Node, carries map[string]bool, size float64) bool {
	input := func(n *html.Node, attribute string) bool {
		name, _ := selector.Attribute(n, attribute)
		if has, known := carries[name]; known {
			return has
		}
		return carries[""]
	}
	switch n.Data {
	case "feFlood", "feImage", "feTurbulence":
		return false
	case "feBlend", "feComposite":
		return input(n, "in") || input(n, "in2")
	case "feGaussianBlur":
		return input(n, "in") && number(n, "stdDeviation") <= blurriest*size
	case "feColorMatrix":
		return input(n, "in") && !zeroesAlpha(n)
	case "feMerge", "feComponentTransfer":
		survives := n.Data != "feMerge" && input(n, "in")
		for part := range n.ChildNodes() {
			kind, _ := selector.Attribute(part, "type")
			flattens := part.Data == "feFuncA" && kind == "linear" && hasAttribute(part, "slope") && number(part, "slope") == 0
			survives = j.spendOn(part) && (survives && !flattens || part.Data == "feMergeNode" && input(part, "in"))
		}
		return survives
	}
	return input(n, "in")
}

// zeroesAlpha reports whether the last row of a colour matrix makes all transparent.
func zeroesAlpha(matrix *html.Node) bool {
	text, _ := selector.Attribute(matrix, "values")
	values := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(values) != 20 {
		return false
	}
	most := 0.0
	for _, value := range values[15:] {
		v, _ := strconv.ParseFloat(value, 64)
		most += max(0, v)
	}
	return most < faintest
}

// spendOn pays for reading an element's attributes.
func (j *judge) spendOn(n *html.Node) bool {
	steps := 32
	for _, a := range n.Attr {
		steps += 8 + 4*len(a.Val)
	}
	return j.Budget.Spend(steps)
}

func hasAttribute(n *html.Node, name string) bool {
	_, ok := selector.Attribute(n, name)
	return ok
}
