package pdfium

import (
	"unicode"
	"unicode/utf16"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
)

// Glyph is one drawn shape, with the text that the file claims for it.
type Glyph struct {
	Text   string
	Object *Object
	// Box is tight around the shape. Cell spans its advance and its line's height.
	Box, Cell geom.Rect
	Origin    geom.Point // on the baseline
	// AfterSpace is true if the file draws a space just before the glyph, and
	// AfterGap if PDFium takes the distance from the previous one for a space.
	AfterSpace, AfterGap bool
	// Unmapped is true if the file claims no text, so Text is only the glyph's code.
	Unmapped bool
}

// Glyphs returns the glyphs of the page's text objects, seen or not, without spaces.
func (p *Page) Glyphs() []Glyph {
	const lineEndHyphen = 2 // as PDFium marks it
	in := p.in
	objects := make(map[pointer]*Object)
	for _, o := range p.Objects {
		if o.Kind == Text {
			objects[o.handle] = o
		}
	}
	if len(objects) == 0 {
		return nil
	}
	text := in.call("FPDFText_LoadPage", p.handle)
	defer in.call("FPDFText_ClosePage", text)
	count := max(in.int("FPDFText_CountChars", text), 0)
	if count > limit.PDFPageChars {
		p.err = limit.Exceeded("characters on one page of a PDF", limit.PDFPageChars)
		return nil
	}
	glyphs := make([]Glyph, 0, count)
	var pending []rune // of the last glyph
	afterSpace, afterGap := false, false
	for i := range uint64(count) {
		r := rune(in.call("FPDFText_GetUnicode", text, i))
		if unicode.IsSpace(r) && in.int("FPDFText_HasUnicodeMapError", text, i) != 1 || r == ' ' && p.isBlank(text, i) {
			afterSpace, afterGap = afterSpace || in.int("FPDFText_IsGenerated", text, i) != 1, true
			continue
		}
		g := Glyph{Object: objects[in.call("FPDFText_GetTextObject", text, i)], AfterSpace: afterSpace, AfterGap: afterGap}
		if g.Object == nil {
			continue
		}
		if r == lineEndHyphen && in.int("FPDFText_IsHyphen", text, i) == 1 {
			r = '-'
		}
		p.place(&g, text, i)
		if last := len(glyphs) - 1; last >= 0 && glyphs[last].Object == g.Object && glyphs[last].Box == g.Box && glyphs[last].Origin == g.Origin {
			pending = append(pending, r)
			continue
		}
		setText(glyphs, pending)
		g.Unmapped = in.int("FPDFText_HasUnicodeMapError", text, i) == 1
		glyphs, pending = append(glyphs, g), append(pending[:0], r)
		afterSpace, afterGap = false, false
	}
	setText(glyphs, pending)
	return glyphs
}

func (p *Page) isBlank(text pointer, i uint64) bool {
	var g Glyph
	p.place(&g, text, i)
	return g.Box.Height() < 0.2*g.Cell.Height() || g.Box.Width() < 0.1
}

func (p *Page) place(g *Glyph, text pointer, i uint64) {
	in := p.in
	in.call("FPDFText_GetCharBox", text, i, in.slot(0), in.slot(2), in.slot(4), in.slot(6))
	g.Box = p.toDisplay.Rect(geom.Rect{Left: in.doubleAt(0), Right: in.doubleAt(2), Top: in.doubleAt(4), Bottom: in.doubleAt(6)})
	in.call("FPDFText_GetLooseCharBox", text, i, in.slot(0))
	g.Cell = p.toDisplay.Rect(in.rect())
	in.call("FPDFText_GetCharOrigin", text, i, in.slot(0), in.slot(2))
	g.Origin = p.toDisplay.Point(geom.Point{X: in.doubleAt(0), Y: in.doubleAt(2)})
}

// setText gives the last glyph its characters. PDFium passes surrogates one by one.
func setText(glyphs []Glyph, runes []rune) {
	if len(glyphs) == 0 {
		return
	}
	joined := runes[:0]
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		if i+1 < len(runes) && utf16.DecodeRune(r, runes[i+1]) != unicode.ReplacementChar {
			i++
			r = utf16.DecodeRune(r, runes[i])
		}
		joined = append(joined, r)
	}
	glyphs[len(glyphs)-1].Text = string(joined)
}
