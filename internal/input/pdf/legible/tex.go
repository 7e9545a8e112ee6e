package legible

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// TeX's fonts for formulas name many glyphs in a way that PDFium does not know, and
// its bitmap fonts name none. Their codes are fixed: The TeXbook, appendix F.

// texExtension has the characters of cmex, by code. A space is a part of a tall bracket that adds nothing.
const texExtension = "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\" +
	"⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√  ‖↑↓    ⇑⇓"

// texSymbol returns the character at a code in one of TeX's fonts, whose name is in lower case.
func texSymbol(font string, code rune) (text string, isKnown bool) {
	var symbols map[rune]string
	switch {
	case strings.Contains(font, "cmex") || strings.Contains(font, "mathextension"):
		if all := []rune(texExtension); code >= 0 && int(code) < len(all) {
			return strings.TrimSpace(string(all[code])), true
		}
	case strings.Contains(font, "cmsy") || strings.Contains(font, "mathsymbols"):
		symbols = map[rune]string{0x0d: "◯", '0': "′", '4': "△", '6': "\u0338", '7': "", 'b': "⌊", 'c': "⌋", 'd': "⌈", 'e': "⌉", 'h': "⟨", 'i': "⟩", 'k': "‖", 't': "⊔", 'u': "⊓", 'v': "⊑"}
	case strings.Contains(font, "cmmi") || strings.Contains(font, "mathitalic"):
		symbols = map[rune]string{0x0f: "ϵ", '$': "ϖ", '%': "ϱ", '?': "⋆", '`': "ℓ", '~': "\u20d7"}
	}
	text, isKnown = symbols[code]
	return text, isKnown
}

// texText returns the character at a code in a bitmap font, if ASCII has another there.
func texText(code rune, besideLetter bool) (text string, isKnown bool) {
	const inOT1, inT1 = 0x0b, 0x1b
	ligatures := [...]string{"ff", "fi", "fl", "ffi", "ffl"}
	for _, first := range []rune{inOT1, inT1} {
		if besideLetter && code >= first && code < first+rune(len(ligatures)) {
			return ligatures[code-first], true
		}
	}
	if code >= 0xc0 && code < 0xff && besideLetter && unicode.IsLetter(code) && code != 0xdf {
		return string(code), true
	}
	text, isKnown = map[rune]string{0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—", 0x88: "•", 0xff: "ß"}[code]
	return text, isKnown
}

func isASCIILetter(text string) bool {
	return len(text) == 1 && text[0] < utf8.RuneSelf && unicode.IsLetter(rune(text[0]))
}
