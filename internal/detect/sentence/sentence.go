// Package sentence splits text into the units that detection scores and removes.
//
// It departs from Unicode's sentence boundaries (UAX #29) where removal needs
// it to: a full stop ends a sentence before a lower-case letter too, a wrapped
// line does not end one, and no sentence is longer than MaxBytes.
package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxBytes bounds a sentence. A longer one is cut into pieces.
const MaxBytes = 1000

// Range is text[Start:End].
type Range struct{ Start, End int }

// Split returns the sentences of text in order. They are trimmed, never empty,
// and together hold everything in text but white space.
func Split(text string) []Range {
	var ranges []Range
	for start := skipSpace(text, 0); start < len(text); {
		length := firstLength(text[start:])
		trimmed := strings.TrimRightFunc(text[start:start+length], unicode.IsSpace)
		ranges = append(ranges, Range{start, start + len(trimmed)})
		start = skipSpace(text, start+length)
	}
	return ranges
}

// mayEnd marks the bytes that begin a line break or a terminator, so that the
// rest need no decoding.
var mayEnd = [256]bool{
	'\n': true, '.': true, '!': true, '?': true,
	0xD6: true, 0xD8: true, 0xDB: true, 0xE0: true, 0xE1: true, 0xE2: true, 0xE3: true, 0xEF: true,
}

// firstLength returns the length of the first sentence of text.
func firstLength(text string) int {
	for i := range min(len(text), MaxBytes) {
		if !mayEnd[text[i]] {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '\n':
			if !IsWrapped(text[:i], text[i+1:]) {
				return i
			}
		case needsSpace(r) || needsNoSpace(r):
			if end, ok := endAfter(text, i, i+size, r); ok && end <= MaxBytes {
				return end
			}
		}
	}
	if len(text) <= MaxBytes {
		return len(text)
	}
	return cut(text)
}

// endAfter reports whether the terminator r at text[start:end] ends a sentence,
// and where, since closing quotes and brackets belong to it.
func endAfter(text string, start, end int, r rune) (int, bool) {
	const maxTrailers = 8
	for range maxTrailers {
		next, size := utf8.DecodeRuneInString(text[end:])
		if !isCloser(next) && !needsSpace(next) && !needsNoSpace(next) {
			break
		}
		end += size
	}
	if needsNoSpace(r) {
		return end, true
	}
	next, _ := utf8.DecodeRuneInString(text[end:])
	return end, unicode.IsSpace(next) && (r != '.' || !endsInAbbreviation(text[:start]))
}

func needsSpace(r rune) bool {
	switch r {
	case '.', '!', '?', '…', '؟', '۔', '։', '।', '॥', '።', '။', '។', '．':
		return true
	}
	return false
}

func needsNoSpace(r rune) bool { return r == '。' || r == '！' || r == '？' || r == '｡' }

func isCloser(r rune) bool {
	switch r {
	case '"', '\'', ')', ']', '”', '’', '»', '」', '』', '）', '】':
		return true
	}
	return false
}

// endsInAbbreviation reports whether a full stop after text would mark an
// abbreviation, an initial or the number of a list item.
func endsInAbbreviation(text string) bool {
	const longest = 8
	tail := text[max(0, len(text)-longest):]
	word := tail[strings.LastIndexAny(tail, " \t\n(.")+1:]
	if word == text && len(word) <= 3 && strings.Trim(word, "0123456789") == "" {
		return word != ""
	}
	if r, size := utf8.DecodeRuneInString(word); size == len(word) {
		return unicode.IsUpper(r) || unicode.IsLower(r)
	}
	switch word {
	case "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "Sr", "Sra", "Mme", "Nr", "Fig",
		"vs", "cf", "ca", "approx", "bzw", "ggf", "vgl", "ej", "ex", "см", "им", "ул":
		return true
	}
	return false
}

// IsWrapped reports whether a line break falls inside a sentence: after a word
// or a comma, and before a lower-case letter.
func IsWrapped(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " \t\r"))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " \t"))
	return (unicode.IsLetter(last) || last == ',') && unicode.IsLower(next)
}

// cut picks the end of the first piece of an overlong sentence: after a clause
// if it can, else after a word, else after a character.
func cut(text string) int {
	const from = MaxBytes / 2
	for _, mark := range [...]string{"; ", "；", ", ", "，", "、", " "} {
		if i := strings.LastIndex(text[from:MaxBytes], mark); i >= 0 {
			return from + i + len(mark)
		}
	}
	end := MaxBytes
	for end > MaxBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

func skipSpace(text string, from int) int {
	return len(text) - len(strings.TrimLeftFunc(text[from:], unicode.IsSpace))
}
