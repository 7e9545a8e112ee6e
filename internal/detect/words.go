package detect

import (
	"strings"
	"unicode"

	"example.com/plainview/internal/detect/sentence"
)

// How many words a text needs for a model to read it. Keys, numbers, names and
// most code have fewer, and are left to the rules.
const (
	minWords        = 3 // in a value, a table cell or code
	minDecodedWords = 5 // in a URL or decoded text, where chance makes words
)

// countWords counts the fields of text that are mostly letters, and the others.
// In a script that has no spaces, two characters count as a word.
func countWords(text string) (words, others int) {
	const charactersPerWord = 2
	unspaced := 0
	for field := range strings.FieldsSeq(text) {
		letters, symbols, before := 0, 0, unspaced
		for _, r := range strings.TrimFunc(field, unicode.IsPunct) {
			switch {
			case r >= 0x3040 && r < 0xA000 || r >= 0xE00 && r < 0xF00: // kana and Han; Thai and Lao
				unspaced++
			case unicode.IsLetter(r) || r > unicode.MaxLatin1 && unicode.IsMark(r):
				letters++
			default:
				symbols++
			}
		}
		if letters > 2*symbols && letters > 1 {
			words++
		} else if unspaced == before {
			others++
		}
	}
	return words + unspaced/charactersPerWord, others
}

func hasWords(text string, count int) bool {
	words, _ := countWords(text)
	return words >= count
}

// targetProse returns the sentences that a URL spells out. Words joined by
// hyphens in its path are left to the rules, since every headline is there.
func targetProse(target string) []string {
	path := target
	if i := strings.IndexAny(target, "?#"); i >= 0 {
		path = target[:i]
	}
	if len(path) == len(target) && !strings.ContainsAny(path, " +_") {
		return nil
	}
	var prose []string
	spaced := strings.ReplaceAll(path, "_", "+") + strings.Map(jointToPlus, target[len(path):])
	for field := range strings.FieldsFuncSeq(spaced, func(r rune) bool { return strings.ContainsRune("/?#&=", r) }) {
		if field = strings.ReplaceAll(field, "+", " "); strings.Contains(field, "%2") || !hasWords(field, minDecodedWords) {
			continue // an encoded field comes back decoded
		}
		for _, r := range sentence.Split(field) {
			prose = append(prose, field[r.Start:r.End])
		}
	}
	return prose
}

func jointToPlus(r rune) rune {
	if r == '-' || r == '_' {
		return '+'
	}
	return r
}
