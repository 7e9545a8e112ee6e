package xml

import (
	"strconv"
	"strings"

	"example.com/plainview/internal/input/text"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
)

// Data reads XML as it is written, comments included, as a browser shows XML that
// has no styles. Its text is marked so that a removal stays within one node or attribute.
func Data(source string) document.Parsed {
	file := text.NewFile(source, "&#x%X;")
	file.DropEscapes('&', decodeReference)
	return file.Parsed("xml", markValues)
}

// enclosures are the constructs whose content is not markup.
var enclosures = [...]struct{ opening, closing string }{{"<!--", "-->"}, {"<![CDATA[", "]]>"}}

func markValues(b *page.Block) {
	for at := 0; at < len(b.Text); {
		tag := indexFrom(b.Text, at, "<")
		text.AddValue(b, at, tag)
		at = markConstruct(b, tag)
	}
}

// markConstruct marks the values of the construct at an offset, and returns where it ends.
func markConstruct(b *page.Block, at int) int {
	for _, e := range enclosures {
		if strings.HasPrefix(b.Text[at:], e.opening) {
			end := indexFrom(b.Text, at+len(e.opening), e.closing)
			text.AddValue(b, at+len(e.opening), end)
			return end + len(e.closing)
		}
	}
	for at++; at < len(b.Text); at++ {
		switch b.Text[at] {
		case '>':
			return at + 1
		case '<': // the declarations in a DOCTYPE
			return at
		case '"', '\'':
			end := indexFrom(b.Text, at+1, b.Text[at:at+1])
			text.AddValue(b, at+1, end)
			at = end
		}
	}
	return at
}

// indexFrom returns the offset of the next sub in s, or the end of s.
func indexFrom(s string, from int, sub string) int {
	if next := strings.Index(s[from:], sub); next >= 0 {
		return from + next
	}
	return len(s)
}

// decodeReference decodes &#N; or &#xN; and returns its length. Anything else is one byte long.
func decodeReference(s string) (rune, int) {
	const longest = 16
	reference, _, closed := strings.Cut(s[:min(len(s), longest)], ";")
	digits, isNumeric := strings.CutPrefix(strings.ToLower(reference), "&#")
	base := 10
	if hex, found := strings.CutPrefix(digits, "x"); found {
		digits, base = hex, 16
	}
	if value, err := strconv.ParseInt(digits, base, 32); closed && isNumeric && err == nil {
		return rune(value), len(reference) + len(";")
	}
	return 0, 1
}
