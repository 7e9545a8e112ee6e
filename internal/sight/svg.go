package sight

import (
	"cmp"

	"golang.org/x/net/html"

	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/property"
	"example.com/plainview/internal/selector"
)

func isSVGText(text *layout.Box) bool {
	return text.Parent.Kind == layout.Graphic && text.Parent.Node.Source.Data != "foreignObject"
}

// svgInks returns the colours that the inside and the outline of SVG letters may have.
func (j *judge) svgInks(s *property.Inherited) (inks []cssvalue.Color) {
	add := func(p property.Paint, opacity float32) {
		colors := []cssvalue.Color{p.Resolve(s.Color)}
		if p.Server != "" {
			if server := j.SVGElement(p.Server); server != nil {
				colors = j.stops(server)
			}
		}
		for _, c := range colors {
			inks = append(inks, c.Faded(opacity))
		}
	}
	add(s.Fill, s.FillOpacity)
	add(s.Stroke, s.StrokeOpacity*float32(min(s.StrokeWidth, 1)))
	return inks
}

// stops returns the colours of a gradient whose stops have them as plain
// attributes. Any other paint may be anything from black to white.
func (j *judge) stops(server *html.Node) (colors []cssvalue.Color) {
	anything := []cssvalue.Color{cssvalue.Gray(0), cssvalue.Gray(1)}
	var values cssvalue.Context
	for stop := range server.ChildNodes() {
		if !j.Budget.Spend(8) || stop.Type != html.ElementNode {
			continue
		}
		colorText, _ := selector.Attribute(stop, "stop-color")
		opacityText, _ := selector.Attribute(stop, "stop-opacity")
		tokens := j.Budget.Tokenize(colorText + " " + cmp.Or(opacityText, "1"))
		if stop.Data != "stop" || len(tokens) != 2 || tokens[0].Keyword() == "currentcolor" {
			return anything
		}
		color, isColor := values.Color(&tokens[0])
		opacity, isOpacity := values.Fraction(&tokens[1])
		if !isColor || !isOpacity {
			return anything
		}
		colors = append(colors, color.Faded(float32(max(0, min(opacity, 1)))))
	}
	if colors == nil {
		return anything
	}
	return colors
}
