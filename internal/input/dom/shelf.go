package dom

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
)

// Two thirds of a page's bytes are attributes, scripts and styles. The parser
// copies each of them several times, although almost none bear on the shape of
// the tree. So they are put on a shelf, each tag gets one short attribute as a
// ticket for its own, and they are handed back once the tree is built.
//
// Where the tags are is only guessed here. The tree then shows whether the parser
// agreed about every one of them; if not, the original is parsed after all.

// ticketMark begins a ticket. A document that has one of its own is not shelved.
const ticketMark = '\x01'

type shelf struct {
	items []item
	spare []html.Attribute // room for the next items' attributes
}

type item struct {
	attributes []html.Attribute
	body       string // of a script or a style
	length     int    // of the tag
	claimed    bool
}

// shelve returns text with tickets in place of what it puts on s.
func (s *shelf) shelve(text string) string {
	if strings.IndexByte(text, ticketMark) >= 0 || strings.IndexByte(text, 0) >= 0 {
		return text
	}
	// Most tags come in pairs. Any past this many are left to the parser.
	s.items = make([]item, 0, min(strings.Count(text, "<")/2+1, limit.Nodes/8))
	var slim strings.Builder
	slim.Grow(len(text) / 2)
	var digits [20]byte
	var scratch [maxPlainAttributes]html.Attribute
	copied, inSVG := 0, false
	for at := 0; len(s.items) < cap(s.items); {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 || at+next+1 == len(text) {
			break
		}
		at += next
		rest := text[at:]
		if !isLetter(rest[1]) {
			inSVG = inSVG && !strings.HasPrefix(rest, "</svg") && !strings.HasPrefix(rest, "</math")
			at += max(1, commentLength(rest))
			continue
		}
		tag := readStartTag(rest, scratch[:])
		inSVG = inSVG || (tag.name == "svg" || tag.name == "math") && !tag.selfClosing
		body := rawBody(tag.name, rest[tag.length:])
		end := at + tag.length + len(body)
		if !isPlainCode(tag, body) || inSVG {
			body = ""
		}
		if tag.isPlain && len(tag.attributes)+len(body) > 0 && parserIgnores(tag.name, tag.attributes, inSVG || tag.name == "svg") {
			slim.WriteString(text[copied : at+1+len(tag.name)])
			slim.WriteString(" " + string(ticketMark))
			slim.Write(strconv.AppendInt(digits[:0], int64(len(s.items)), 10))
			if tag.selfClosing {
				slim.WriteString(" /")
			}
			slim.WriteByte('>')
			s.add(tag, body)
			copied = at + tag.length + len(body)
		}
		at = end
	}
	slim.WriteString(text[copied:])
	return slim.String()
}

func (s *shelf) add(tag startTag, body string) {
	count := len(tag.attributes)
	if len(s.spare) < count {
		s.spare = make([]html.Attribute, max(count, min(len(s.items), 256)))
	}
	attributes := s.spare[:count:count]
	s.spare = s.spare[copy(attributes, tag.attributes):]
	if tag.name == "a" { // as the parser does for formatting elements
		slices.SortFunc(attributes, func(a, b html.Attribute) int { return strings.Compare(a.Key, b.Key) })
	}
	s.items = append(s.items, item{attributes: attributes, body: withLineFeeds(body), length: tag.length})
}

func commentLength(text string) int {
	if !strings.HasPrefix(text, "<!--") {
		return 0
	}
	before, _, _ := strings.Cut(text, "-->")
	return len(before)
}

// rawBody returns what precedes the end tag of an element that holds no tags.
func rawBody(name, text string) string {
	switch name {
	case "script", "style", "noscript", "textarea", "title", "iframe", "noembed", "noframes", "xmp":
	default:
		return ""
	}
	for at := 0; ; at += 2 {
		next := strings.Index(text[at:], "</")
		if next < 0 {
			return text
		}
		at += next
		if end := at + 2 + len(name); end <= len(text) && strings.EqualFold(text[at+2:end], name) {
			return text[:at]
		}
	}
}

// isPlainCode reports whether the parser would pass body on as it stands. A
// comment within a script can change where the script ends.
func isPlainCode(tag startTag, body string) bool {
	return (tag.name == "style" || tag.name == "script" && !strings.Contains(body, "<!--")) && !tag.selfClosing
}

// parserIgnores reports whether the parser neither reads nor renames an element's attributes.
func parserIgnores(name string, attributes []html.Attribute, foreign bool) bool {
	switch name {
	case "html", "head", "body", "input", "annotation-xml",
		// These are compared with one another when they are left open.
		"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return false
	}
	return !foreign || name != "a" && !slices.ContainsFunc(attributes, mayBeRenamed)
}

// mayBeRenamed reports whether a may be one of those that SVG spells with capitals.
func mayBeRenamed(a html.Attribute) bool {
	switch a.Key {
	case "d", "fill", "stroke", "class", "id", "style", "transform":
		return false
	}
	return !strings.Contains(a.Key, "-")
}

// restore hands back what was shelved. It reports whether the tree is now
// exactly the one that the original text would have given.
func (s *shelf) restore(root *html.Node, budget int) bool {
	claimed := 0
	for n := range root.Descendants() {
		if len(n.Attr) != 1 || n.Attr[0].Key == "" || n.Attr[0].Key[0] != ticketMark {
			continue
		}
		number, err := strconv.Atoi(n.Attr[0].Key[1:])
		if err != nil || number < 0 || number >= len(s.items) {
			return false
		}
		it := &s.items[number]
		if !parserIgnores(n.Data, it.attributes, n.Namespace != "") {
			return false
		}
		// An unclosed link is copied into what follows, and the meter saw only its ticket.
		if budget -= it.length; budget < 0 {
			return false
		}
		if n.Attr = it.attributes; it.body != "" {
			if n.Namespace != "" || n.FirstChild != nil || n.Data != "script" && n.Data != "style" {
				return false
			}
			n.AppendChild(&html.Node{Type: html.TextNode, Data: it.body})
		}
		if !it.claimed {
			it.claimed = true
			claimed++
		}
	}
	return claimed == len(s.items)
}
