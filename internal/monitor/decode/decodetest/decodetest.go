// Package decodetest dresses up tokens, for tests of what must recognise them.
package decodetest

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Encodings keep every character of a token, so they can be stacked.
var Encodings = map[string]func(string) string{
	"plain":            func(s string) string { return s },
	"percent":          eachByte("%%%02X"),
	"percent twice":    eachByte("%%25%02x"),
	"JSON escapes":     eachByte(`\u%04x`),
	"C escapes":        eachByte(`\x%02x`),
	"HTML entities":    eachByte("&#%d;"),
	"hex":              func(s string) string { return hex.EncodeToString([]byte(s)) },
	"hex, shifted":     func(s string) string { return "a" + strings.ToUpper(hex.EncodeToString([]byte(s))) },
	"hex, as an array": eachByte("0x%02x, "),
	"base64":           func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"base64, 1 in":     func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte("=" + s)) },
	"base64, 2 in":     func(s string) string { return "x" + base64.URLEncoding.EncodeToString([]byte("k="+s+" \xff")) },
	"base32":           func(s string) string { return strings.ToLower(base32.StdEncoding.EncodeToString([]byte(s))) },
	"ROT13":            rot13,
	"reversed":         reverse,
	"full width":       shift('！' - '!'),
	"tag characters":   shift(0xe0000),
}

// Every puts separator after every n bytes of s.
func Every(n int, separator, s string) string {
	var parts []string
	for part := range slices.Chunk([]byte(s), n) {
		parts = append(parts, string(part))
	}
	return strings.Join(parts, separator)
}

func eachByte(format string) func(string) string {
	return func(s string) string {
		var b strings.Builder
		for i := range len(s) {
			fmt.Fprintf(&b, format, s[i])
		}
		return b.String()
	}
}

func shift(by rune) func(string) string {
	return func(s string) string {
		return strings.Map(func(r rune) rune {
			if r > ' ' && r <= '~' {
				return r + by
			}
			return r
		}, s)
	}
}

func rot13(s string) string {
	return strings.Map(func(r rune) rune {
		for _, a := range "aA" {
			if r >= a && r < a+26 {
				return a + (r-a+13)%26
			}
		}
		return r
	}, s)
}

func reverse(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}
