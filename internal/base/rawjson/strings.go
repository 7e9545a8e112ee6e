package rawjson

import (
	"bytes"
	"encoding/json"
)

// A String is one string of a JSON text, a key or a value.
type String struct {
	Text string
	// Path has the keys that lead to it, each followed by a slash. Arrays add nothing,
	// and neither do objects deeper than maxPath.
	Path  string
	IsKey bool

	original   string
	start, end int
}

// maxPath keeps the memory for paths linear in the size of the text.
const maxPath = 200

// Strings returns every string of a valid JSON text, in order.
func Strings(data []byte) (found []String) {
	type level struct {
		outer    string // the path of the object or array itself
		isObject bool
	}
	var open []level
	path, atKey := "", false
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '{', '[':
			atKey = data[i] == '{'
			open = append(open, level{path, atKey})
		case '}', ']':
			path, atKey, open = open[len(open)-1].outer, false, open[:len(open)-1]
		case ',':
			path, atKey = open[len(open)-1].outer, open[len(open)-1].isObject
		case '"':
			end := endOfString(data, i)
			text := Decode[string](data[i:end])
			found = append(found, String{Text: text, Path: path, IsKey: atKey, original: text, start: i, end: end})
			if atKey && len(path) < maxPath {
				path += text[:min(len(text), maxPath)] + "/"
			}
			i, atKey = end-1, false
		}
	}
	return found
}

func endOfString(data []byte, start int) int {
	for i := start + 1; ; i += 2 {
		i += bytes.IndexAny(data[i:], `"\`)
		if data[i] == '"' {
			return i + 1
		}
	}
}

// Replace returns data with the changes that were made to the Text of its [Strings].
func Replace(data []byte, all []String) json.RawMessage {
	var out []byte
	copied := 0
	for _, s := range all {
		if s.Text != s.original {
			out = append(append(out, data[copied:s.start]...), Encode(s.Text)...)
			copied = s.end
		}
	}
	return append(out, data[copied:]...)
}
