package legible

import (
	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
)

// visibleCheckBoxes returns the boxes that the picture shows. One is on only if it shows a mark too.
func visibleCheckBoxes(p *pdfium.Page, boxes []pdfium.CheckBox, seen picture) []pdfium.CheckBox {
	const smallest, largest, outline, most = 5, 30, 2, 500 // points; boxes
	var shown []pdfium.CheckBox
	for _, c := range boxes {
		width, height := c.Box.Width(), c.Box.Height()
		if min(width, height) < smallest || max(width, height) > largest || !p.Bounds.Contains(c.Box.Center()) || len(shown) == most {
			continue
		}
		c.IsOn = c.IsOn && !seen.isPlain(c.Box.Grow(-width/4, -height/4))
		if !seen.isPlain(c.Box.Grow(outline, outline)) { // the page itself may draw the outline
			shown = append(shown, c)
		}
	}
	return shown
}

// isPlain reports whether an area has about one colour.
func (seen picture) isPlain(area geom.Rect) bool {
	const leastChange = 24
	low, high := [3]uint8{255, 255, 255}, [3]uint8{}
	for y := max(int(area.Top*seen.Scale.Y), 0); y < min(int(area.Bottom*seen.Scale.Y), seen.Height); y++ {
		for x := max(int(area.Left*seen.Scale.X), 0); x < min(int(area.Right*seen.Scale.X), seen.Width); x++ {
			for c, value := range seen.Pixels[4*(y*seen.Width+x):][:3] {
				if low[c], high[c] = min(low[c], value), max(high[c], value); high[c]-low[c] >= leastChange {
					return false
				}
			}
		}
	}
	return true
}
