// Package mediatype reads a response's declared type as a browser does, and tells
// from a document's first bytes whether it is text.
package mediatype

import (
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Type is a declared media type. A server chose its words, so they are never
// emitted. The zero value means that no valid type was declared.
type Type struct {
	Essence string // "type/subtype", in lower case
	Charset string
}

// FromHeader returns the type that a response's Content-Type headers declare. The
// last valid value wins: https://fetch.spec.whatwg.org/#concept-header-extract-mime-type
func FromHeader(header http.Header) Type {
	var last Type
	charset := "" // of the first in a run of values with one essence
	for _, value := range split(strings.Join(header.Values("Content-Type"), ", "), ',') {
		t, valid := parse(value)
		if !valid || t.Essence == "*/*" {
			continue
		}
		if t.Essence != last.Essence {
			charset = t.Charset
		} else if t.Charset == "" {
			t.Charset = charset
		}
		last = t
	}
	return last
}

const space = " \t\r\n"

// parse is more forgiving than mime.ParseMediaType, which gives up on the stray
// semicolons and repeats that real servers send: https://mimesniff.spec.whatwg.org/#parsing-a-mime-type
func parse(value string) (t Type, valid bool) {
	parts := split(value, ';')
	t.Essence = strings.ToLower(strings.Trim(parts[0], space))
	kind, subtype, _ := strings.Cut(t.Essence, "/")
	if !httpguts.ValidHeaderFieldName(kind) || !httpguts.ValidHeaderFieldName(subtype) {
		return Type{}, false
	}
	for _, parameter := range parts[1:] {
		name, value, _ := strings.Cut(strings.TrimLeft(parameter, space), "=")
		if t.Charset == "" && strings.EqualFold(name, "charset") {
			t.Charset = unquote(strings.TrimRight(value, space))
		}
	}
	return t, true
}

func unquote(value string) string {
	if inner, quoted := strings.CutPrefix(value, `"`); quoted {
		value, _, _ = strings.Cut(strings.ReplaceAll(inner, `\`, ""), `"`)
	}
	return value
}

// split cuts s at each separator that stands outside double quotes.
func split(s string, separator byte) []string {
	var parts []string
	start, quoted := 0, false
	for i := 0; i < len(s); i++ {
		switch {
		case quoted && s[i] == '\\':
			i++
		case s[i] == '"':
			quoted = !quoted
		case !quoted && s[i] == separator:
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}
