package layout

import (
	"slices"

	"example.com/plainview/internal/input/pdf/geom"
)

// turnedLabels returns the text of later frames that lies in a table's box, squeezed
// into upright fragments at its place in f. take removes it from those frames.
func turnedLabels(f *frame, later []frame, box geom.Rect) (labels []*fragment, take func()) {
	const most, watermark = 200, 16 // labels; points
	found := map[*fragment]bool{}
	for i := range later {
		m := later[i].upright
		toFrame := geom.Matrix{A: m.A, B: m.C, C: m.B, D: m.D}.Then(f.upright)
		for _, original := range later[i].fragments {
			place := toFrame.Rect(original.box)
			if isSloped := m.A != 0 && m.B != 0; isSloped { // it heads the column in which it starts
				place.Right = place.Left + 1.5*original.size
			}
			if original.size < watermark && box.Contains(place.Center()) && len(labels) < most {
				labels, found[original] = append(labels, squeeze(original, place)), true
			}
		}
	}
	return labels, func() {
		for i := range later {
			later[i].fragments = slices.DeleteFunc(later[i].fragments, func(f *fragment) bool { return found[f] })
		}
	}
}

// squeeze returns a copy of f that lies along the bottom of place.
func squeeze(f *fragment, place geom.Rect) *fragment {
	chars := slices.Clone(f.chars)
	width := place.Width() / float64(len(chars))
	for i := range chars {
		c := &chars[i]
		c.left, c.right, c.baseline, c.size = place.Left+float64(i)*width, place.Left+float64(i+1)*width, place.Bottom, f.size
	}
	return newFragment(chars)
}
