package decode

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// escapeRounds covers a URL that is nested in a URL in a URL in JSON.
const escapeRounds = 4

// Unescape undoes the encodings that work a character at a time. Whatever is not
// a well-formed escape stays as it is.
func Unescape(s string) string {
	for range escapeRounds {
		plainer := toASCII(html.UnescapeString(unescapeNumbers(s)))
		if plainer == s {
			break
		}
		s = plainer
	}
	return s
}

var numericEscapes = []struct {
	prefix string
	digits int
}{{"%", 2}, {`\x`, 2}, {`\u`, 4}, {"%u", 4}}

func unescapeNumbers(s string) string {
	if !strings.ContainsAny(s, `%\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for {
		at := strings.IndexAny(s, `%\`)
		if at < 0 {
			return string(append(out, s...))
		}
		out, s = appendEscape(append(out, s[:at]...), s[at:])
	}
}

// appendEscape appends what the start of s stands for, and returns the rest.
func appendEscape(out []byte, s string) (_ []byte, rest string) {
	for _, escape := range numericEscapes {
		end := len(escape.prefix) + escape.digits
		if len(s) < end || !strings.HasPrefix(s, escape.prefix) {
			continue
		}
		digits := s[len(escape.prefix):end]
		if strings.Trim(digits, "0123456789abcdefABCDEF") != "" {
			continue
		}
		n, _ := strconv.ParseUint(digits, 16, 16) // checked above
		if escape.digits == 2 {
			return append(out, byte(n)), s[end:]
		}
		return utf8.AppendRune(out, rune(n)), s[end:]
	}
	// In source text, the letter of \n would otherwise break up what it separates.
	if len(s) > 1 && s[0] == '\\' && strings.IndexByte("nrt", s[1]) >= 0 {
		return append(out, ' '), s[2:]
	}
	return append(out, s[0]), s[1:]
}

// Unicode's tag characters mirror ASCII, and are drawn as nothing.
const firstTag, lastTag, tagOffset = 0xe0020, 0xe007e, 0xe0000

// toASCII turns full-width, mathematical and tag characters into plain ones.
func toASCII(s string) string {
	var out []byte
	done := 0
	for i, r := range s {
		if r < utf8.RuneSelf || r == utf8.RuneError {
			continue
		}
		plain := norm.NFKD.PropertiesString(s[i:]).Decomposition()
		if r >= firstTag && r <= lastTag {
			plain = []byte{byte(r - tagOffset)}
		}
		if len(plain) == 1 {
			out = append(append(out, s[done:i]...), plain...)
			done = i + utf8.RuneLen(r)
		}
	}
	if out == nil {
		return s
	}
	return string(out) + s[done:]
}
