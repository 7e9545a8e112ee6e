package legible

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/base/direction"
	"example.com/plainview/internal/input/pdf/pdfium"
)

// unknown stands for a glyph that is seen, but whose character the file does not tell.
const unknown = "\ufffd"

// cleanText returns the characters that a reader would name for glyphs[i].
func cleanText(glyphs []pdfium.Glyph, i int) string {
	g := &glyphs[i]
	r, size := utf8.DecodeRuneInString(g.Text)
	if r == 0 || r == utf8.RuneError || r == 0xfffe { // as PDFium passes code 0
		r, g.Unmapped = 0, true
	}
	if g.Unmapped {
		if text, isKnown := texSymbol(g.Object.Font.Name, r); isKnown {
			return text
		}
		besideLetter := slices.ContainsFunc(glyphs[max(i-1, 0):min(i+2, len(glyphs))], func(other pdfium.Glyph) bool {
			return other.Object.Font == g.Object.Font && isASCIILetter(other.Text)
		})
		if text, isKnown := texText(r, besideLetter); isKnown {
			return text
		}
	}
	switch {
	case size < len(g.Text) && strings.ContainsFunc(g.Text, direction.IsRightToLeft):
		return inReadingOrder(g.Text)
	case size < len(g.Text) && isCluster(withBytesExchanged(g.Text)):
		return withBytesExchanged(g.Text)
	case size < len(g.Text), r > ' ' && r < 0x7f:
		return g.Text
	case r == '\u00ad': // it is drawn, so it is a hyphen
		return "-"
	case g.Unmapped, unicode.IsControl(r):
		return unknown
	case unicode.Is(unicode.Co, r):
		return privateSymbol(r)
	case r >= 0xfb00 && r < 0xfe00, r >= 0xfe70 && r < 0xff00, r >= 0x2e80 && r < 0x2fe0:
		// Ligatures, Arabic's positional forms and CJK radicals name a glyph, not the text.
		return strings.TrimSpace(norm.NFKC.String(g.Text))
	}
	return g.Text
}

// inReadingOrder restores the letters of a ligature. PDFium reverses them with the
// rest of their word, unless it has split the ligature itself.
func inReadingOrder(text string) string {
	const lam, alefs = 'ل', "اأإآ"
	letters := []rune(text)
	if isSplit := len(letters) == 2 && letters[0] == lam && strings.ContainsRune(alefs, letters[1]); !isSplit {
		slices.Reverse(letters)
	}
	return string(letters)
}

// privateSymbol reads the bullets, boxes and signs of the fonts Symbol and Wingdings.
func privateSymbol(r rune) string {
	switch r {
	case 0xf0b7, 0xf0a7, 0xf0d8, 0xf076, 0xf06e, 0xf06c, 0xf09f, 0xf0a1:
		return "•"
	case 0xf0fc:
		return "✓"
	case 0xf0fb:
		return "✗"
	case 0xf0fe:
		return "☑"
	case 0xf0fd:
		return "☒"
	case 0xf0a8, 0xf06f, 0xf071:
		return "☐"
	case 0xf0e0, 0xf0e8:
		return "→"
	case 0xf02d:
		return "−"
	case 0xf0b1:
		return "±"
	case 0xf0a3:
		return "≤"
	case 0xf0b3:
		return "≥"
	case 0xf0b0:
		return "°"
	case 0xf0b4:
		return "×"
	}
	return unknown
}

// withBytesExchanged returns "fi" for U+6600 U+6900, as Ghostscript 10.0 writes a ligature's text, or else "".
func withBytesExchanged(text string) string {
	var letters []byte
	for _, r := range text {
		if r&0xff != 0 || r>>8 > 'z' {
			return ""
		}
		letters = append(letters, byte(r>>8))
	}
	return string(letters)
}
