package deobfuscate

import (
	"math"
	"strings"
	"sync"
)

// rot13Evidence is, for each letter, ten times the log of how much likelier it
// is in rot13 than in plain text, over the Latin-script languages of the rules.
var rot13Evidence = [26]int16{
	-2, 16, -3, -17, -8, 16, 14, 6, -20, 6, -3, -15, -16, // a to m
	0, -16, 2, 15, 6, -16, -15, -6, 17, -8, 2, 13, 12, // n to z
}

// evidenceByByte also counts digits against rot13, since identifiers are made
// of both, and lets a wall end any stretch.
var evidenceByByte = sync.OnceValue(func() *[256]int16 {
	table := [256]int16{Wall: math.MinInt16}
	copy(table['a':], rot13Evidence[:])
	copy(table['A':], rot13Evidence[:])
	for c := '0'; c <= '9'; c++ {
		table[c] = -10
	}
	return &table
})

// rot13Runs finds stretches whose letters are far likelier to be rot13 than
// plain text. Their ends are uncertain, so some text around them is rotated too.
func rot13Runs(text string) []edit {
	const enough, slack = 80, 60
	var edits []edit
	done, evidence := 0, evidenceByByte()
	for i := 0; i < len(text); i++ {
		i += firstStretch(text[i:], enough)
		start, end, best := i, i, 0
		for sum := 0; i < len(text); i++ {
			sum += int(evidence[text[i]])
			if sum > best {
				best, end = sum, i+1
			}
			if sum <= 0 || sum < best-enough {
				break
			}
		}
		if best < enough || !gainsVowels(text[start:end]) {
			continue
		}
		start, end = widen(text, start, end, slack)
		if start = max(start, done); start < end {
			edits, done = append(edits, edit{start, end, rotate(text[start:end])}), end
		}
	}
	return edits
}

// firstStretch returns the start of the first stretch that gathers enough evidence, or len(text).
func firstStretch(text string, enough int) int {
	evidence, start, sum := evidenceByByte(), 0, 0
	for i := range len(text) {
		if sum += int(evidence[text[i]]); sum <= 0 {
			start, sum = i+1, 0
		}
		if sum >= enough {
			return start
		}
	}
	return len(text)
}

// gainsVowels reports whether text would be pronounceable once rotated, which
// identifiers and languages rich in consonants would not.
func gainsVowels(text string) bool {
	letters, vowels := 0, 0
	for i := range len(text) {
		if isLetter(text[i]) {
			letters++
			if strings.IndexByte("nrvbh", text[i]|0x20) >= 0 {
				vowels++
			}
		}
	}
	return letters >= minDecoded && vowels*100 >= letters*28
}

func rotate(text string) string {
	out := []byte(text)
	for i, c := range out {
		switch {
		case !isLetter(c):
		case c|0x20 < 'n':
			out[i] += 13
		default:
			out[i] -= 13
		}
	}
	return string(out)
}
