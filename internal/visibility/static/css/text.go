package css

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// IsSpace reports whether c is white space, in CSS and in HTML alike.
func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || isNewline(c)) }

func isNewline(c byte) bool { return c == '\n' || c == '\r' || c == '\f' }
func isDigit(c byte) bool   { return c-'0' < 10 }
func isHex(c byte) bool     { return isDigit(c) || (c|0x20)-'a' < 6 }

// A NUL is read as U+FFFD, and so may be part of a name.
func isNameStart(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c >= 0x80 || c == 0 }
func isName(c byte) bool      { return isNameStart(c) || c == '-' || isDigit(c) }

// at returns s[i], or a space past the end.
func at(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return ' '
}

func startsEscape(s string, i int) bool { return at(s, i) == '\\' && !isNewline(at(s, i+1)) }

// StartsName reports whether an identifier starts at s[i].
func StartsName(s string, i int) bool {
	if at(s, i) == '-' {
		i++
		if at(s, i) == '-' {
			return true
		}
	}
	return isNameStart(at(s, i)) || startsEscape(s, i)
}

// ReadName decodes the name at s[i], and returns where it ends.
func ReadName(s string, i int) (name string, end int) {
	start := i
	for i < len(s) && isName(s[i]) {
		i++
	}
	if !startsEscape(s, i) {
		return s[start:i], i
	}
	decoded := []byte(s[start:i])
	for i < len(s) {
		switch {
		case isName(s[i]):
			decoded = append(decoded, s[i])
			i++
		case startsEscape(s, i):
			var r rune
			r, i = readEscape(s, i)
			decoded = utf8.AppendRune(decoded, r)
		default:
			return string(decoded), i
		}
	}
	return string(decoded), i
}

// readEscape decodes the escape whose backslash is s[i]. An escaped line break is -1.
func readEscape(s string, i int) (r rune, end int) {
	i++
	switch {
	case i == len(s):
		return utf8.RuneError, i
	case isNewline(s[i]):
		return -1, skipOneSpace(s, i)
	case !isHex(s[i]):
		r, size := utf8.DecodeRuneInString(s[i:])
		return r, i + size
	}
	for end = i; end < i+6 && isHex(at(s, end)); {
		end++
	}
	code, _ := strconv.ParseInt(s[i:end], 16, 32) // six hexadecimal digits always fit
	r = rune(code)
	if r == 0 || !utf8.ValidRune(r) {
		r = utf8.RuneError
	}
	return r, skipOneSpace(s, end)
}

func skipOneSpace(s string, i int) int {
	switch {
	case strings.HasPrefix(s[i:], "\r\n"):
		return i + 2
	case i < len(s) && IsSpace(s[i]):
		return i + 1
	}
	return i
}

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var decoded []byte
	for i := 0; i < len(s); {
		if s[i] != '\\' {
			decoded = append(decoded, s[i])
			i++
			continue
		}
		var r rune
		r, i = readEscape(s, i)
		if r >= 0 {
			decoded = utf8.AppendRune(decoded, r)
		}
	}
	return string(decoded)
}

// readString returns the raw content of the string whose quote is s[i].
// A line break ends it as a bad string.
func readString(s string, i int) (raw string, end int, ok bool) {
	quote, start := s[i], i+1
	for i = start; i < len(s); {
		switch c := s[i]; {
		case c == quote:
			return s[start:i], i + 1, true
		case c == '\\':
			_, i = readEscape(s, i)
		case c < ' ' && isNewline(c):
			return "", i, false
		default:
			i++
		}
	}
	return s[start:], i, true
}

// readBareURL returns the raw content of the unquoted URL that follows "url(" at
// s[i]. If a quoted one follows, there is none.
func readBareURL(s string, i int) (raw string, end int, found bool) {
	start := skipSpace(s, i)
	if c := at(s, start); c == '"' || c == '\'' {
		return "", i, false
	}
	for i = start; ; i++ {
		n := strings.IndexByte(s[i:], ')')
		if n < 0 {
			return s[start:], len(s), true
		}
		i += n
		backslashes := i - start - len(strings.TrimRight(s[start:i], `\`))
		if backslashes%2 == 0 {
			return s[start:i], i + 1, true
		}
	}
}

func skipSpace(s string, i int) int {
	for i < len(s) && IsSpace(s[i]) {
		i++
	}
	return i
}

// SkipComment returns the end of the comment at s[i], or i if there is none.
func SkipComment(s string, i int) int {
	if at(s, i) != '/' || at(s, i+1) != '*' {
		return i
	}
	if n := strings.Index(s[i+2:], "*/"); n >= 0 {
		return i + n + 4
	}
	return len(s)
}

// skipBlank skips white space and comments.
func skipBlank(s string, i int) int {
	for {
		i = skipSpace(s, i)
		end := SkipComment(s, i)
		if end == i {
			return i
		}
		i = end
	}
}
