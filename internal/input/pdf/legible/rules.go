package legible

import (
	"math"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
)

// visibleRules returns the straight lines and the edges of filled boxes that the picture shows.
func visibleRules(p *pdfium.Page, seen picture) (lines, edges []geom.Rect) {
	const thickest, shortest, slant = 3.5, 2, 0.7 // in points
	const mostSegments, mostRules = 2000, 20_000
	add := func(rules *[]geom.Rect, r geom.Rect) {
		center := r.Center()
		if r.Width() > r.Height() {
			r.Top, r.Bottom = center.Y, center.Y
		} else {
			r.Left, r.Right = center.X, center.X
		}
		if r = r.Intersect(p.Bounds); min(r.Width(), r.Height()) == 0 && r.Width()+r.Height() >= shortest && seen.showsEdge(r) {
			*rules = append(*rules, r)
		}
	}
	for _, o := range p.Objects {
		switch isThin := min(o.Bounds.Width(), o.Bounds.Height()) <= thickest; {
		case len(lines)+len(edges) > mostRules: // a map or a chart
			return nil, nil
		case isThin && o.Kind == pdfium.Image:
			add(&lines, o.Bounds)
		case isThin && o.Kind == pdfium.Path:
			add(&lines, withoutStroke(o))
		case o.Kind == pdfium.Path:
			rules := &edges
			if o.IsStroked() {
				rules = &lines
			}
			for _, ends := range o.Edges(mostSegments) {
				if r := geom.Between(ends[0], ends[1]); min(r.Width(), r.Height()) <= slant {
					add(rules, r)
				}
			}
		}
	}
	return lines, edges
}

// withoutStroke returns the box around a thin path's points. PDFium's own box adds the width of its line on all sides.
func withoutStroke(o *pdfium.Object) geom.Rect {
	const rectangle = 5 // segments
	edges := o.Edges(rectangle)
	if len(edges) == 0 {
		return o.Bounds
	}
	box := geom.Between(edges[0][0], edges[0][1])
	for _, ends := range edges {
		box = box.Union(geom.Between(ends[0], ends[1]))
	}
	return box
}

// visibleDots returns the small round or square paths that the picture shows, as a browser draws bullets.
func visibleDots(p *pdfium.Page, seen picture) []geom.Rect {
	const smallest, largest, most = 2, 8, 300 // points; dots
	var dots []geom.Rect
	for _, o := range p.Objects {
		b := o.Bounds
		if o.Kind != pdfium.Path || b.Width() < smallest || b.Width() > largest || math.Abs(b.Width()-b.Height()) > 0.5 || !p.Bounds.Contains(b.Center()) {
			continue
		}
		if x, y := b.Center().X, b.Top+0.5; seen.showsEdge(geom.Rect{Left: x - 0.1, Right: x + 0.1, Top: y, Bottom: y}) {
			dots = append(dots, b)
		}
		if len(dots) > most { // a chart
			return nil
		}
	}
	return dots
}

// showsEdge reports whether the colour changes across most of a line.
func (seen picture) showsEdge(line geom.Rect) bool {
	const probes, reach, leastChange = 7, 2, 8
	dx, dy := 0, 1
	if line.Width() == 0 {
		dx, dy = 1, 0
	}
	shown := 0
	for i := range probes {
		along := (float64(i) + 0.5) / probes
		x, y := int((line.Left+along*line.Width())*seen.Scale.X), int((line.Top+along*line.Height())*seen.Scale.Y)
		low, high := [3]uint8{255, 255, 255}, [3]uint8{}
		for step := -reach; step <= reach; step++ {
			at := 4 * (min(max(y+step*dy, 0), seen.Height-1)*seen.Width + min(max(x+step*dx, 0), seen.Width-1))
			for c, value := range seen.Pixels[at : at+3] {
				low[c], high[c] = min(low[c], value), max(high[c], value)
			}
		}
		if max(high[0]-low[0], high[1]-low[1], high[2]-low[2]) >= leastChange {
			shown++
		}
	}
	return 2*shown > probes
}
