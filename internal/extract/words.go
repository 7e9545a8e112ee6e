package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func containsAny(s string, words ...string) bool {
	for _, word := range words {
		if len(s) >= len(word) && strings.Contains(s, word) {
			return true
		}
	}
	return false
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }

func isBlank(s string) bool {
	for i := range len(s) {
		if !isSpace(s[i]) {
			return false
		}
	}
	return true
}

// collapseSpace makes one space of each run of white space.
func collapseSpace(text string) string {
	wasSpace := false
	return strings.Map(func(r rune) rune {
		repeated := wasSpace
		wasSpace = unicode.IsSpace(r)
		switch {
		case !wasSpace:
			return r
		case repeated:
			return -1
		}
		return ' '
	}, text)
}

// cutAt splits text after at most size bytes, between two characters.
func cutAt(text string, size int) (head, rest string) {
	if len(text) <= size {
		return text, ""
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size], text[size:]
}
