package legible

import (
	"math"
	"strings"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/model/page"
)

// overlap is two glyphs, by index, whose boxes share a part of the smaller one.
type overlap struct {
	first, second int32
	share         float32
}

// findOverlaps finds the overlaps among the undecided glyphs. Where more glyphs
// crowd than could ever be read, it rules the later ones out, which bounds its work.
func findOverlaps(glyphs []candidate, bounds geom.Rect) []overlap {
	const cells, crowd, mostOverlaps, leastShare = 96, 64, 24, 0.2
	width, height := bounds.Width()/cells, bounds.Height()/cells
	cellAt := func(p geom.Point) (x, y int) {
		return int(min(max(p.X/width, 0), cells-1)), int(min(max(p.Y/height, 0), cells-1))
	}
	grid := make([][]int32, cells*cells)
	compared := make([]int32, len(glyphs)) // one more than the last glyph that each was compared with
	var overlaps []overlap
	for i := range glyphs {
		g := &glyphs[i]
		if g.reason != "" {
			continue
		}
		left, top := cellAt(geom.Point{X: g.Box.Left, Y: g.Box.Top})
		right, bottom := cellAt(geom.Point{X: g.Box.Right, Y: g.Box.Bottom})
		known := len(overlaps)
		for y := top; y <= bottom && g.reason == ""; y++ {
			for x := left; x <= right; x++ {
				cell := &grid[y*cells+x]
				if len(*cell) == crowd {
					g.reason = page.Overprinted
					break
				}
				for _, j := range *cell {
					if compared[j] == int32(i)+1 {
						continue
					}
					compared[j] = int32(i) + 1
					other := glyphs[j].Box
					if share := g.Box.Intersect(other).Area() / min(g.Box.Area(), other.Area()); share > leastShare && len(overlaps) < known+mostOverlaps {
						overlaps = append(overlaps, overlap{j, int32(i), float32(share)})
					}
				}
				*cell = append(*cell, int32(i))
			}
		}
	}
	return overlaps
}

// resolveOverlaps settles the letters that passed and stand in the same place. One
// may repeat the other or borrow its ink, or both are painted and neither can be read.
func resolveOverlaps(glyphs []candidate, overlaps []overlap) {
	const samePlace, sizeRatio, betterFit, leastAdvance = 0.55, 1.5, 0.06, 0.22
	for _, o := range overlaps {
		a, b := &glyphs[o.first], &glyphs[o.second]
		if a.reason != "" || b.reason != "" || a.duplicate || b.duplicate || o.share < samePlace || max(a.Size, b.Size) > sizeRatio*min(a.Size, b.Size) {
			continue
		}
		switch difference := a.fit.ink - b.fit.ink; {
		case isRepeat(a, b):
			a.duplicate = true
		case !isPlainLetter(a.Text) || !isPlainLetter(b.Text): // an accent, a slash or a bracket
		case o.second-o.first <= 2 && b.Size < 0.9*a.Size: // an index, tucked under its letter
		case o.second-o.first <= 2 && a.Origin.Sub(b.Origin).Length() > leastAdvance*a.Size: // neighbours in a slanted font
		case a.Object != b.Object && difference > betterFit:
			b.reason = page.Covered
		case a.Object != b.Object && difference < -betterFit:
			a.reason = page.Covered
		case a.Object != b.Object && math.Abs(a.fit.contrast-b.fit.contrast) > max(a.fit.contrast, b.fit.contrast)/2:
			// Dark text can be read on pale text.
		default:
			a.piled, b.piled = true, true
		}
	}
	for _, o := range overlaps {
		// What remains of a shadow is no hidden text.
		if a, b := &glyphs[o.first], &glyphs[o.second]; (a.reason == "") != (b.reason == "") && isRepeat(a, b) {
			a.duplicate, b.duplicate = a.duplicate || a.reason != "", b.duplicate || b.reason != ""
		}
	}
	eachWord(glyphs, func(word []candidate) {
		piled := count(word, func(g *candidate) bool { return g.piled })
		for i := range word {
			if g := &word[i]; g.reason == "" && piled >= 2 && 2*piled > len(word) {
				g.reason = page.Overprinted
			}
		}
	})
}

func isRepeat(a, b *candidate) bool {
	const shift = 0.15 // in ems
	return a.Text == b.Text && a.Origin.Sub(b.Origin).Length() < shift*a.Size
}

// isPlainLetter leaves out the scripts whose letters overlap by design.
func isPlainLetter(text string) bool {
	return isLetterOrDigit(text) && !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x590 && r < 0x1e00 })
}
