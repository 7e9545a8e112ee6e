package maincontent

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// textStats counts characters in the start of a block's text, which is enough to tell its style.
type textStats struct {
	bytes, spaces, digits, capitals, stops, commas, signs, lines float32
	hasPrice                                                     bool
}

const sampleBytes = 240

func startOf(text string) string { return text[:min(len(text), sampleBytes)] }

func statsOf(text string) textStats {
	text = startOf(text)
	s := textStats{bytes: float32(max(len(text), 1))}
	hasCurrency, otherScript := false, 0
	for _, r := range text {
		switch {
		case r >= 'a' && r <= 'z':
		case r == ' ':
			s.spaces++
		case r >= 'A' && r <= 'Z':
			s.capitals++
		case r >= '0' && r <= '9':
			s.digits++
		case r == '\n':
			s.lines++
		case r == '.' || r == '!' || r == '?' || r == '。' || r == '।':
			s.stops++
		case r == ',' || r == ';' || r == '、' || r == '，' || r == '،':
			s.commas++
		case r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r):
			hasCurrency = true
		case r < utf8.RuneSelf:
			s.signs++
		default:
			otherScript += utf8.RuneLen(r)
		}
	}
	// The model learned from Latin script, where text without spaces or capitals is not prose.
	if 2*otherScript > len(text) {
		s.spaces, s.capitals = 0.15*s.bytes, 0.04*s.bytes
	}
	s.hasPrice = hasCurrency && s.digits > 0
	return s
}

// endingOf sorts a text by its last character. The order means nothing.
func endingOf(text string) float32 {
	switch r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"”’»)`)); {
	case r == '…' || strings.HasSuffix(text, "...") || r == ']':
		return 1
	case r == ':' || r == '：':
		return 2
	case r == '?' || r == '？':
		return 3
	case r == '!' || r == '！':
		return 4
	case r == '.' || r == '。' || r == '।':
		return 5
	}
	return 0
}

// The hash is 32-bit FNV-1a. The weights are stored by it, so it cannot change without training.
const (
	hashSeed  uint32 = 2166136261
	hashPrime uint32 = 16777619
)

func mix(hash, value uint32) uint32 { return (hash ^ value) * hashPrime }

func hashOf(text string) uint32 {
	hash := hashSeed
	for i := range len(text) {
		hash = mix(hash, uint32(text[i]))
	}
	return hash
}

// wordOf keeps in a hash's last bit whether its word is long. Short ones say little of a subject.
func wordOf(hash uint32, size int) uint32 { return hash<<1 | uint32(count(size > 3)) }

func isLong(word uint32) bool { return word&1 == 1 }

// appendWords appends the hashes of the words of text until there are most.
// Case is ignored, and all numbers are one word. In a name, a capital starts a
// word and digits are left out.
func appendWords(words []uint32, text string, isName bool, most int) []uint32 {
	hash, size, inNumber := hashSeed, 0, false
	text = startOf(text)
	for i := 0; i <= len(text) && len(words) < most; i++ {
		var c byte
		if i < len(text) {
			c = text[i]
		}
		isUpper, isDigit := c >= 'A' && c <= 'Z', c >= '0' && c <= '9'
		isLetter := isUpper || c >= 'a' && c <= 'z' || c >= utf8.RuneSelf
		if hash != hashSeed && (!isLetter || isName && isUpper && text[i-1] >= 'a') {
			words, hash, size = append(words, wordOf(hash, size)), hashSeed, 0
		}
		switch {
		case isLetter:
			hash, size = mix(hash, uint32(c|0x20)), size+1
		case isDigit && !isName && !inNumber:
			words = append(words, wordOf(hashOf("0"), 1))
		}
		inNumber = isDigit
	}
	return words
}

// How many words are read: of a block's text for their own sake, of that text to compare
// it with others, of an element's names, of its other attributes, and of the names of all that hold the same blocks.
const (
	mostWords          = 16
	mostTopicWords     = 40
	mostNames          = 16
	mostAttributeNames = 8
	mostGroupNames     = 40
)
