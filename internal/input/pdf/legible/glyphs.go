package legible

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
)

// readGlyphs returns p's glyphs, with a reason for those that need no rendering to
// be ruled out, and the ActualText that is not read in their place.
func readGlyphs(p *pdfium.Page, scale float64) (glyphs []candidate, replaced []page.Passage) {
	clusters, replaced := dropActualText(p)
	drawn := p.Glyphs()
	useTopCopies(p, drawn, clusters)
	glyphs = make([]candidate, 0, len(drawn))
	for i, g := range drawn {
		if c := clusters[g.Object]; c != nil {
			if c.text == "" {
				continue
			}
			g.Text, g.Box, g.Cell, c.text = c.text, g.Object.Bounds, c.bounds, ""
		} else {
			g.Text = cleanText(drawn, i)
		}
		if g.Text != "" {
			glyphs = append(glyphs, candidate{Glyph: Glyph{Glyph: g}})
		}
	}
	const smallestLetter = visibility.MinFontSize / 4 // a font may have a few tiny glyphs among large ones
	factors := sizeFactors(glyphs)
	for i := range glyphs {
		g := &glyphs[i]
		along, across := g.Object.Size()
		if factor, known := factors[g.Object.Font]; known {
			along, across = along*factor, across*factor
		}
		g.Size = across
		switch {
		case !p.Bounds.Contains(g.Box.Center()):
			g.reason = page.OffScreen
		case g.Object.Mode == pdfium.Invisible && g.Size*scale >= visibility.MinFontWidth:
			g.reason = page.NotPainted
		case !visibility.IsReadableSize(along*scale, across*scale) && !isScript(glyphs, i, scale),
			isASCIILetter(g.Text) && max(g.Box.Width(), g.Box.Height())*scale < smallestLetter:
			g.reason = page.TooSmall
		case g.Object.Mode == pdfium.Invisible:
			g.reason = page.NotPainted
		case !fitsOneGlyph(g.Text):
			g.reason = page.NotAsDrawn
		}
	}
	return glyphs, replaced
}

// useTopCopies moves glyphs to the last copy of their string. Text with a shadow or a
// halo is painted twice, and PDFium reads only the first copy, which is the shadow.
func useTopCopies(p *pdfium.Page, glyphs []pdfium.Glyph, clusters map[*pdfium.Object]*cluster) {
	const reach, shift, sameSize = 8, 0.3, 0.3 // objects; ems
	isRead := make([]bool, len(p.Objects))
	for i := range glyphs {
		isRead[glyphs[i].Object.Index] = true
	}
	top := map[*pdfium.Object]*pdfium.Object{}
	for i, o := range p.Objects {
		if o.Kind != pdfium.Text || isRead[i] || o.Mode == pdfium.Invisible || clusters[o] != nil {
			continue
		}
		_, size := o.Size()
		for _, first := range p.Objects[max(i-reach, 0):i] {
			m, n := first.Matrix, o.Matrix
			isAlike := first.Font == o.Font && m.A == n.A && m.B == n.B && m.C == n.C && m.D == n.D && math.Abs(first.Bounds.Width()-o.Bounds.Width()) < sameSize*size+1
			// A string of spaces is not read either.
			overlaps := first.Bounds.Intersect(o.Bounds).Area() > max(first.Bounds.Area(), o.Bounds.Area())/2
			if isRead[first.Index] && isAlike && overlaps && (geom.Point{X: n.E - m.E, Y: n.F - m.F}).Length() < shift*size && o.FillColor().A > 0 {
				top[first] = o
			}
		}
	}
	for i := range glyphs {
		if g, o := &glyphs[i], top[glyphs[i].Object]; o != nil {
			move := geom.Translate(o.Matrix.E-g.Object.Matrix.E, o.Matrix.F-g.Object.Matrix.F)
			g.Object, g.Box, g.Cell, g.Origin = o, move.Rect(g.Box), move.Rect(g.Cell), move.Point(g.Origin)
		}
	}
}

// isScript reports whether a small glyph is one of the few in an index or an exponent
// of readable text, whose loss would change a formula.
func isScript(glyphs []candidate, i int, scale float64) bool {
	const longest, leastShare = 3, 0.7
	g := &glyphs[i]
	if along, across := g.Object.Size(); min(along, across)*scale < leastShare*visibility.MinFontSize {
		return false
	}
	for j := i - 1; j >= max(i-longest, 0); j-- {
		if base := &glyphs[j]; base.Size*scale >= visibility.MinFontSize {
			after := j + longest + 1
			goesOn := after < len(glyphs) && glyphs[after].Object == g.Object
			return !goesOn && base.reason == "" && g.Origin.Sub(base.Origin).Length() < longest*base.Size && g.Origin.Y != base.Origin.Y
		}
	}
	return false
}

// sizeFactors corrects the fonts whose letters are far from the size that they
// state. A Type 3 font can scale its glyphs as it likes.
func sizeFactors(glyphs []candidate) map[*pdfium.Font]float64 {
	const usualHeight = 0.6 // of a letter, in ems
	heights := map[*pdfium.Font][]float64{}
	for i := range glyphs {
		g := &glyphs[i]
		if _, height := g.extent(); height > 0 && (g.Unmapped || isLetterOrDigit(g.Text)) {
			heights[g.Object.Font] = append(heights[g.Object.Font], height)
		}
	}
	factors := map[*pdfium.Font]float64{}
	for font, all := range heights {
		slices.Sort(all)
		if factor := all[len(all)*2/3] / usualHeight; factor < 0.5 || factor > 6 {
			factors[font] = factor
		}
	}
	return factors
}

// extent returns the width and height of the glyph's shape in ems, before it is rotated or slanted.
func (g *Glyph) extent() (width, height float64) {
	m := g.Object.Matrix
	a, b, c, d := math.Abs(m.A), math.Abs(m.B), math.Abs(m.C), math.Abs(m.D)
	determinant := a*d - b*c
	if math.Abs(determinant) <= 0.05*(a*d+b*c) { // at 45°, the box does not tell them apart
		const usualAspect = 0.85
		height = g.Box.Width() / (usualAspect*a + c)
		return usualAspect * height, height
	}
	return (g.Box.Width()*d - g.Box.Height()*c) / determinant, (g.Box.Height()*a - g.Box.Width()*b) / determinant
}

// continues reports whether g is in the same word as the glyph before it.
func (g *Glyph) continues(previous *Glyph) bool {
	const space, shift = 0.15, 0.5 // in ems
	if g.AfterSpace {
		return false
	}
	upright, size := geom.Upright(g.Object.Direction()), max(g.Size, previous.Size)
	gap := -upright.Rect(g.Cell).Intersect(upright.Rect(previous.Cell)).Width()
	return gap < space*size && math.Abs(upright.Point(g.Origin.Sub(previous.Origin)).Y) < shift*size
}

func isLetterOrDigit(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r) && !unicode.Is(unicode.Lm, r) || unicode.IsDigit(r)
}
