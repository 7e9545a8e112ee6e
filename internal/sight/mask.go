package sight

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/property"
	"example.com/plainview/internal/selector"
)

// maskOpacity returns the most that the images of b's mask let through anywhere.
func (j *judge) maskOpacity(b *layout.Box, images []cssvalue.Image) float32 {
	mask := &b.Style.Mask
	if mask.Extent() == property.Nothing {
		return 0
	}
	least, most := j.alphaRange(b, images[len(images)-1])
	for _, image := range slices.Backward(images[:len(images)-1]) {
		// Each operator is linear in both layers, so its extremes lie at theirs.
		low, high := j.alphaRange(b, image)
		join := func(above, below float32) float32 { return composite(mask.Composite, above, below) }
		corners := []float32{join(low, least), join(low, most), join(high, least), join(high, most)}
		least, most = slices.Min(corners), slices.Max(corners)
	}
	return most
}

// alphaRange returns the least and the most that one image of b's mask lets through.
func (j *judge) alphaRange(b *layout.Box, image cssvalue.Image) (least, most float32) {
	j.Budget.Spend(8 + len(image.Colors))
	if image.Unknown || image.Fragment != "" && j.maskShows(image.Fragment, b) {
		return 0, 1
	}
	if b.Style.Mask.Extent() == property.Whole && len(image.Colors) > 0 {
		least = 1
	}
	for _, c := range image.Colors {
		if b.Style.Mask.ByLuminance {
			c.A *= max(c.R, c.G, c.B)
		}
		least, most = min(least, c.A), max(most, c.A)
	}
	return least, most
}

// composite follows https://www.w3.org/TR/css-masking-1/#the-mask-composite
func composite(operator property.Composite, above, below float32) float32 {
	switch operator {
	case property.Subtract:
		return above * (1 - below)
	case property.Intersect:
		return above * below
	case property.Exclude:
		return above*(1-below) + below*(1-above)
	default:
		return above + below*(1-above)
	}
}

// maskShows reports whether an SVG <mask> holds anything but black shapes.
func (j *judge) maskShows(id string, b *layout.Box) bool {
	mask := j.SVGElement(id)
	if mask == nil || mask.Data != "mask" {
		return b.Kind == layout.Graphic // SVG ignores a broken mask, and CSS takes it as transparent
	}
	for n := range mask.ChildNodes() {
		if j.Budget.Spend(8); n.Type != html.ElementNode || isEmptyShape(n) {
			continue
		}
		fill, _ := selector.Attribute(n, "fill")
		if !selector.HasWord("black #000 #000000 none transparent", css.Lower(fill)) {
			return true
		}
	}
	return false
}

// resolveShape reads a reference to a <clipPath>, if that is empty or one plain rectangle.
func (j *judge) resolveShape(shape *cssvalue.Shape) *cssvalue.Shape {
	if shape.Fragment == "" {
		return shape
	}
	path := j.SVGElement(shape.Fragment)
	if path == nil || path.Data != "clipPath" {
		return shape
	}
	var parts []*html.Node
	for n := range path.ChildNodes() {
		if j.Budget.Spend(8); n.Type == html.ElementNode && !isEmptyShape(n) {
			parts = append(parts, n)
		}
	}
	if len(parts) == 0 {
		return cssvalue.EmptyShape()
	}
	_, hasUnits := selector.Attribute(path, "clipPathUnits")
	_, moved := selector.Attribute(parts[0], "transform")
	x, y, width, height := number(parts[0], "x"), number(parts[0], "y"), number(parts[0], "width"), number(parts[0], "height")
	if len(parts) > 1 || parts[0].Data != "rect" || hasUnits || moved || min(x, y, width, height) < 0 {
		return shape
	}
	point := func(x, y float64) cssvalue.Point { return cssvalue.Point{X: cssvalue.Pixels(x), Y: cssvalue.Pixels(y)} }
	return cssvalue.Rectangle(point(x, y), point(x+width, y+height))
}

// number returns an attribute in pixels: zero if it is missing, and -1 if it has another unit.
func number(n *html.Node, name string) float64 {
	text, ok := selector.Attribute(n, name)
	v, err := strconv.ParseFloat(strings.TrimSuffix(text[:min(len(text), 32)], "px"), 64)
	if ok && err != nil {
		return -1
	}
	return v
}

func isEmptyShape(n *html.Node) bool {
	switch n.Data {
	case "rect":
		return number(n, "width") == 0 || number(n, "height") == 0
	case "circle":
		return number(n, "r") == 0
	}
	return false
}
