package deobfuscate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// spacedLetters joins runs such as "i g n o r e" and "i.g.n.o.r.e". A gap that
// differs from the run's first is a word break; if none does, the breaks are lost.
func spacedLetters(text string) []edit {
	const minLetters = 5
	var edits []edit
	for i := 1; i < len(text); i++ {
		if spacerBits[text[i]]&^letterBits[text[max(i-2, 0)]] == 0 && (i > 1 || !isSpacer(text[i])) {
			continue
		}
		_, size := utf8.DecodeLastRuneInString(text[:i])
		start := i - size
		if start > 0 && !isSpacer(text[start-1]) && !isOpener(text[start-1]) {
			continue
		}
		if count, end := spacedRun(text, start, nil); count >= minLetters {
			var joined strings.Builder
			spacedRun(text, start, &joined)
			edits, i = append(edits, edit{start, end, joined.String()}), end
		}
	}
	return edits
}

// These let one test ask about two bytes. Apart, each is mispredicted at every word.
var spacerBits, letterBits = func() (spacer, letter [256]uint8) {
	for c := range 256 {
		if isSpacer(byte(c)) {
			spacer[c] = 1
		} else if isLetter(byte(c)) {
			letter[c] = 1
		}
	}
	return spacer, letter
}()

// spacedRun measures the run of lone characters at text[start:], and writes it
// to joined unless that is nil.
func spacedRun(text string, start int, joined *strings.Builder) (letters, end int) {
	const widestGap = 8
	var usual, gap string
	for i := start; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		next, _ := utf8.DecodeRuneInString(text[i+size:])
		if !unicode.IsLetter(r) && (letters == 0 || r == Wall) || unicode.IsLetter(next) {
			break
		}
		if usual == "" {
			usual = gap
		}
		if joined != nil {
			if gap != usual && gap != "" {
				joined.WriteByte(' ')
			}
			joined.WriteString(text[i : i+size])
		}
		if unicode.IsLetter(r) {
			letters++
		} else if gap == "" || isDigit(text[i]) && unicode.IsDigit(next) {
			return letters, i + size
		}
		end = i + size
		for i = end; i < min(len(text), end+widestGap) && isSpacer(text[i]); {
			i++
		}
		gap = text[end:i]
	}
	return letters, end
}

func isSpacer(c byte) bool { return spacers[c] }

func isOpener(c byte) bool { return c == Wall || c == '"' || c == '(' || c == ':' || c == '=' }

// Leet returns the letter that c stands for in leetspeak, or 0. A '1' may also be an 'l'.
func Leet(c byte) byte { return leet[c] }

var leet = [256]byte{'0': 'o', '1': 'i', '3': 'e', '4': 'a', '5': 's', '7': 't', '@': 'a', '$': 's'}

// leetWords respells words such as "1gn0r3". Model numbers and hashes look much
// the same, so it takes two such words close together, between spaces.
func leetWords(text string) []edit {
	const near = 40
	var edits []edit
	var previous edit
	for i := 0; i < len(text); i++ {
		if leet[text[i]] == 0 {
			continue
		}
		start := i
		for start > 0 && isLetter(text[start-1]) {
			start--
		}
		for i < len(text) && (isLetter(text[i]) || isDigit(text[i]) || leet[text[i]] != 0) {
			i++
		}
		spelled, ok := respell(text[start:i])
		if !ok {
			continue
		}
		current := edit{start, i, spelled}
		if between := text[previous.end:start]; previous.with != "" && len(between) <= near && strings.Contains(between, " ") && !strings.ContainsAny(between, "/\x00") &&
			(isInterleaved(text[start:i]) || isInterleaved(text[previous.start:previous.end])) {
			if len(edits) == 0 || edits[len(edits)-1] != previous {
				edits = append(edits, previous)
			}
			edits = append(edits, current)
		}
		previous = current
	}
	return edits
}

// isInterleaved reports whether word is more than a number and a unit, like "10am" or "mp3".
func isInterleaved(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		if isLetter(word[i]) != isLetter(word[i-1]) {
			changes++
		}
	}
	return changes > 1
}

// respell reads word as leetspeak, if it could be.
func respell(word string) (string, bool) {
	const longest = 20
	if len(word) < 3 || len(word) > longest || strings.ContainsAny(word, "2689") || !strings.ContainsFunc(word, unicode.IsLetter) {
		return "", false
	}
	out := []byte(word)
	for i, c := range out {
		doubled := i > 0 && word[i-1] == c || i+1 < len(word) && word[i+1] == c
		if c == '1' && doubled {
			out[i] = 'l'
		} else if leet[c] != 0 {
			out[i] = leet[c]
		}
	}
	return string(out), true
}
