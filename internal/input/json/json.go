// Package json reads JSON and JSON Lines. The text stays as it is written, and
// its strings are marked so that a removal stays within one of them.
package json

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/input/text"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/model/page"
)

// Read never refuses: JSON with comments, or cut short, is still worth reading.
func Read(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	file := text.NewFile(lineSeparators.Replace(raw.Text), `\u%04x`)
	file.DropEscapes('\\', decodeEscape)
	return file.Parsed("json", markValues), ctx.Err()
}

// lineSeparators may stand in a string. Their escapes give the same string.
var lineSeparators = strings.NewReplacer("\u0085", `\u0085`, "\u2028", `\u2028`, "\u2029", `\u2029`)

// Recognises knows JSON by an object that starts with a key, or an array that starts with one or with a string.
func Recognises(head document.Raw) bool {
	start := mediatype.TextStart(head.Body)
	inner := bytes.TrimLeft(start, "[{ \t\r\n")
	return len(inner) < len(start) && bytes.HasPrefix(inner, []byte(`"`))
}

// Is reports whether text is a JSON object or array, or starts with a line that is one.
func Is(text string) bool {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	first, rest, _ := strings.Cut(text, "\n")
	return rest != "" && rest[0] == first[0] && json.Valid([]byte(first)) || json.Valid([]byte(text))
}

// markValues marks each string, and whatever stands between strings that is not JSON.
func markValues(b *page.Block) {
	for at := 0; at < len(b.Text); {
		opening := len(b.Text)
		if next := strings.IndexByte(b.Text[at:], '"'); next >= 0 {
			opening = at + next
		}
		if !isSyntax(b.Text[at:opening]) {
			text.AddValue(b, at, opening)
		}
		if opening == len(b.Text) {
			return
		}
		closing := stringEnd(b.Text, opening+1)
		text.AddValue(b, opening+1, closing)
		at = closing + 1
	}
}

// stringEnd returns the offset of the quote, or else of the line end, that ends a string.
func stringEnd(s string, at int) int {
	for ; at < len(s) && s[at] != '"' && s[at] != '\n'; at++ {
		if s[at] == '\\' {
			at++
		}
	}
	return min(at, len(s))
}

// isSyntax reports whether s has only punctuation, numbers and JSON's three words.
func isSyntax(s string) bool {
	isPunctuation := func(r rune) bool { return r <= ' ' || r == ',' || r == ':' || r|0x20 == '{' || r|0x20 == '}' }
	for token := range strings.FieldsFuncSeq(s, isPunctuation) {
		if token != "true" && token != "false" && token != "null" && strings.Trim(token, "0123456789+-.eE") != "" {
			return false
		}
	}
	return true
}

// decodeEscape decodes \uXXXX, or a surrogate pair of them. Of other escapes it gives only the length.
func decodeEscape(s string) (rune, int) {
	r, length := rawjson.UnicodeEscape(s)
	return r, max(length, min(len(s), len(`\\`)))
}
