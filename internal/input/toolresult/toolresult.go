// Package toolresult finds the texts in another tool's result, and writes the
// result again around their replacements.
package toolresult

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"example.com/plainview/internal/base/limit"
)

// Text is one piece of prose in a result.
type Text struct {
	Value string
	// Key names the JSON member that holds it, or is "".
	Key string
}

// Rewrite returns result with each of its texts replaced. The texts of JSON or
// JSON Lines are its strings and keys, and those of any JSON within a string.
// All else stays byte for byte, and so does a string that replace leaves alone.
// Any other result is its own only text.
func Rewrite(result string, replace func(Text) string) string {
	return rewrite(Text{Value: result}, replace, 0)
}

func rewrite(text Text, replace func(Text) string, depth int) string {
	if depth == limit.DecodingDepth || !isJSON(text.Value) {
		return replace(text)
	}
	var out strings.Builder
	rest, key := text.Value, ""
	for {
		before, literal, after := cutString(rest)
		out.WriteString(before)
		if literal == "" {
			return out.String()
		}
		inner := Text{Value: unquote(literal), Key: key}
		if strings.HasPrefix(strings.TrimLeft(after, " \t\r\n"), ":") {
			key, inner.Key = inner.Value, ""
		}
		if replaced := rewrite(inner, replace, depth+1); replaced != inner.Value {
			literal = quote(replaced)
		}
		out.WriteString(literal)
		rest = after
	}
}

// isJSON reports whether text is one or more objects or arrays.
func isJSON(text string) bool {
	if start := strings.TrimLeft(text, " \t\r\n"); start == "" || start[0] != '{' && start[0] != '[' {
		return false
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// cutString cuts valid JSON around its first string.
func cutString(text string) (before, literal, after string) {
	start := strings.IndexByte(text, '"')
	if start < 0 {
		return text, "", ""
	}
	end := start + 1
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return text[:start], text[start : end+1], text[end+1:]
}

func unquote(literal string) string {
	if !strings.Contains(literal, `\`) {
		return literal[1 : len(literal)-1]
	}
	var value string
	_ = json.Unmarshal([]byte(literal), &value) // it is part of valid JSON
	return value
}

func quote(value string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
