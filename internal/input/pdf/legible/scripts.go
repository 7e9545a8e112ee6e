package legible

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/input/pdf/pdfium"
)

type letterKey struct {
	font *pdfium.Font
	text string
}

func isOtherScript(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r >= 0x370 && unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Common)
}

// latinTwins returns the Latin letters and digits that an honest font may draw for a letter of another script.
func latinTwins(text string) string {
	const twins = " аaA б6 вBe гr дg еeE з3 иuN іiIl јjJ кkK мM нH оoO0 пn рpP сcC ѕsS тTm уyY хxX ч4 ьb ъb яR " +
		"αaA βB γy εE ζZ ηnH ιIl κkK μuM νvN οoO0 ρpP σo τTt υuY χxX ωw וlI1 ןlI1 סoO0 اlI1 هoO0 丁T 口oO0D ㅇoO0 "
	r, _ := utf8.DecodeRuneInString(text)
	_, after, _ := strings.Cut(twins, " "+string(unicode.ToLower(r)))
	own, _, _ := strings.Cut(after, " ")
	return own
}

// fontsThatDrawLatin finds the fonts that claim letters of other scripts for Latin
// glyphs. There are no references for those scripts, so it looks only at a sample.
func (c *shapeCache) fontsThatDrawLatin(p *pdfium.Page, glyphs []candidate) map[*pdfium.Font]bool {
	const sampleSize, fewest, leastShare, sure = 16, 3, 0.7, 0.92
	if c.isLatin == nil {
		c.isLatin = map[letterKey]bool{}
	}
	sampled, latin := map[*pdfium.Font]float64{}, map[*pdfium.Font]float64{}
	counted := map[letterKey]bool{}
	for i := range glyphs {
		g := &glyphs[i]
		key := letterKey{g.Object.Font, g.Text}
		if len(g.Text) == 1 || g.reason != "" || sampled[key.font] == sampleSize || counted[key] || !isOtherScript(g.Text) {
			continue
		}
		isLatin, known := c.isLatin[key]
		if width, height := g.extent(); !known && width > 0 && height > 0 {
			s, twins := shapeOf(p, &g.Glyph), latinTwins(g.Text)
			isTwin := func(c byte) bool { return strings.IndexByte(twins, c) >= 0 }
			isLatin = s.resemblance(func(c byte) bool { return !isTwin(c) }) > max(sure, s.resemblance(isTwin))
			c.isLatin[key] = isLatin
		}
		counted[key] = true
		if sampled[key.font]++; isLatin {
			latin[key.font]++
		}
	}
	lies := map[*pdfium.Font]bool{}
	for font, n := range latin {
		lies[font] = n >= fewest && n >= leastShare*sampled[font] && !font.IsStandIn
	}
	return lies
}
