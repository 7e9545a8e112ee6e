package deobfuscate

import (
	"encoding/json"
	"html"
	"strings"

	"example.com/plainview/internal/base/rawjson"
)

// These undo exactly the escapes of one data format, so that a range of the view
// leads back to whole escapes. They return nil for text that has none.

// JSONString decodes what lies between the quotes of a JSON string.
func JSONString(text string) *View {
	return decodeAll(text, '\\', func(rest string) (string, int) {
		_, length := rawjson.UnicodeEscape(rest)
		length = max(length, min(len(`\n`), len(rest)))
		var decoded string
		if json.Unmarshal([]byte(`"`+rest[:length]+`"`), &decoded) != nil {
			return "", 0
		}
		return decoded, length
	})
}

// XMLText decodes character and entity references.
func XMLText(text string) *View {
	const longest = 32
	return decodeAll(text, '&', func(rest string) (string, int) {
		end := strings.IndexAny(rest[1:min(len(rest), longest)], "; &") + 1
		if rest[end] != ';' {
			return "", 0
		}
		return html.UnescapeString(rest[:end+1]), end + 1
	})
}

// CSVField decodes doubled quotes.
func CSVField(text string) *View {
	return decodeAll(text, '"', func(rest string) (string, int) {
		if strings.HasPrefix(rest, `""`) {
			return `"`, 2
		}
		return "", 0
	})
}

// decodeAll calls decode at each marker. A length of 0 means that no escape starts there.
func decodeAll(text string, marker byte, decode func(rest string) (decoded string, length int)) *View {
	var edits []edit
	for i := 0; ; {
		skip := strings.IndexByte(text[i:], marker)
		if skip < 0 {
			break
		}
		i += skip
		decoded, length := decode(text[i:])
		if length > 0 {
			edits = append(edits, edit{i, i + length, decoded})
		}
		i += max(length, 1)
	}
	if edits == nil {
		return nil
	}
	return applyWithin(text, 0, len(text), edits, nil)
}
