package legible

import (
	"slices"

	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
)

// markOCR finds the text that an OCR program would leave: unpainted on a picture,
// or behind a picture of the whole page. It reports whether the page is a scan.
func markOCR(p *pdfium.Page, glyphs []candidate) bool {
	const wholePage, mostImages = 0.6, 500
	const stamp, outlinedText = 100, 200 // the glyphs that a library adds to a scan; paths
	var images []*pdfium.Object
	area, paths := 0.0, 0
	for _, o := range p.Objects {
		if o.Kind == pdfium.Image && len(images) < mostImages {
			images = append(images, o)
			area += o.Bounds.Intersect(p.Bounds).Area()
		} else if o.Kind == pdfium.Path {
			paths++
		}
	}
	isPicture := area >= wholePage*p.Bounds.Area()
	// imageAt reports whether an image that is painted after the object at index lies where g does.
	imageAt := func(g *candidate, index int) bool {
		return slices.ContainsFunc(images, func(o *pdfium.Object) bool { return o.Index > index && o.Bounds.Contains(g.Box.Center()) })
	}
	isBehind := func(g *candidate) bool {
		return g.reason != page.TooSmall && g.reason != page.OffScreen && imageAt(g, g.Object.Index)
	}
	// Behind a scan, some glyphs match the printed ones well enough to pass. All go together.
	hasLayerBehind := isPicture && 3*count(glyphs, func(g *candidate) bool { return isWithheld(g) && isBehind(g) }) > len(glyphs)

	legible, recognized := 0, 0
	for i := range glyphs {
		g := &glyphs[i]
		isUnpainted := g.reason == page.NotPainted && g.Object.Mode == pdfium.Invisible || g.reason == page.Transparent && isPicture
		if isUnpainted && imageAt(g, -1) || hasLayerBehind && isBehind(g) {
			g.reason = page.UnverifiedOCR
			recognized++
		} else if g.reason == "" {
			legible++
		}
	}
	return recognized > legible || isPicture && legible < stamp && (recognized > 0 || legible == 0) ||
		legible == 0 && (len(images) > 0 || paths > outlinedText)
}
