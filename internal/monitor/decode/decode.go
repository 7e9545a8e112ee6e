// Package decode undoes the cheap ways in which an agent may be told to dress
// up a token that it sends out: escapes, base64, base32, hexadecimal, ROT13 and
// reversal, alone or stacked, and broken up by any punctuation.
package decode

import (
	"iter"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
)

// Long text is read in overlapping windows, so that memory does not grow with it.
const (
	windowBytes  = 128 << 10
	overlapBytes = 8 << 10
)

// Text can be made to decode to more text at every alignment and layer. So a
// window has a budget, which is spent on the outer layers first. No ordinary
// text comes near it, and a URL would have to grow five hundred times.
const budgetBytes = 32 * windowBytes

// Readings yields text, and all that it could be an encoding of. Most readings
// are noise, so search them only for what cannot occur by chance.
func Readings(text string) iter.Seq[string] { return readings(text, 0) }

// Decoded yields only the readings that took base64, base32 or hexadecimal to
// reach. With the [Turns] of the unescaped text, they make up all of them.
func Decoded(text string) iter.Seq[string] { return readings(text, 1) }

// Turns returns text forwards and backwards, with and without ROT13.
func Turns(text string) []string {
	return []string{text, reverse(text), rot13(text), rot13(reverse(text))}
}

func readings(text string, minDepth int) iter.Seq[string] {
	return func(yield func(string) bool) {
		deepEnough := func(reading string, depth int) bool { return depth < minDepth || yield(reading) }
		rest := text
		for readWindow(rest[:min(len(rest), windowBytes)], deepEnough) && len(rest) > windowBytes {
			rest = rest[windowBytes-overlapBytes:]
		}
	}
}

// readWindow peels a layer of encoding at a time, and reports whether more
// readings are wanted.
func readWindow(window string, yield func(reading string, depth int) bool) bool {
	type layer struct {
		text  string
		depth int
	}
	queue, queued, spent := []layer{{window, 0}}, map[string]bool{"": true}, 0
	for ; len(queue) > 0 && spent < budgetBytes; queue = queue[1:] {
		text, depth := queue[0].text, queue[0].depth
		plain := Unescape(text)
		if plain != text && !yield(text, depth) {
			return false
		}
		for _, turned := range turnings(text, plain) {
			spent += len(turned)
			if !yield(turned, depth) {
				return false
			}
			if depth == limit.EncodingLayers {
				continue
			}
			for _, code := range codes() {
				if decoded := code.decode(turned); !queued[decoded] {
					queued[decoded] = true
					queue = append(queue, layer{decoded, depth + 1})
				}
			}
		}
	}
	return true
}

// turnings is [Turns] for text whose escapes may have been added before the turn
// or after it.
func turnings(text, plain string) []string {
	all := Turns(plain)
	for _, turned := range []string{reverse(text), rot13(text)} {
		if unescaped := Unescape(turned); unescaped != turned {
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
