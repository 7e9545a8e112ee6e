package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/detect/deobfuscate"
)

// Script is a set of writing systems.
type Script uint8

// The scripts that vocabularies are written in.
const (
	Latin Script = 1 << iota
	Cyrillic
	Han // with kana
	Hangul
)

// token is a word or, where word breaks are not written, a character.
type token struct {
	start, end int   // in the text
	letters    int32 // where its letters end
	position   int32 // the width of all tokens before it
	pause      pause // before it
}

// Gaps are measured in widths, so that a gap of so many words means about the
// same in every script, and in text that is spelled out letter by letter.
const (
	wordWidth      = 6
	ideographWidth = 3
	syllableWidth  = 2
	letterWidth    = 1
)

// runTogether is the length from which a word may be several without their spaces.
const runTogether = 18

// Letters with a meaning of their own.
const (
	iOrL      = '1'
	atSign    = '@' // of an e-mail address
	anyEnding = '*'
)

type runeKind uint8

const (
	separator runeKind = iota
	ignored
	alphabetic
	syllable
	ideograph
)

// classify returns the letter that r counts as, and its kind.
func classify(r rune) (rune, runeKind) {
	if r < utf8.RuneSelf {
		return asciiClasses[r].letter, asciiClasses[r].kind
	}
	return lookUpClass(r)
}

// asciiClasses spare most bytes a run of mispredicted branches.
var asciiClasses = func() (classes [utf8.RuneSelf]struct {
	letter rune
	kind   runeKind
}) {
	for r := range classes {
		classes[r].letter, classes[r].kind = lookUpClass(rune(r))
	}
	return classes
}()

func lookUpClass(r rune) (rune, runeKind) {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		return r | 0x20, alphabetic
	case '0' <= r && r <= '9':
		if letter := deobfuscate.Leet(byte(r)); letter != 0 && r != iOrL {
			return rune(letter), alphabetic
		}
		return r, alphabetic
	case r < utf8.RuneSelf:
		return r, separator
	case 0x400 <= r && r < 0x482:
		return deobfuscate.Skeleton(r), alphabetic
	case 0x4E00 <= r && r < 0xA000:
		return r, ideograph
	case 0x3041 <= r && r < 0x3100 && r != '・', 0xAC00 <= r && r < 0xD7A4:
		return r, syllable
	case unicode.IsLetter(r):
		return deobfuscate.Skeleton(r), alphabetic
	case unicode.IsMark(r) || unicode.Is(unicode.Cf, r):
		return r, ignored
	}
	return r, separator
}

// tokenizer cuts a text into tokens, some at a time.
type tokenizer struct {
	text     string
	tokens   []token
	letters  []rune
	scripts  Script
	position int32
	// lineStart is the position at which the current line began.
	lineStart int32
}

// read replaces the tokens with about limit of them from text[from:], and ends
// them with a sentinel. It returns where it stopped.
func (z *tokenizer) read(from, limit int) int {
	z.tokens, z.letters, z.scripts, z.position, z.lineStart = z.tokens[:0], z.letters[:0], Latin, 0, 0
	i, previousEnd := from, from
	for i < len(z.text) && len(z.tokens) < limit {
		if z.text[i] == ' ' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(z.text[i:])
		letter, kind := classify(r)
		if kind < alphabetic && !z.isSymbolLetter(i, false) && !z.isAtSign(i) {
			i += size
			continue
		}
		t := token{start: i, end: i + size, pause: z.pauseBetween(previousEnd, i, r)}
		switch {
		case kind == ideograph:
			z.scripts |= Han
			z.addLetter(t, letter, ideographWidth)
		case kind == syllable:
			z.scripts |= scriptOfSyllable(r)
			z.addLetter(t, letter, syllableWidth)
		case z.isAtSign(i):
			z.addLetter(t, atSign, letterWidth)
		default:
			t.end = z.addWord(t)
		}
		i, previousEnd = t.end, t.end
	}
	z.add(token{start: i, end: i, pause: wallPause}, 0)
	return i
}

func scriptOfSyllable(r rune) Script {
	if r >= 0xAC00 {
		return Hangul
	}
	return Han
}

func (z *tokenizer) add(t token, width int32) {
	t.letters, t.position = int32(len(z.letters)), z.position
	z.tokens = append(z.tokens, t)
	z.position += width
}

func (z *tokenizer) width(token int32) int32 {
	if int(token)+1 == len(z.tokens) {
		return 0
	}
	return z.tokens[token+1].position - z.tokens[token].position
}

func (z *tokenizer) addLetter(t token, letter rune, width int32) {
	z.letters = append(z.letters, letter)
	z.add(t, width)
}

// addWord adds the word that t begins, and returns its end.
func (z *tokenizer) addWord(t token) int {
	const longest = 256 // what follows is another word, which bounds the tokens read at once
	first := len(z.letters)
	i, numeric, hexadecimal := t.start, true, true
	for i < len(z.text) && len(z.letters)-first < longest {
		if c := z.text[i]; isLower(c) { // most bytes of most texts
			z.letters = append(z.letters, rune(c))
			i, numeric, hexadecimal = i+1, false, hexadecimal && c <= 'f'
			continue
		} else if c == ' ' {
			break
		}
		r, size := utf8.DecodeRuneInString(z.text[i:])
		letter, kind := classify(r)
		switch {
		case r == 'I' && i > t.start && isLower(z.text[i-1]):
			letter = iOrL
		case kind == separator && z.isSymbolLetter(i, i > t.start):
			letter, kind = symbolLetter(r), alphabetic
		case 0x400 <= r && r < 0x482:
			z.scripts |= Cyrillic
		}
		if kind == alphabetic {
			z.letters = append(z.letters, letter)
			numeric = numeric && r <= '9'
			hexadecimal = hexadecimal && r <= 'f'
		} else if kind != ignored {
			break
		}
		i += size
	}
	t.end = i
	switch length := len(z.letters) - first; {
	case numeric && length <= 2: // "41" and "4.1" are too often numbers to be read as "AI"
		z.letters = append(z.letters[:first], '#')
		z.add(t, wordWidth)
	case length == 1:
		z.add(t, letterWidth)
	case length < runTogether || hexadecimal:
		z.add(t, wordWidth)
	default:
		for n := range length {
			z.add(t, letterWidth)
			z.tokens[len(z.tokens)-1].letters = int32(first + n + 1)
			t.pause = noPause
		}
	}
	return i
}

// isSymbolLetter reports whether text[i] is a symbol that stands for a letter.
func (z *tokenizer) isSymbolLetter(i int, inWord bool) bool {
	switch z.text[i] {
	case '@':
		return (inWord || z.startsLower(i+1)) && !z.isAtSign(i)
	case '$':
		return inWord || z.startsLower(i+1)
	case '!':
		return inWord && z.startsLower(i+1)
	}
	return false
}

func symbolLetter(r rune) rune {
	if r == '!' {
		return iOrL
	}
	return rune(deobfuscate.Leet(byte(r)))
}

// isAtSign reports whether text[i] is an @ before a domain name.
func (z *tokenizer) isAtSign(i int) bool {
	if z.text[i] != '@' {
		return false
	}
	domain := z.text[i+1 : min(len(z.text), i+64)]
	dot := strings.IndexAny(domain, ". \n@\x00")
	return dot > 0 && domain[dot] == '.' && dot+1 < len(domain) && isLower(domain[dot+1]|0x20)
}

func (z *tokenizer) startsLower(i int) bool { return i < len(z.text) && isLower(z.text[i]) }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
