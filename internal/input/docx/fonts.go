package docx

import (
	"slices"
	"strconv"
	"strings"
)

func fontOf(p properties) string {
	if p["w:rFonts"].attribute("w:asciiTheme") != "" {
		return ""
	}
	const longestName = 31 // as in Word
	name := p["w:rFonts"].attribute("w:ascii")
	return strings.ToLower(name[:min(len(name), longestName)])
}

var monospaceNames = []string{"courier", "consolas", " mono", "menlo", "monaco", "lucida console", " code"}

func isMonospace(p properties) bool {
	font := fontOf(p)
	return slices.ContainsFunc(monospaceNames, func(name string) bool { return strings.Contains(font, name) })
}

// The fonts that draw other signs than their letters. Text in them is written as
// those signs, or it would say something that the page does not.
var (
	// symbolLetters is the Symbol font from A to z.
	symbolLetters = []rune("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ")
	symbolSigns   = map[rune]rune{
		0x22: '∀', 0x24: '∃', 0x2d: '−', 0xa2: '′', 0xa3: '≤', 0xa5: '∞', 0xab: '↔', 0xac: '←', 0xad: '↑', 0xae: '→', 0xaf: '↓', 0xb0: '°',
		0xb1: '±', 0xb3: '≥', 0xb4: '×', 0xb6: '∂', 0xb7: '•', 0xb8: '÷', 0xb9: '≠', 0xba: '≡', 0xbb: '≈', 0xce: '∈', 0xd2: '®', 0xd3: '©',
		0xd4: '™', 0xd6: '√', 0xd7: '⋅', 0xde: '⇒', 0xe2: '®', 0xe3: '©', 0xe4: '™', 0xe5: '∑', 0xf2: '∫',
	}
	wingdingsSigns = map[rune]rune{
		0x20: ' ', 0x28: '☎', 0x2a: '✉', 0x4a: '☺', 0x4c: '☹', 0x6c: '●', 0x6e: '■', 0x6f: '☐', 0x71: '☐', 0x78: '☒', 0xa7: '▪', 0xa8: '☐',
		0xd8: '➢', 0xdf: '←', 0xe0: '→', 0xe8: '→', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑',
	}
)

// unknownSign stands for a pictograph that has no entry above.
const unknownSign = '◻'

// drawn returns the signs that a run's font draws for text.
func drawn(text string, p properties) string { return inFont(text, fontOf(p)) }

// symbol returns the sign of a w:sym.
func symbol(n *node) string {
	code, err := strconv.ParseUint(n.attribute("w:char"), 16, 16)
	if err != nil {
		return ""
	}
	return inFont(string(rune(code)), strings.ToLower(n.attribute("w:font")))
}

func inFont(text, font string) string {
	if font != "symbol" && !strings.Contains(font, "dings") && !strings.Contains(font, "dingbats") {
		return text
	}
	return strings.Map(func(r rune) rune {
		const privateUse = 0xf000 // where Word stores the signs of these fonts
		if r&^0xff == privateUse {
			r -= privateUse
		}
		switch {
		case r > 0xff || r == ' ':
			return r
		case font == "wingdings" && wingdingsSigns[r] != 0:
			return wingdingsSigns[r]
		case font != "symbol":
		case symbolSigns[r] != 0:
			return symbolSigns[r]
		case r >= 'A' && r <= 'z':
			return symbolLetters[r-'A']
		case r < 0x7f:
			return r
		}
		return unknownSign
	}, text)
}
