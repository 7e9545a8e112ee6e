package deobfuscate

import (
	"encoding/base64"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// minDecoded is the length of the shortest decoded text that counts. Random
// bytes rarely look like text for this long.
const minDecoded = 12

// longRuns yields the start and end of each run of at least so many bytes from set.
func longRuns(text string, set *[256]bool, shortest int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		// Every run that is long enough holds one of the bytes that this steps on.
		for end := shortest - 1; end < len(text); end += shortest {
			start := end
			for start > 0 && set[text[start-1]] {
				start--
			}
			for end < len(text) && set[text[end]] {
				end++
			}
			if end-start >= shortest && !yield(start, end) {
				return
			}
		}
	}
}

// base64Runs decodes base64 in either alphabet. A run may begin with something
// else, such as a URL's path, so every alignment is tried.
func base64Runs(text string) []edit {
	var edits []edit
	for start, end := range longRuns(text, &base64Digits, minDecoded*4/3) {
		if !hasErraticCase(text[start:end]) {
			continue
		}
		run := strings.ReplaceAll(strings.ReplaceAll(text[start:end], "-", "+"), "_", "/")
		for shift := range 4 {
			// The only possible error is a stray last digit, and all before it is returned.
			data, _ := base64.RawStdEncoding.DecodeString(run[shift:])
			for _, e := range legible(data) {
				from := start + shift
				edits = append(edits, edit{from + e.start*4/3, min(end, from+(e.end*4+2)/3), e.with})
			}
		}
	}
	return edits
}

// hasErraticCase tells base64 from paths and long words, which have few
// capitals in their midst.
func hasErraticCase(run string) bool {
	capitals, small := 0, false
	for i := 1; i < len(run); i++ {
		small = small || isLower(run[i])
		if isUpper(run[i]) && (isLetter(run[i-1]) || isDigit(run[i-1])) {
			capitals++
		}
	}
	return small && capitals >= 3
}

// hexRuns decodes pairs of hex digits, with or without separators.
func hexRuns(text string) []edit {
	var edits []edit
	for start, end := range longRuns(text, &inHexRun, 2*minDecoded) {
		edits = appendHexRuns(edits, text[:end], start)
	}
	return edits
}

func appendHexRuns(edits []edit, text string, from int) []edit {
	var data []byte
	var starts []int
	for i := from; i+1 < len(text); i++ {
		// Text in hex is full of digits: every ASCII character begins with one.
		if !isDigit(text[i]) {
			continue
		}
		for i > 0 && isHex(text[i-1]) {
			i--
		}
		data, starts = data[:0], starts[:0]
		for next := i; hasHex(text[next:], 2); next = skipHexSeparator(text, i) {
			data, starts = append(data, nibble(text[next])<<4|nibble(text[next+1])), append(starts, next)
			i = next + 2
		}
		for i < len(text) && isHex(text[i]) {
			i++
		}
		if len(data) < minDecoded {
			continue
		}
		for _, e := range legible(data) {
			edits = append(edits, edit{starts[e.start], starts[e.end-1] + 2, e.with})
		}
	}
	return edits
}

func nibble(c byte) byte {
	if isDigit(c) {
		return c - '0'
	}
	return c | 0x20 - 'a' + 10
}

func skipHexSeparator(text string, i int) int {
	for end := min(len(text), i+2); i < end && strings.IndexByte(hexSeparators, text[i]) >= 0; {
		i++
	}
	if strings.HasPrefix(text[i:], "0x") {
		i += 2
	}
	return i
}

// legible returns the stretches of data that read as text.
func legible(data []byte) []edit {
	var found []edit
	for i := 0; i+minDecoded <= len(data); i++ {
		start := i
		for i < len(data) {
			r, size := utf8.DecodeRune(data[i:])
			if r == utf8.RuneError || unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
				break
			}
			i += size
		}
		if i-start >= minDecoded {
			found = append(found, edit{start, i, string(data[start:i])})
		}
	}
	return found
}
