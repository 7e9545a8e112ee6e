package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// startTag is a start tag that was read without copying any of it.
type startTag struct {
	name        string // in lower case
	attributes  []html.Attribute
	selfClosing bool
	// isPlain is true if the parser would give the same attributes.
	isPlain bool
	length  int
}

// maxPlainAttributes keeps the search for a repeated name short.
const maxPlainAttributes = 32

// readStartTag reads the tag that text begins with, by
// https://html.spec.whatwg.org/#tag-name-state. It reuses scratch for the attributes.
func readStartTag(text string, scratch []html.Attribute) startTag {
	at := skip(text, 1, inTagName)
	tag := startTag{name: strings.ToLower(text[1:at]), attributes: scratch[:0], isPlain: skip(text, 1, inPlainName) == at}
	for at = skip(text, at, space); at < len(text); at = skip(text, at, space) {
		if text[at] == '>' {
			tag.length = at + 1
			return tag
		}
		if text[at] == '/' {
			at++
			tag.selfClosing = strings.HasPrefix(text[at:], ">")
			continue
		}
		at = tag.readAttribute(text, at)
	}
	return startTag{length: len(text)}
}

// readAttribute adds the attribute at text[start:], and returns where it ends.
func (t *startTag) readAttribute(text string, start int) int {
	plainEnd := skip(text, start, inPlainName)
	end := skip(text, max(plainEnd, start+1), inAttributeName)
	key, value := text[start:end], ""
	t.isPlain = t.isPlain && end == plainEnd && len(t.attributes) < maxPlainAttributes &&
		!slices.ContainsFunc(t.attributes, func(a html.Attribute) bool { return a.Key == key })
	if end = skip(text, end, space); strings.HasPrefix(text[end:], "=") {
		value, end = readValue(text, skip(text, end+1, space))
	}
	value, known := unescape(value)
	if t.isPlain = t.isPlain && known; t.isPlain {
		t.attributes = append(t.attributes, html.Attribute{Key: key, Val: value})
	}
	return end
}

// unescape returns an attribute's value as the parser would. It knows only the
// commonest references, since others have rules of their own within an attribute.
func unescape(value string) (plain string, known bool) {
	before, rest, found := strings.Cut(withLineFeeds(value), "&")
	if !found {
		return before, true
	}
	var out strings.Builder
	out.Grow(len(value))
	for ; found; before, rest, found = strings.Cut(rest, "&") {
		meaning, length := reference(rest)
		if meaning == 0 {
			return "", false
		}
		out.WriteString(before)
		out.WriteByte(meaning)
		rest = rest[length:]
	}
	out.WriteString(before)
	return out.String(), true
}

// reference returns what an ampersand and the first bytes of rest stand for, or 0 if that is not known.
func reference(rest string) (meaning byte, length int) {
	end := skip(rest, 0, inReference)
	if strings.HasPrefix(rest[end:], ";") {
		switch rest[:end] {
		case "amp", "#038":
			meaning = '&'
		case "quot", "#34":
			meaning = '"'
		case "#39", "#039", "#x27":
			meaning = '\''
		case "lt":
			meaning = '<'
		case "gt":
			meaning = '>'
		}
		return meaning, end + 1
	}
	// A parameter of a URL is left as it is, even &copy=1.
	if strings.HasPrefix(rest[end:], "=") && !strings.Contains(rest[:end], "#") {
		return '&', 0
	}
	return 0, 0
}

// withLineFeeds normalises line breaks, by https://infra.spec.whatwg.org/#normalize-newlines.
func withLineFeeds(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func readValue(text string, start int) (value string, end int) {
	if start == len(text) || text[start] != '"' && text[start] != '\'' {
		end = skip(text, start, inBareValue)
		return text[start:end], end
	}
	length := strings.IndexByte(text[start+1:], text[start])
	if length < 0 {
		return "", len(text)
	}
	return text[start+1 : start+1+length], start + length + 2
}

// byteSet is a table, because it is asked about every byte of every tag.
type byteSet [256]bool

const spaces = " \t\n\f\r"

var (
	space           = setOf(spaces, true)
	inPlainName     = setOf("abcdefghijklmnopqrstuvwxyz0123456789-_", true)
	inReference     = setOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789#", true)
	inTagName       = setOf(spaces+"/>", false)
	inAttributeName = setOf(spaces+"/>=", false)
	inBareValue     = setOf(spaces+">", false)
)

func setOf(listed string, included bool) *byteSet {
	var set byteSet
	for c := range set {
		set[c] = (strings.IndexByte(listed, byte(c)) >= 0) == included
	}
	return &set
}

func skip(text string, at int, set *byteSet) int {
	for at < len(text) && set[text[at]] {
		at++
	}
	return at
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }
