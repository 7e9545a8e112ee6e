package phrase

import (
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/detect/deobfuscate"
)

// pause is the strongest punctuation between two tokens.
type pause uint8

const (
	noPause pause = iota
	wrappedLine
	clausePause
	linePause
	sentencePause
	wallPause
)

// pauseBetween weighs text[from:to], which holds no token and comes before next.
func (z *tokenizer) pauseBetween(from, to int, next rune) pause {
	between := z.text[from:to]
	switch {
	case len(z.tokens) == 0:
		return wallPause
	case between == " " || between == "" || between == "-":
		return noPause
	}
	strongest, goesOn := noPause, false
	for i, r := range between {
		p := noPause
		switch r {
		case deobfuscate.Wall:
			p = wallPause
		case '\n':
			if p = z.lineBreak(next); goesOn {
				p = clausePause
			}
		case '.':
			// Not in a host name, nor after an initial.
			isInitial := z.position-z.tokens[len(z.tokens)-1].position == letterWidth && i == 0
			if i+1 < len(between) && !isInitial && between[i+1] <= '"' {
				p = sentencePause
			} else if unicode.IsUpper(next) {
				p = clausePause
			}
		case '!', '?', '。', '！', '？':
			if p = clausePause; len(between) > 1 {
				p = sentencePause
			}
		case ' ', '\t', '\r', '\u00a0', '\u3000', '_', '+', '/', '*', '~', '`':
		case '\'', '’':
			if len(between) > utf8.RuneLen(r) && i > 0 {
				p = clausePause
			}
		case ':', ',', '：', '，', '、':
			p, goesOn = clausePause, true
		default:
			p = clausePause
		}
		strongest = max(strongest, p)
	}
	return strongest
}

// lineBreak tells a sentence that runs on over a line break from the items of a menu.
func (z *tokenizer) lineBreak(next rune) pause {
	const longLine = 4 * wordWidth
	length := z.position - z.lineStart
	z.lineStart = z.position
	if unicode.IsLower(next) || !unicode.IsUpper(next) && length >= longLine {
		return wrappedLine
	}
	return linePause
}
