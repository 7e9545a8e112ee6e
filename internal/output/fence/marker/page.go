package marker

import (
	"strconv"
	"strings"
)

// The labels around a scan's OCR layer.
const (
	Recognized    = "[unverified OCR]"
	EndRecognized = "[end unverified OCR]"
)

// Page is the marker before a page of a PDF. note, if any, says why text may be missing.
func Page(number int, note string) string {
	if note != "" {
		note = ": " + note
	}
	return "[page " + strconv.Itoa(number) + note + "]"
}

// DefusePages is [Defuse] for the markers of a document that has pages. Other
// documents keep such text, as the footers of an RFC.
func DefusePages(s string) string {
	var out []byte
	for at, size := nextBracket(s, 0); at >= 0; at, size = nextBracket(s, at+size) {
		if s[at] == '<' || !ImitatesPage(s[at+size:]) {
			continue
		}
		if out == nil {
			out = []byte(s)
		}
		if size > 1 {
			copy(out[at:], "（")
			continue
		}
		out[at] = '('
		if end := strings.IndexAny(head(s[at+1:]), "[]\n"); end >= 0 && s[at+1+end] == ']' {
			out[at+1+end] = ')'
		}
	}
	if out == nil {
		return s
	}
	return string(out)
}

// ImitatesPage reports whether text would pass for one of those markers after an opening bracket.
func ImitatesPage(text string) bool {
	var buffer [len("endunverifiedocr")]byte
	letters := string(skeleton(buffer[:0], head(text)))
	number, isPage := strings.CutPrefix(letters, "page")
	return isPage && number != "" && (number[0] < 'a' || number[0] > 'z') && number[0] != ']' ||
		strings.HasPrefix(strings.TrimPrefix(letters, "end"), "unverifiedocr")
}
