package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// vocabulary is the words that a document has within its lines, in lower case.
type vocabulary map[string]struct{}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || r == '-' }

func (v vocabulary) add(text string) {
	const most, longest = 200_000, 60
	isFirst := true // it may be the end of a word that was broken
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) }) {
		if !isFirst && len(v) < most && len(word) <= longest && !v.has(word) {
			v[strings.Clone(word)] = struct{}{}
		}
		isFirst = false
	}
}

func (v vocabulary) has(word string) bool {
	_, found := v[word]
	return found
}

// keepsHyphen reports whether the hyphen at a line's end, between before and after, belongs to the word.
func (v vocabulary) keepsHyphen(before, after string) bool {
	token := before[strings.LastIndexByte(before, ' ')+1:]
	head := before[len(strings.TrimRightFunc(before, isWordRune)):]
	tail := after[:len(after)-len(strings.TrimLeftFunc(after, isWordRune))]
	inCapitals := isCapitals(head + tail)
	if utf8.RuneCountInString(head) < 2 || tail == "" || startsUpper(tail) && !inCapitals || strings.ContainsAny(token, "/@_=") {
		return true
	}
	head, tail = strings.ToLower(head), strings.ToLower(tail)
	switch {
	case v.has(head + tail):
		return false
	case v.has(head + "-" + tail), strings.Contains(head+tail, "-"), inCapitals:
		return true
	}
	const shortestWord = 4
	return len(head) >= shortestWord && len(tail) >= shortestWord && v.has(head) && v.has(tail)
}

// lettersOf returns the letters and digits of s in lower case.
func lettersOf(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

func startsUpper(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}

func isCapitals(s string) bool { return strings.ToUpper(s) == s && strings.ToLower(s) != s }

func startsLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r)
}

func endsSentence(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `"'”’»)」`))
	return strings.ContainsRune(".!?:。！？：؟।", r)
}

// isNumber reports whether s is a figure in a table, with its sign, unit or note, or a dash in its place.
func isNumber(s string) bool {
	digits, letters := 0, 0
	for _, r := range s {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	switch strings.ToLower(s) {
	case "-", "–", "—", "--", "..", "...", "…", "n/a", "na", "n.a.", "†", "‡", "#", "*":
		return true
	}
	return digits > 0 && (letters == 0 || letters <= 2 && digits > letters)
}

const bullets = "•◦▪▫■□●○‣⁃·∙◆◇►▶▸➢➤✓✔❖☐☑☒・"

// isBullet reports whether word can only be a list's bullet.
func isBullet(word string) bool {
	return utf8.RuneCountInString(word) == 1 && strings.Contains(bullets, word)
}

// isMarker reports whether word may begin a list item: a bullet, a dash, 1., (a), iv) or [12].
func isMarker(word string) bool {
	if isBullet(word) || word == "-" || word == "–" || word == "—" || word == "*" || word == "o" || word == "\ufffd" {
		return true
	}
	inner := strings.TrimLeft(word, "([")
	if inner = strings.TrimRight(inner, ".)]"); len(inner) == 0 || len(inner) > 4 || strings.HasSuffix(word, inner) {
		return false
	}
	_, isCount := pageNumber(inner)
	return isCount && (len(inner) <= 3 || inner[0] > '9') || len(inner) == 1 && unicode.IsLetter(rune(inner[0]))
}
