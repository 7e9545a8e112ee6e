package legible

import (
	_ "embed"
	"math"
	"strings"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
)

// side is the width and height of a shape, in cells.
const side = 12

// shape is a glyph stretched to a square and blurred. Its mean is 0, and its length shapeLength.
type shape [side * side]int8

const shapeLength = 400

// alphabet is what shapes are compared with.
const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789#$%&*+=?@"

// references holds the alphabet's shapes in each of PDF's twelve standard text
// fonts. TestReferences makes it.
//
//go:embed references.bin
var references string

// shapeOf renders one glyph large. Only forms may be active on p.
func shapeOf(p *pdfium.Page, g *Glyph) shape {
	const cell, pixels = 5, 5 * side
	const narrowest = 0.45 // of the height: a stretched l would be a block
	width, height := g.extent()
	m, center := g.Object.Matrix, g.Box.Center()
	if m.Determinant() > 0 { // the font itself turns its glyphs the right way up
		m.C, m.D = -m.C, -m.D
	}
	d := m.Determinant()
	toEms := geom.Translate(-center.X, -center.Y).Then(geom.Matrix{A: m.D / d, B: -m.B / d, C: -m.C / d, D: m.A / d})
	frame := max(width, narrowest*height)
	toPixels := toEms.Then(geom.Scale(pixels/frame, -pixels/height)).Then(geom.Translate(pixels/2, pixels/2))

	g.Object.SetActive(true)
	mask := p.PartialMask(pixels, pixels, toPixels)
	g.Object.SetActive(false)

	var cells [side * side]float64
	margin := int(pixels * min(max(1-width/frame, 0), 1) / 2) // where the neighbours are
	for y := range pixels {
		for x := margin; x < pixels-margin; x++ {
			cells[y/cell*side+x/cell] += float64(mask.Pixels[4*(y*pixels+x)+3])
		}
	}
	return normalize(blur(cells))
}

func blur(cells [side * side]float64) (blurred [side * side]float64) {
	weights := [3]float64{1, 3, 1}
	for y := range side {
		for x := range side {
			for dy, wy := range weights {
				for dx, wx := range weights {
					blurred[y*side+x] += wy * wx * cells[min(max(y+dy-1, 0), side-1)*side+min(max(x+dx-1, 0), side-1)]
				}
			}
		}
	}
	return blurred
}

func normalize(cells [side * side]float64) (s shape) {
	var mean, squares float64
	for _, v := range cells {
		mean += v / float64(len(cells))
	}
	for _, v := range cells {
		squares += (v - mean) * (v - mean)
	}
	if squares < 1 {
		return s
	}
	for i, v := range cells {
		s[i] = int8(min(max(math.Round((v-mean)/math.Sqrt(squares)*shapeLength), -127), 127))
	}
	return s
}

// resemblance returns the highest correlation of s with any of the characters that want accepts.
func (s *shape) resemblance(want func(character byte) bool) float64 {
	best := 0
	for i := range len(references) / len(s) {
		if !want(alphabet[i%len(alphabet)]) {
			continue
		}
		reference, sum := references[i*len(s):][:len(s)], 0
		for j, v := range s {
			sum += int(v) * int(int8(reference[j]))
		}
		best = max(best, sum)
	}
	return float64(best) / (shapeLength * shapeLength)
}

// lookAlikes returns the characters that an honest font may draw for a letter or
// digit: small capitals, old-style figures, and those that differ only in size.
func lookAlikes(character byte) string {
	both := strings.ToLower(string(character)) + strings.ToUpper(string(character))
	switch character {
	case '1', 'l', 'I', 'i', 'j', 'J':
		return both + "1lIi"
	case '0', 'o', 'O', 'Q':
		return both + "0oO"
	case 'g', 'q', '9':
		return both + "gq9"
	}
	return both
}
