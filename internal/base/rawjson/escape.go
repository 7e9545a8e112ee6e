package rawjson

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const escapeLength = len(`\u0000`)

// UnicodeEscape reads the \uXXXX at the start of s, and the next one only if the two are
// a surrogate pair. Without such an escape, it returns [utf8.RuneError] and 0.
func UnicodeEscape(s string) (r rune, length int) {
	first, found := codeUnit(s)
	if !found {
		return utf8.RuneError, 0
	}
	if second, found := codeUnit(s[escapeLength:]); found {
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return pair, 2 * escapeLength
		}
	}
	return first, escapeLength
}

func codeUnit(s string) (unit rune, found bool) {
	if len(s) < escapeLength || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	value, err := strconv.ParseUint(s[len(`\u`):escapeLength], 16, 16)
	return rune(value), err == nil
}
