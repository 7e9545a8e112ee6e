package paint

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
)

// filterErases reports whether an SVG <filter> leaves no trace of b's letters. It
// follows them from primitive to primitive, and where in doubt they survive.
func (a *analysis) filterErases(id string, b *layout.Box) bool {
	box := a.resource(id, "filter")
	if box == nil {
		return false
	}
	filter := box.Node.Source
	if hasNoArea(filter) {
		return true
	}
	// carries tells which results hold the letters. The last one has no name.
	carries, empty := map[string]bool{"": true, "SourceGraphic": true, "SourceAlpha": true}, true
	for n := range filter.ChildNodes() {
		if !a.spendOn(n) || n.Type != html.ElementNode || !strings.HasPrefix(n.Data, "fe") {
			continue
		}
		result, _ := selector.Attribute(n, "result")
		survives := a.passesLetters(n, carries, b.Style.FontPx())
		carries[""], carries[result], empty = survives, survives, false
	}
	return !carries[""] || empty && b.Kind == layout.Graphic
}

func (a *analysis) passesLetters(n *html.Node, carries map[string]bool, size float64) bool {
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
	case "feOffset":
		return input(n, "in") && max(math.Abs(number(n, "dx")), math.Abs(number(n, "dy"))) < cssvalue.ViewportWidth
	case "feMorphology": // letters are worn away, or run together
		return input(n, "in") && number(n, "radius") < size/8 || input(n, "in") && !isErosion(n) && number(n, "radius") < size/2
	case "feComposite":
		operator, _ := selector.Attribute(n, "operator")
		if operator == "arithmetic" {
			weighs := func(k, from string) bool { return (number(n, k) != 0 || number(n, "k1") != 0) && input(n, from) }
			return weighs("k2", "in") || weighs("k3", "in2")
		}
		return input(n, "in") || input(n, "in2")
	case "feBlend":
		return input(n, "in") || input(n, "in2")
	case "feGaussianBlur":
		return input(n, "in") && number(n, "stdDeviation") <= visibility.MaxBlur*size
	case "feColorMatrix":
		return input(n, "in") && !zeroesAlpha(n)
	case "feMerge", "feComponentTransfer":
		survives := n.Data != "feMerge" && input(n, "in")
		for part := range n.ChildNodes() {
			flattens := part.Data == "feFuncA" && isConstant(part)
			survives = a.spendOn(part) && (survives && !flattens || part.Data == "feMergeNode" && input(part, "in"))
		}
		return survives
	}
	return input(n, "in")
}

func isErosion(morphology *html.Node) bool {
	operator, _ := selector.Attribute(morphology, "operator")
	return operator != "dilate"
}

// isConstant reports whether a transfer function gives about the same for all values.
func isConstant(function *html.Node) bool {
	switch kind, _ := selector.Attribute(function, "type"); kind {
	case "linear":
		return selector.HasAttribute(function, "slope") && math.Abs(number(function, "slope")) < visibility.MinContrast
	case "gamma":
		return selector.HasAttribute(function, "amplitude") && math.Abs(number(function, "amplitude")) < visibility.MinContrast
	case "table", "discrete":
		table := numbers(function, "tableValues")
		return len(table) > 0 && slices.Max(table)-slices.Min(table) < visibility.MinContrast
	}
	return false
}

func numbers(n *html.Node, name string) (list []float64) {
	text, _ := selector.Attribute(n, name)
	for value := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		v, _ := strconv.ParseFloat(value, 64)
		list = append(list, v)
	}
	return list
}

// zeroesAlpha reports whether the last row of a colour matrix makes all transparent.
func zeroesAlpha(matrix *html.Node) bool {
	values, most := numbers(matrix, "values"), 0.0
	if len(values) != 20 {
		return false
	}
	for _, v := range values[15:] {
		most += max(0, v)
	}
	return most < visibility.MinContrast
}

// halos returns the colours in which an SVG filter may draw the shape of letters anew, as outlines and shadows do.
func (a *analysis) halos(id string) (colors []cssvalue.Color) {
	usesShape := false
	for _, part := range a.partsOf(a.resource(id, "filter")) {
		n := part.Node.Source
		usesShape = usesShape || n.Data == "feDropShadow" || n.Data == "feComposite" ||
			slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Val == "SourceAlpha" })
		if n.Data == "feFlood" || n.Data == "feDropShadow" {
			colors = append(colors, part.Style.Flood.Resolve(part.Style.Color).Faded(part.Style.FloodOpacity))
		}
	}
	if !usesShape {
		return nil
	} else if colors == nil {
		return []cssvalue.Color{cssvalue.Gray(0)}
	}
	return colors
}

// recolored returns what an SVG filter that is only colour matrices makes of a colour.
func (a *analysis) recolored(id string, c cssvalue.Color) cssvalue.Color {
	filter := a.resource(id, "filter")
	if filter == nil {
		return c
	}
	v := [5]float64{float64(c.R), float64(c.G), float64(c.B), float64(c.A), 1}
	for _, part := range a.partsOf(filter) {
		matrix := numbers(part.Node.Source, "values")
		if !a.spendOn(part.Node.Source) || part.Node.Source.Data != "feColorMatrix" || len(matrix) != 20 {
			return c
		}
		before := v
		for row := range 4 {
			sum := 0.0
			for column, weight := range matrix[5*row:][:5] {
				sum += weight * before[column]
			}
			v[row] = max(0, min(sum, 1))
		}
	}
	return cssvalue.Color{R: float32(v[0]), G: float32(v[1]), B: float32(v[2]), A: float32(v[3])}
}

// spendOn pays for reading an element's attributes.
func (a *analysis) spendOn(n *html.Node) bool {
	steps := 32
	for _, a := range n.Attr {
		steps += 8 + 4*len(a.Val)
	}
	return a.Budget.Spend(steps)
}
