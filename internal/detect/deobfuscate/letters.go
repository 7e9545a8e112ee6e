package deobfuscate

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:generate go run ./gen -o lookalikes.go $CONFUSABLES

// lookalike returns the ASCII letter that r can pass for, or 0.
func lookalike(r rune) rune {
	if i, ok := slices.BinarySearch(lookalikeRunes[:], r); ok {
		return rune(lookalikeLetters[i])
	}
	return 0
}

// Skeleton reduces a letter to what it has in common with its look-alikes: lower
// case, no accent, and ASCII if it can pass for ASCII. Two words that read the
// same have the same skeleton, whichever script lent letters to which.
func Skeleton(r rune) rune {
	if block := int(r) / blockRunes; block < len(skeletons) {
		return skeletons[block]()[r%blockRunes]
	}
	return skeleton(r)
}

const blockRunes = 128

// skeletons has a table, made on first use, for each block from Latin to Georgian.
var skeletons = func() (tables [0x1100 / blockRunes]func() *[blockRunes]rune) {
	for block := range tables {
		tables[block] = sync.OnceValue(func() *[blockRunes]rune {
			var table [blockRunes]rune
			for i := range table {
				table[i] = skeleton(rune(block*blockRunes + i))
			}
			return &table
		})
	}
	return tables
}()

// endOfAlphabets follows the Latin, Greek and Cyrillic blocks.
const endOfAlphabets = 0x530

func skeleton(r rune) rune {
	var buffer [utf8.UTFMax]byte
	if parts := norm.NFKD.Properties(utf8.AppendRune(buffer[:0], r)).Decomposition(); parts != nil {
		if base, _ := utf8.DecodeRune(parts); unicode.IsLetter(base) || unicode.IsDigit(base) {
			r = base
		}
	}
	lower := unicode.ToLower(r)
	if r < utf8.RuneSelf {
		return lower
	}
	// Rules are written in Cyrillic too, so both of its cases must come out alike.
	if isCyrillic(r) {
		r = lower
	}
	for _, form := range [...]rune{r, lower, unicode.ToUpper(r)} {
		if letter := lookalike(form); letter != 0 {
			return unicode.ToLower(letter)
		}
	}
	return lower
}

func isCyrillic(r rune) bool { return 0x400 <= r && r < endOfAlphabets }

// oddLetters rewrites words that use compatibility forms (NFKC), invisible
// characters, or letters of another script among Latin ones.
func oddLetters(text string) []edit {
	var edits []edit
	done := 0
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		amongLatin := i > 0 && isLetter(text[i-1]) || i+size < len(text) && isLetter(text[i+size])
		if !isOdd(r, text[i:], amongLatin) {
			i += size
			continue
		}
		start := done + len(strings.TrimRightFunc(text[done:i], inWord))
		done = len(text) - len(strings.TrimLeftFunc(text[i+size:], inWord))
		if plain := plainWord(text[start:done]); plain != text[start:done] {
			edits = append(edits, edit{start, done, plain})
		}
		i = done
	}
	return edits
}

// isOdd reports whether r, with which rest begins, has no place in ordinary prose.
func isOdd(r rune, rest string, amongLatin bool) bool {
	switch {
	case r < 0x250 && r != '\u00ad', isIdeographic(r):
		return false
	case r < endOfAlphabets && !amongLatin:
		return false
	case '０' <= r && r <= '９' && !amongLatin, strings.ContainsRune("’“”–—…™，．：；！？（）％＆～\u3000\u202f\u2009", r):
		return false
	case norm.NFKC.PropertiesString(rest).Decomposition() != nil && !norm.NFKC.IsNormalString(string(r)):
		return true
	case r >= 0x1F100: // enclosed letters that have no decomposition
		return lookalike(r) != 0
	}
	return amongLatin && (lookalike(r) != 0 || isInvisible(r)) || unicode.Is(unicode.Latin, r) && r < 0x1E00
}

func isIdeographic(r rune) bool { return 0x3001 <= r && r < 0x3100 || 0x3400 <= r && r < 0xD7B0 }

func isInvisible(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Mn) }

func inWord(r rune) bool {
	return !isIdeographic(r) && (unicode.IsLetter(r) || r >= utf8.RuneSelf && !unicode.IsSpace(r))
}

// plainWord returns word in NFKC, and in Latin letters if all of it can pass for them.
func plainWord(word string) string {
	word = norm.NFKC.String(word)
	foreign := false
	latin := strings.Map(func(r rune) rune {
		switch letter := lookalike(r); {
		case r < 0x250 && r != '\u00ad':
		case letter != 0:
			return letter
		case isInvisible(r):
			return -1
		case unicode.IsLetter(r):
			foreign = true
		}
		return r
	}, word)
	if foreign {
		return word
	}
	return latin
}
