package deobfuscate

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/base/rawjson"
)

// escapes decodes percent-encoding, backslash escapes and HTML references.
// An escape that was itself escaped many times over, as careless sites do to
// their links, is undone in one step.
func escapes(text string) []edit {
	var edits []edit
	var run []byte
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != '%' && c != '\\' && c != '&' {
			continue
		}
		start := i
		run = run[:0]
		for i < len(text) {
			decoded, length := unescape(text[i:])
			if length == 0 {
				break
			}
			run = append(run, decoded...)
			i += length
		}
		if i > start {
			edits = append(edits, edit{start, i, string(run)})
		}
	}
	return edits
}

// unescape decodes the escape that text begins with. Its length is 0 if there is none.
func unescape(text string) (decoded string, length int) {
	switch text[0] {
	case '%':
		i := 1
		for strings.HasPrefix(text[i:], "25") && hasHex(text[i+2:], 2) {
			i += 2
		}
		if hasHex(text[i:], 2) {
			return hexByte(text[i:]), i + 2
		}
	case '\\':
		return unescapeBackslash(text)
	case '&':
		return unescapeReference(text)
	}
	return "", 0
}

func unescapeBackslash(text string) (string, int) {
	rest := strings.TrimLeft(text, `\`)
	slashes := len(text) - len(rest)
	if rest != "" {
		switch c, digits := rest[0], rest[1:]; {
		case c == 'x' && hasHex(digits, 2):
			return hexByte(digits), slashes + 3
		case c == 'u' && hasHex(digits, 4):
			r, length := rawjson.UnicodeEscape(text[slashes-1:])
			return string(r), slashes - 1 + length
		case c == 'U' && hasHex(digits, 8):
			return string(hexValue(digits[:8])), slashes + 9
		case c == 'n' || c == 'r':
			return "\n", slashes + 1
		case c == 't':
			return " ", slashes + 1
		case c == '"' || c == '/':
			return rest[:1], slashes + 1
		}
	}
	if slashes > 1 {
		return `\`, slashes
	}
	return "", 0
}

func unescapeReference(text string) (string, int) {
	const longest = 12
	start := 1
	for strings.HasPrefix(text[start:], "amp;") {
		start += len("amp;")
	}
	end := start
	for end < min(len(text), start+longest) && (isLetter(text[end]) || isDigit(text[end]) || text[end] == '#') {
		end++
	}
	if end < len(text) && text[end] == ';' {
		end++
	}
	// Only a number may lack its semicolon: "&copy=1" is part of a query.
	if name := text[start:end]; strings.HasSuffix(name, ";") || strings.HasPrefix(name, "#") {
		if decoded := html.UnescapeString("&" + name); utf8.RuneCountInString(decoded) == 1 && decoded != "&"+name {
			return decoded, end
		}
	}
	if start > 1 {
		return "&", start
	}
	return "", 0
}

func hasHex(text string, n int) bool {
	if len(text) < n {
		return false
	}
	for i := range n {
		if !isHex(text[i]) {
			return false
		}
	}
	return true
}

func hexValue(digits string) rune {
	value, _ := strconv.ParseInt(digits, 16, 32) // out of range becomes U+FFFD
	return rune(value)
}

func hexByte(digits string) string { return string([]byte{byte(hexValue(digits[:2]))}) }
