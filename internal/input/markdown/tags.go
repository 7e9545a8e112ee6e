package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"example.com/plainview/internal/base/lazy"
)

// tags tells HTML from what only looks like it: Promise<object>, <PORT>, a tag
// that prose names, or an MDX component. Those are shown as they are written.
type tags struct {
	// lastEnd is the offset of the last end tag of each name, in lower case.
	lastEnd map[string]int
	// hasSheet is true if a stylesheet could hide an element of any name.
	hasSheet bool
}

func newTags(source []byte) *tags {
	t := &tags{lastEnd: map[string]int{}}
	for at := 0; ; at++ {
		next := bytes.IndexByte(source[at:], '<')
		if next < 0 {
			return t
		}
		at += next
		if name, isEnd := nameAt(source[at:]); isEnd {
			t.lastEnd[strings.ToLower(name)] = at
		}
	}
}

// nameAt returns the name of the tag that s starts with, or "".
func nameAt(s []byte) (name string, isEnd bool) {
	s, isEnd = bytes.CutPrefix(s[1:], []byte("/"))
	end := 0
	for end < len(s) && (isLetter(s[end]) || end > 0 && strings.IndexByte("0123456789-._", s[end]) >= 0) {
		end++
	}
	if end == 0 || end < len(s) && strings.IndexByte(" \t\n\f/>", s[end]) < 0 {
		return "", false
	}
	return string(s[:end]), isEnd
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// The elements of HTML, by what a start tag without an end tag means.
const (
	// standalone ones need none.
	standalone = " area base br col embed hr img input link meta source track wbr" +
		" body caption colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr "
	// swallowing ones would take the rest of the file out of sight.
	swallowing = " audio canvas datalist dialog iframe math meter noembed noframes noscript object plaintext progress script select" +
		" style svg template textarea title video xmp "
	ordinary = " a abbr acronym address article aside b bdi bdo big blockquote button center cite code data del details dfn dir div dl em" +
		" fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 header hgroup i ins kbd label legend main map mark marquee menu" +
		" nav nobr ol output picture pre q ruby s samp search section slot small span strike strong sub summary sup table time tt u ul var "
	// proseWords are standalone, but more often a placeholder when they have no attributes.
	proseWords = " area base body caption col embed head html img input link meta option source track "
)

func isAmong(name, list string) bool { return strings.Contains(list, " "+name+" ") }

var stylingAttribute = lazy.Regexp(`(?i)[\s"'/](?:(?:hidden|popover)(?:[\s/>]|=[^{])|(?:style|class|aria-hidden)\s*=\s*[^{\s])`)

// isHTML reports whether a start tag is HTML. isClosed tells whether an end tag follows it.
func (t *tags) isHTML(tag []byte, name string, isClosed bool) bool {
	lower := strings.ToLower(name)
	hasAttributes := len(bytes.Trim(tag[1+len(name):], " \t\n/>")) > 0
	isComponent := name != lower && name != strings.ToUpper(name)
	switch {
	case hasAttributes && stylingAttribute().Match(tag):
		return true
	case isClosed && (t.hasSheet || lower == "style" || lower == "script" || lower == "template"):
		return true
	case isComponent && (lower != "link" || !bytes.Contains(bytes.ToLower(tag), []byte("stylesheet"))):
		return false
	case isAmong(lower, standalone):
		return isClosed || hasAttributes || !isAmong(lower, proseWords)
	case isAmong(lower, ordinary):
		return isClosed || hasAttributes
	}
	return isClosed && isAmong(lower, swallowing)
}

// startsHTML reports whether the line at an offset starts an HTML block. The rest
// of the file is not parsed yet, so an end tag in code counts too.
func (t *tags) startsHTML(line []byte, offset int) bool {
	name, isEnd := nameAt(line)
	lower := strings.ToLower(name)
	switch {
	case name == "" || lower == "script" || lower == "style":
		return true
	case isEnd:
		return (name == lower || name == strings.ToUpper(name)) && isAmong(lower, standalone+swallowing+ordinary)
	}
	if end := bytes.IndexByte(line, '>'); end >= 0 {
		line = line[:end+1]
	}
	return t.isHTML(line, name, t.lastEnd[lower] > offset)
}

// htmlBlocks is the parser of HTML blocks, kept from lines that start with another
// kind of tag. Such a block would run to the next blank line, and take Markdown with it.
type htmlBlocks struct {
	parser.BlockParser
	tags *tags
}

func (p htmlBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if !p.tags.startsHTML(bytes.TrimLeft(line, " \t"), segment.Start) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}
