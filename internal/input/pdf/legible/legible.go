// Package legible decides which characters of a PDF page a person can read.
//
// It renders the page as a viewer shows it (the picture), and the text alone (the
// mask). A glyph is legible if the picture has its shape in one colour against
// another, and if that shape is the character that the file claims.
package legible

import (
	"math"
	"slices"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
)

// Page is what a person sees of one page, and what they do not. Lengths are points.
type Page struct {
	Bounds geom.Rect
	// Glyphs are the legible ones, in the order of the file.
	Glyphs []Glyph
	// Rules are the horizontal and vertical lines that are seen, and Edges those
	// where two fills meet. Neither have any thickness.
	Rules, Edges []geom.Rect
	// Dots are small marks that may be bullets.
	Dots  []geom.Rect
	Links []pdfium.Link
	// CheckBoxes have the state that the picture shows.
	CheckBoxes []pdfium.CheckBox

	// Scan is true if the page is mostly a picture. OCR is the unseen text that lies
	// on a picture, and claims to be what that shows.
	Scan bool
	OCR  []Glyph
	// Withheld is the rest of the text.
	Withheld []page.Passage
}

// Glyph is a glyph with the font size that it appears to have.
type Glyph struct {
	pdfium.Glyph
	Size float64
}

// candidate is a glyph that is being checked.
type candidate struct {
	Glyph
	reason page.Reason // why it is withheld, or ""
	fit    fit
	// piled is true if it is printed on top of another letter.
	piled bool
	// duplicate is true if it only repeats a glyph, to embolden it or cast its shadow.
	duplicate bool
}

// Checker checks the pages of one document.
type Checker struct {
	shapes shapeCache
}

// Check reads p. It changes how p is drawn, so a page can be checked only once.
func (c *Checker) Check(p *pdfium.Page) (*Page, error) {
	c.shapes.forgetUnloaded()
	result := &Page{Bounds: p.Bounds}
	annotations := p.Annotations()
	result.Links = annotations.Links
	v := &viewer{page: p, scale: scaleFor(p.Bounds)}

	glyphs, undrawn := readGlyphs(p, v.scale)
	if annotations.MayDrawText || slices.ContainsFunc(glyphs, isUndecided) {
		result.Rules, result.Edges = visibleRules(p, v.picture())
		result.Dots = visibleDots(p, v.picture())
		result.CheckBoxes = visibleCheckBoxes(p, annotations.CheckBoxes, v.picture())
	}
	c.decide(p, v, glyphs)
	result.Scan = markOCR(p, glyphs)

	if annotations.MayDrawText {
		drawn, replaced, err := c.checkAppearances(v, annotations.OnLayers)
		if err != nil {
			return nil, err
		}
		glyphs, undrawn = append(glyphs, drawn...), append(undrawn, replaced...)
	}
	for _, text := range annotations.Texts {
		undrawn = append(undrawn, page.Passage{Text: text, Cause: page.Cause{Reason: page.Annotation}})
	}
	result.collect(glyphs, undrawn)
	return result, p.Err()
}

// checkAppearances is [readGlyphs] and [Checker.decide] for what the annotations of the viewer's page draw.
func (c *Checker) checkAppearances(v *viewer, onLayers []geom.Rect) ([]candidate, []page.Passage, error) {
	appearances, err := v.page.Appearances()
	if appearances == nil {
		return nil, nil, err
	}
	defer appearances.Close()
	glyphs, replaced := readGlyphs(appearances, v.scale)
	for i := range glyphs {
		if slices.ContainsFunc(onLayers, func(box geom.Rect) bool { return box.Contains(glyphs[i].Box.Center()) }) {
			glyphs[i].reason = page.HiddenLayer
		}
	}
	c.decide(appearances, v, glyphs)
	for i := range glyphs {
		if g := &glyphs[i]; g.reason == page.Covered {
			g.reason = page.Annotation
		}
	}
	return glyphs, replaced, appearances.Err()
}

func isUndecided(g candidate) bool { return g.reason == "" }

// decide gives a reason to each glyph of p that is not legible in the viewer's picture.
func (c *Checker) decide(p *pdfium.Page, v *viewer, glyphs []candidate) {
	if !slices.ContainsFunc(glyphs, isUndecided) {
		return
	}
	overlaps := findOverlaps(glyphs, p.Bounds)
	measure(p, v.picture(), glyphs, overlaps)
	decideByWords(glyphs)
	resolveOverlaps(glyphs, overlaps)
	c.shapes.check(p, glyphs)
}

// viewer renders a page at most once, since a scan takes long and has no need of it.
type viewer struct {
	page     *pdfium.Page
	scale    float64
	rendered *picture
}

// picture is a rendered page, at scale pixels to a point.
type picture struct {
	pdfium.Bitmap
	scale float64
}

func (v *viewer) picture() picture {
	if v.rendered == nil {
		v.rendered = &picture{v.page.Picture(v.scale), v.scale}
	}
	return *v.rendered
}

// scaleFor returns the pixels to a point at which a page is seen: its actual size,
// but a slide is enlarged and a poster reduced, as a viewer would.
func scaleFor(bounds geom.Rect) float64 {
	const mostZoom, mostPixels, longestSide = 2, 6e6, 30_000
	side := max(bounds.Width(), bounds.Height())
	scale := min(max(visibility.ViewportHeight/side, visibility.PixelsPerPoint), mostZoom*visibility.PixelsPerPoint)
	return min(scale, math.Sqrt(mostPixels/bounds.Area()), longestSide/side)
}
