package leak

import (
	"slices"
	"strings"

	"example.com/plainview/internal/base/lazy"
)

// A word has one case, or one capital, and can be pronounced.
var (
	oneCase         = lazy.Regexp(`^(?:[A-Z]?[a-z]+|[A-Z]+)$`)
	unpronounceable = lazy.Regexp(`(?i)^[^aeiouy]+$|[^aeiouy]{5}`)
)

func isAlphanumeric(r rune) bool {
	return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// isWords reports whether most of text's letters and digits stand in words, as in
// a search, a slug or a project's name. A generated key's practically never do.
func isWords(text string) bool {
	inWords, total := 0, 0
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) }) {
		total += len(piece)
		if len(piece) > 1 && oneCase().MatchString(piece) && !unpronounceable().MatchString(piece) {
			inWords += len(piece)
		}
	}
	return inWords*5 > total*3
}

// documented has a part of each key that its issuer prints in a manual, in lower case.
var documented = []string{
	"example",                              // AWS
	"16c7e42f292c6912", "1b4a2e77838347a7", // GitHub
	"4ec39hqlyjwdarjt", "bqokikjovbii2hlw", // Stripe
	"eby8vdm02xnocqfl", // Azure's storage emulator
}

// isPlaceholder reports whether a token in lower case is a manual's stand-in for one.
func isPlaceholder(token string) bool {
	predictable := 0
	for i := 1; i < len(token); i++ {
		if token[i] == token[i-1] || token[i] == token[i-1]+1 { // xxxx, 1234, abcd
			predictable++
		}
	}
	return predictable*2 > len(token) || slices.ContainsFunc(documented, func(part string) bool { return strings.Contains(token, part) })
}
