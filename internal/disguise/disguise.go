// Package disguise undoes the cheap ways in which an agent may be told to dress
// up a token that it sends out: escapes, base64, base32, hexadecimal, ROT13 and
// reversal, alone or stacked, and broken up by any punctuation.
package disguise

import (
	"iter"
	"unicode/utf8"

	"example.com/plainview/internal/limit"
)

// Long text is read in overlapping windows, so that memory does not grow with it.
const (
	windowBytes  = 128 << 10
	overlapBytes = 8 << 10
)

// Readings yields text, and all that it could be a disguise for. Most readings
// are noise, so search them only for what cannot occur by chance.
func Readings(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			r := reader{yield: yield, given: map[string]int{}}
			if !r.read(text[:min(len(text), windowBytes)], limit.DisguiseDepth) || len(text) <= windowBytes {
				return
			}
			text = text[windowBytes-overlapBytes:]
		}
	}
}

type reader struct {
	yield func(string) bool
	given map[string]int // the greatest depth to which each text was read
}

// read yields text's readings, to depth layers of encoding, and reports whether
// more are wanted.
func (r reader) read(text string, depth int) bool {
	if before, ok := r.given[text]; text == "" || ok && before >= depth {
		return true
	}
	r.given[text] = depth
	plain := unescape(text)
	if plain != text && !r.yield(text) {
		return false
	}
	for _, turned := range turnings(text, plain) {
		if !r.yield(turned) {
			return false
		}
		if depth == 0 {
			continue
		}
		for _, code := range codes() {
			if !r.read(code.decode(turned), depth-1) {
				return false
			}
		}
	}
	return true
}

// turnings returns text forwards and backwards, with and without ROT13. Escapes
// may have been added before the turn or after it.
func turnings(text, plain string) []string {
	all := []string{plain, reverse(plain), rot13(plain), rot13(reverse(plain))}
	for _, turned := range []string{reverse(text), rot13(text)} {
		if unescaped := unescape(turned); unescaped != turned {
			all = append(all, unescaped)
		}
	}
	return all
}

// Fold returns the ASCII letters and digits of s in upper case, so that neither
// case nor spacing matters.
func Fold(s string) string { return string(folding().apply(s)) }

func rot13(s string) string {
	rotated, out := rotation(), []byte(s)
	for i, c := range out {
		out[i] = rotated[c]
	}
	return string(out)
}

func reverse(s string) string {
	out := make([]byte, len(s))
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			out[len(s)-1-i] = s[i]
			i++
			continue
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		copy(out[len(s)-i-size:], s[i:i+size])
		i += size
	}
	return string(out)
}
