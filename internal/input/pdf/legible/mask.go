package legible

import (
	"math/bits"

	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
)

// mostMasks bounds the renderings of one page. Formulas need up to four.
const mostMasks = 8

// paint is what an object states about its colour, before it is made opaque for a mask.
type paint struct {
	color   pdfium.Color
	clipped bool
	// outlined is true if the text has an outline in another colour than its inside.
	outlined bool
}

// measure fits each undecided glyph to the picture. It leaves only forms active.
func measure(p *pdfium.Page, seen picture, glyphs []candidate, overlaps []overlap) {
	layers := assignLayers(len(p.Objects), glyphs, overlaps)
	paints := make([]paint, len(p.Objects))
	for _, o := range p.Objects {
		if layers[o.Index] > 0 {
			paints[o.Index] = prepare(o)
		}
		if o.Kind == pdfium.Form {
			o.MakeOpaque()
		} else {
			o.SetActive(false)
		}
	}
	var m meter
	for layer := uint8(1); layer <= mostMasks && p.Err() == nil; layer++ {
		inLayer := func(o *pdfium.Object) bool { return layers[o.Index] == layer }
		m.fitAll(p, seen, glyphs, paints, inLayer)
		// Either the fill or the outline may be what stands out.
		m.fitAll(p, seen, glyphs, paints, func(o *pdfium.Object) bool {
			if !inLayer(o) || !paints[o.Index].outlined {
				return false
			}
			o.SetMode(pdfium.Stroke)
			return true
		})
	}
	for i := range glyphs {
		switch g := &glyphs[i]; {
		case g.reason != "":
		case layers[g.Object.Index] > mostMasks:
			g.reason = page.Overprinted
		case g.Object.Mode < pdfium.Clip && float64(paints[g.Object.Index].color.A)/255 < visibility.MinOpacity:
			g.reason = page.Transparent
		default:
			g.reason = g.fit.failure(g.Object, paints[g.Object.Index])
		}
		if g := &glyphs[i]; g.reason != "" && g.isMissingFromFont(layers) {
			g.reason = page.FontMissing
		}
	}
}

// isMissingFromFont reports whether a viewer might draw the glyph with a font of its system, where PDFium had none.
func (g *candidate) isMissingFromFont(layers []uint8) bool {
	isUndrawn := g.reason == page.NotPainted || g.reason == page.Clipped
	return isUndrawn && layers[g.Object.Index] > 0 && !g.Object.Font.Embedded && !g.Object.Font.IsStandIn && len(g.Text) > 1 && isLetterOrDigit(g.Text)
}

// assignLayers gives each object with undecided glyphs a number from 1, by its index,
// so that objects that overlap are in different masks and cannot lend each other ink.
func assignLayers(objects int, glyphs []candidate, overlaps []overlap) []uint8 {
	earlier := map[int][]int{}
	for _, o := range overlaps {
		a, b := glyphs[o.first].Object.Index, glyphs[o.second].Object.Index
		if a != b {
			earlier[max(a, b)] = append(earlier[max(a, b)], min(a, b))
		}
	}
	layers := make([]uint8, objects)
	for i := range glyphs {
		if glyphs[i].reason == "" {
			layers[glyphs[i].Object.Index] = 1
		}
	}
	for i := range layers {
		if layers[i] == 0 {
			continue
		}
		taken := uint(1)
		for _, j := range earlier[i] {
			taken |= 1 << layers[j]
		}
		layers[i] = uint8(min(bits.TrailingZeros(^taken), mostMasks+1))
	}
	return layers
}

// prepare makes a text object paint its bare shapes.
func prepare(o *pdfium.Object) paint {
	p := paint{color: o.FillColor(), clipped: o.MayBeClipped()}
	switch o.Mode % pdfium.Clip {
	case pdfium.Stroke:
		p.color = o.StrokeColor()
		o.SetMode(pdfium.Stroke)
	case pdfium.FillAndStroke:
		stroke := o.StrokeColor()
		if p.outlined = stroke != p.color; p.outlined {
			o.SetMode(pdfium.Fill)
		}
		p.color.A = max(p.color.A, stroke.A)
	case pdfium.Invisible: // it clips, so a picture or a gradient may show through it
		o.SetMode(pdfium.Fill)
	}
	o.MakeOpaque()
	return p
}

// fitAll renders a mask of the chosen objects, and keeps each of their glyphs' best fit.
func (m *meter) fitAll(p *pdfium.Page, seen picture, glyphs []candidate, paints []paint, choose func(*pdfium.Object) bool) {
	chosen, found := make([]bool, len(p.Objects)), false
	for _, o := range p.Objects {
		if choose(o) {
			o.SetActive(true)
			chosen[o.Index], found = true, true
		}
	}
	if !found {
		return
	}
	mask := p.Mask(seen.scale)
	for i := range glyphs {
		if i%1024 == 0 && p.Err() != nil {
			return
		}
		if g := &glyphs[i]; g.reason == "" && chosen[g.Object.Index] {
			if f := m.fit(seen, mask, &g.Glyph, paints[g.Object.Index].clipped); f.score() >= g.fit.score() {
				g.fit = f
			}
		}
	}
	for _, o := range p.Objects {
		if chosen[o.Index] {
			o.SetActive(false)
		}
	}
}
