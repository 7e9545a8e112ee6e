package legible

import (
	"strings"
	"unicode"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
)

// eachWord visits the runs of glyphs that no space parts.
func eachWord(glyphs []candidate, visit func(word []candidate)) {
	const longest = 24 // for scripts without spaces
	start := 0
	for i := 1; i <= len(glyphs); i++ {
		if i == len(glyphs) || i-start == longest || !glyphs[i].continues(&glyphs[i-1].Glyph) {
			visit(glyphs[start:i])
			start = i
		}
	}
}

func count(glyphs []candidate, is func(*candidate) bool) int {
	n := 0
	for i := range glyphs {
		if is(&glyphs[i]) {
			n++
		}
	}
	return n
}

func isWithheld(g *candidate) bool { return g.reason != "" }

// decideByWords judges the glyphs that fit in part. One glyph has too few pixels
// for that, so it goes with its word.
func decideByWords(glyphs []candidate) {
	const leastInk, mostNoise = 0.8, 0.33
	const faint, mostFaintNoise = 0.2, 0.2
	eachWord(glyphs, func(word []candidate) {
		var ink, noise, contrast, passed float64
		for i := range word {
			if g := &word[i]; g.reason == "" {
				ink, noise, contrast, passed = ink+g.fit.ink, noise+g.fit.noise, contrast+g.fit.contrast, passed+1
			}
		}
		for i := range word {
			switch g := &word[i]; {
			case g.reason != "" || g.fit.isExact():
			case ink < leastInk*passed:
				g.reason = page.Covered
			case noise > mostNoise*passed, contrast < faint*passed && noise > mostFaintNoise*passed:
				g.reason = page.BusyBackground
			}
		}
	})
	// In a string that is mostly unseen, what passes is likely to match other ink by chance.
	for start, end := 0, 0; start < len(glyphs); start = end {
		for end < len(glyphs) && glyphs[end].Object == glyphs[start].Object {
			end++
		}
		if object := glyphs[start:end]; 2*count(object, isWithheld) > len(object) {
			withholdInexact(object)
		}
	}
}

func withholdInexact(object []candidate) {
	reason := page.Covered
	for i := range object {
		if g := &object[i]; g.reason != "" {
			reason = g.reason
		} else if !g.fit.isExact() {
			g.reason = reason
		}
	}
	const stray = 2 // glyphs between withheld ones
	last := -1
	for i := range object {
		if object[i].reason == "" {
			continue
		}
		for j := last + 1; last >= 0 && i-last <= stray+1 && j < i; j++ {
			object[j].reason = reason
		}
		last = i
	}
}

func (f fit) isExact() bool {
	return f.contrast >= visibility.MinContrast && f.ink >= 0.97 && f.noise <= 0.05
}

// collect sorts the glyphs into those that pass and passages of withheld text.
// undrawn is text that the file holds besides, and may only repeat what is drawn.
func (p *Page) collect(glyphs []candidate, undrawn []page.Passage) {
	var passage, drawn strings.Builder
	var reason page.Reason
	flush := func() {
		p.withhold(passage.String(), page.Cause{Reason: reason})
		passage.Reset()
	}
	p.Glyphs = make([]Glyph, 0, len(glyphs))
	for i := range glyphs {
		g := &glyphs[i]
		drawn.WriteString(g.Text)
		switch {
		case g.duplicate:
		case g.reason == "":
			p.Glyphs = append(p.Glyphs, g.Glyph)
		case g.reason == page.UnverifiedOCR:
			p.OCR = append(p.OCR, withoutStyle(g.Glyph))
		default:
			isAdjacent := passage.Len() > 0 && isWithheld(&glyphs[i-1])
			if !isAdjacent {
				flush()
				reason = g.reason
			} else if !g.continues(&glyphs[i-1].Glyph) {
				passage.WriteByte(' ')
			}
			passage.WriteString(g.Text)
			p.standIn(g, isAdjacent)
		}
	}
	flush()
	p.withholdUnlessIn(drawn.String(), undrawn)
}

// withoutStyle takes the font off an OCR glyph, since it says nothing about the printed one.
func withoutStyle(g Glyph) Glyph {
	g.Object = &pdfium.Object{Kind: pdfium.Text, Matrix: g.Object.Matrix, Font: &plainFont}
	return g
}

var plainFont pdfium.Font

func (p *Page) withhold(text string, cause page.Cause) {
	shown, spelled := invisible.Strip(text, 0)
	if text = strings.TrimSpace(shown + " " + spelled); strings.Trim(text, unknown+" ") != "" {
		p.Withheld = append(p.Withheld, page.Passage{Text: text, Cause: cause})
	}
}

func (p *Page) withholdUnlessIn(drawn string, passages []page.Passage) {
	const mostSearches = 2000 // each may read the whole page
	if len(passages) == 0 {
		return
	}
	drawn = withoutSpaces(drawn)
	for i, passage := range passages {
		if i >= mostSearches || !strings.Contains(drawn, withoutSpaces(passage.Text)) {
			p.withhold(passage.Text, passage.Cause)
		}
	}
}

func withoutSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\u00ad' {
			return -1
		}
		return r
	}, s)
}

// standIn passes one sign for a run of withheld glyphs where a person sees something
// else, so that the words around it do not close up.
func (p *Page) standIn(g *candidate, isAdjacent bool) {
	const black, redacted = 48, "█"
	sign, b := unknown, g.fit.background
	switch last := len(p.Glyphs) - 1; {
	case g.reason == page.NotAsDrawn, g.reason == page.FontMissing:
	case !g.fit.drawn || max(b[0], b[1], b[2]) > black || last < 0:
		return
	case p.Glyphs[last].Text == redacted || g.Origin.Sub(p.Glyphs[last].Origin).Length() < 2*g.Size:
		sign = redacted
	default:
		return
	}
	if last := len(p.Glyphs) - 1; isAdjacent && last >= 0 && p.Glyphs[last].Text == sign && p.Glyphs[last].Origin.Y == g.Origin.Y {
		p.Glyphs[last].Box, p.Glyphs[last].Cell = p.Glyphs[last].Box.Union(g.Box), p.Glyphs[last].Cell.Union(g.Cell)
		return
	}
	standIn := g.Glyph
	standIn.Text = sign
	p.Glyphs = append(p.Glyphs, standIn)
}

// Text joins glyphs in the order of the file, for text that needs no layout.
func Text(glyphs []Glyph) string {
	var text strings.Builder
	for i := range glyphs {
		if i > 0 && !glyphs[i].continues(&glyphs[i-1]) {
			text.WriteByte(' ')
		}
		text.WriteString(glyphs[i].Text)
	}
	shown, _ := invisible.Strip(text.String(), 0)
	return shown
}
