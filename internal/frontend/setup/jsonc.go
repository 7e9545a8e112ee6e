package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/plainview/internal/base/rawjson"
)

// allowsComments is true for the files of hosts that read JSON with comments.
func allowsComments(path string) bool {
	return slices.Contains([]string{".gemini", "opencode"}, filepath.Base(filepath.Dir(path)))
}

// commentedJSON changes only the members that are set, so that all other comments stay.
type commentedJSON struct{ source []byte }

var (
	stringOrComment       = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*(?s:.*?)\*/`)
	stringOrTrailingComma = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|,\s*[}\]]`)
)

func withoutComments(text []byte) []byte {
	return stringOrComment.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return bytes.Repeat([]byte(" "), len(match))
	})
}

// plain returns the text as plain JSON, with every value at the same offset.
func (d *commentedJSON) plain() []byte {
	return stringOrTrailingComma.ReplaceAllFunc(withoutComments(d.source), func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return append([]byte(" "), match[1:]...)
	})
}

func parseCommentedJSON(text []byte) (document, error) {
	if doc, err := parseJSON(text); err == nil {
		return doc, nil
	}
	d := &commentedJSON{text}
	if !bytes.HasPrefix(bytes.TrimSpace(d.plain()), []byte("{")) {
		return nil, errors.New("not a JSON object")
	}
	_, err := rawjson.Parse(d.plain())
	return d, err
}

func (d *commentedJSON) get(path ...string) json.RawMessage {
	return rawjson.Members(d.plain()).Get(path...)
}

func (d *commentedJSON) text() ([]byte, error) { return d.source, nil }

// A place is where a member stands: its key's opening quote, and its value.
type place struct{ key, start, end int }

// placeOf finds key in the object that opens at an offset. Of repeated keys, the last counts.
func placeOf(plain []byte, object int, key string) (found place, members int) {
	decoder := json.NewDecoder(bytes.NewReader(plain[object:]))
	offset := func() int { return object + int(decoder.InputOffset()) }
	_, _ = decoder.Token() // plain is valid
	for ; decoder.More(); members++ {
		quote := offset() + bytes.IndexByte(plain[offset():], '"')
		name, _ := decoder.Token()
		var value json.RawMessage
		_ = decoder.Decode(&value)
		if name == key {
			found = place{quote, offset() - len(value), offset()}
		}
	}
	return found, members
}

func (d *commentedJSON) set(value json.RawMessage, path ...string) error {
	plain := d.plain()
	object := bytes.IndexByte(plain, '{')
	for depth, key := range path {
		at, members := placeOf(plain, object, key)
		isLast := depth == len(path)-1
		switch {
		case at.end == 0 && value == nil:
		case at.end == 0:
			for _, inner := range slices.Backward(path[depth+1:]) {
				value = rawjson.Object{{Key: inner, Value: value}}.JSON()
			}
			// As the first member, it parts no other from the comment after it.
			member := d.lineBreak(depth+1) + string(rawjson.Encode(key)) + ": " + d.indented(value, depth+1)
			d.splice(object+1, object+1, member+strings.Repeat(",", min(members, 1)))
		case !isLast && plain[at.start] != '{':
			return fmt.Errorf("%s: not a JSON object", key)
		case !isLast:
			object = at.start
			continue
		case value != nil:
			d.splice(at.start, at.end, d.indented(value, depth+1))
		case members == 1 && depth > 0 && bytes.Equal(d.source[object:at.key], plain[object:at.key]):
			return d.set(nil, path[:depth]...)
		default:
			d.remove(at)
		}
		break
	}
	_, err := rawjson.Parse(d.plain())
	return err
}

// remove takes out a member with its line break, and the comma after it or else the one before it.
func (d *commentedJSON) remove(at place) {
	bare := withoutComments(d.source)
	next := len(bare) - len(bytes.TrimLeft(bare[at.end:], " \t\r\n"))
	previous := len(bytes.TrimRight(bare[:at.key], " \t\r\n")) - 1
	start := len(bytes.TrimRight(d.source[:at.key], " \t\r\n"))
	if start > previous+1 { // a comment needs the line break after it
		start = at.key
	}
	if bare[next] == ',' {
		d.splice(next, next+1, "")
	}
	d.splice(start, at.end, "")
	if bare[next] != ',' && bare[previous] == ',' {
		d.splice(previous, previous+1, "")
	}
}

func (d *commentedJSON) splice(start, end int, text string) {
	d.source = slices.Concat(d.source[:start], []byte(text), d.source[end:])
}

func (d *commentedJSON) indent() string {
	return indentOf(d.source[bytes.IndexByte(d.plain(), '{'):])
}

func (d *commentedJSON) lineBreak(depth int) string {
	if bytes.Contains(d.source, []byte("\r\n")) {
		return "\r\n" + strings.Repeat(d.indent(), depth)
	}
	return "\n" + strings.Repeat(d.indent(), depth)
}

func (d *commentedJSON) indented(value json.RawMessage, depth int) string {
	var out bytes.Buffer
	_ = json.Indent(&out, value, "", d.indent()) // value is valid
	return strings.ReplaceAll(out.String(), "\n", d.lineBreak(depth))
}
