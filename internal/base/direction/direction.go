// Package direction tells which way a letter is written.
package direction

import (
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// IsRightToLeft reports whether r is a letter of a script that runs from right to left.
func IsRightToLeft(r rune) bool {
	const hebrew = 0x590 // the first of them
	if r < hebrew {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	return (properties.Class() == bidi.R || properties.Class() == bidi.AL) && unicode.IsLetter(r)
}
