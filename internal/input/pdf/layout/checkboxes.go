package layout

import (
	"math"
	"slices"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
)

// withCheckBoxes returns chars with ☑ or ☐ for each box that has text beside it, in
// place of any sign that is drawn there.
func withCheckBoxes(chars []char, boxes []pdfium.CheckBox, upright geom.Matrix) []char {
	for _, b := range boxes {
		box := upright.Rect(b.Box)
		middle := func(c *char) geom.Point { return geom.Point{X: (c.left + c.right) / 2, Y: c.baseline - 0.3*c.size} }
		nearest, distance, holdsText := -1, math.Inf(1), false
		for i := range chars {
			at := middle(&chars[i])
			if box.Contains(at) {
				holdsText = holdsText || isAlphanumeric(chars[i].first())
			} else if d := math.Abs(at.X - box.Center().X); at.Y >= box.Top && at.Y <= box.Bottom && d < distance {
				nearest, distance = i, d
			}
		}
		if nearest < 0 || holdsText {
			continue
		}
		beside := chars[nearest]
		sign := char{text: "☐", left: box.Left, right: box.Right, baseline: beside.baseline, size: beside.size, font: beside.font, order: beside.order, drawnSpace: true}
		if b.IsOn {
			sign.text = "☑"
		}
		chars = append(slices.DeleteFunc(chars, func(c char) bool { return box.Contains(middle(&c)) }), sign)
	}
	return chars
}
