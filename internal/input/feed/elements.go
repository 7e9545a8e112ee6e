package feed

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
)

// element is an element of a feed. Its name is in lower case, and has the usual
// prefix of its namespace, whichever the feed chose.
type element struct {
	name       string
	attributes []html.Attribute
	base       string // its xml:base, resolved, or ""
	text       string
	// markup is the content as HTML, for a field of prose that holds elements.
	markup   string
	children []*element
}

func (e *element) attribute(name string) string {
	if i := slices.IndexFunc(e.attributes, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return strings.TrimSpace(e.attributes[i].Val)
	}
	return ""
}

var usualPrefixes = map[string]string{
	"http://www.w3.org/2005/atom":                "",
	"http://purl.org/rss/1.0/":                   "",
	"http://purl.org/rss/1.0/modules/content/":   "content:",
	"http://purl.org/dc/elements/1.1/":           "dc:",
	"http://purl.org/dc/terms/":                  "dc:",
	"http://search.yahoo.com/mrss/":              "media:",
	"http://www.itunes.com/dtds/podcast-1.0.dtd": "itunes:",
	"http://a9.com/-/spec/opensearch/1.1/":       "opensearch:",
}

// proseFields may hold HTML that is not escaped, and need not be well formed.
var proseFields = []string{"title", "subtitle", "description", "summary", "content", "content:encoded", "media:description", "itunes:summary"}

// parser reads XML with the HTML tokenizer, which accepts the faults that feed
// readers forgive: control characters, bare ampersands and HTML's entities.
type parser struct {
	tokens   *html.Tokenizer
	address  string            // of the feed
	prefixes map[string]string // from the feed's own to the usual ones
	isAtom   bool
}

// parse returns the root element of a feed. One that is cut short keeps what it has.
func parse(ctx context.Context, text, address string) (*element, error) {
	p := &parser{tokens: html.NewTokenizer(strings.NewReader(text)), address: address, prefixes: map[string]string{}}
	p.tokens.AllowCDATA(true)
	top := &element{}
	open := []*element{top}
	var pending strings.Builder // the text since the last start tag
	for count := 0; ctx.Err() == nil; count++ {
		parent := open[len(open)-1]
		switch kind := p.next(); kind {
		case html.ErrorToken:
			return append(top.children, top)[0], nil
		case html.TextToken:
			text, _ := p.text()
			pending.WriteString(text)
		case html.EndTagToken:
			name := p.nameOf(p.tokens.Token())
			parent.text += strings.TrimSpace(pending.String())
			pending.Reset()
			for i := len(open) - 1; i > 0; i-- {
				if open[i].name == name {
					open = open[:i]
					break
				}
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := p.tokens.Token()
			e := p.element(tag, parent)
			pending.Reset()
			p.isAtom = p.isAtom || parent == top && e.name == "feed"
			if kind == html.StartTagToken && slices.Contains(proseFields, e.name) {
				p.readProse(e, tag.Data)
			} else if kind == html.StartTagToken {
				open = append(open, e)
			}
		}
		if len(open) > limit.Depth {
			return nil, limit.Exceeded("nested elements", limit.Depth)
		}
		if count > 2*limit.Nodes {
			return nil, limit.Exceeded("nodes", limit.Nodes)
		}
	}
	return nil, ctx.Err()
}

func (p *parser) next() html.TokenType {
	kind := p.tokens.Next()
	p.tokens.NextIsNotRawText() // in XML, <title> is an element like any other
	return kind
}

// text returns the current text token, and whether it is a CDATA section.
func (p *parser) text() (string, bool) {
	if data, isCDATA := strings.CutPrefix(string(p.tokens.Raw()), "<![CDATA["); isCDATA {
		return strings.TrimSuffix(data, "]]>"), true
	}
	return string(p.tokens.Text()), false
}

func (p *parser) element(tag html.Token, parent *element) *element {
	e := &element{attributes: tag.Attr, base: parent.base}
	for _, a := range tag.Attr {
		prefix, declares := strings.CutPrefix(a.Key, "xmlns:")
		if usual, known := usualPrefixes[strings.ToLower(a.Val)]; declares && known {
			p.prefixes[prefix] = usual
		}
	}
	if base := e.attribute("xml:base"); base != "" {
		// A longer base would be copied into every link, and then be too long to emit.
		if e.base = resolve(cmp.Or(parent.base, p.address), base); len(e.base) > limit.LinkBytes {
			e.base = ""
		}
	}
	e.name = p.nameOf(tag)
	parent.children = append(parent.children, e)
	return e
}

func (p *parser) nameOf(tag html.Token) string {
	prefix, local, hasPrefix := strings.Cut(tag.Data, ":")
	if usual, known := p.prefixes[prefix]; hasPrefix && known {
		return usual + local
	}
	return tag.Data
}

// readProse reads up to the end tag of a field, as text and as HTML.
func (p *parser) readProse(e *element, name string) {
	var text, markup strings.Builder
	hasElements, inStyle := false, false
	for depth, kind := 1, p.next(); kind != html.ErrorToken; kind = p.next() {
		if kind == html.TextToken {
			data, isCDATA := p.text()
			text.WriteString(data)
			if !inStyle && (p.isAtom || !isCDATA) { // in RSS, a CDATA section holds HTML
				data = html.EscapeString(data)
			}
			markup.WriteString(data)
			continue
		}
		tag := p.tokens.Token()
		if tag.Data == name && kind == html.StartTagToken {
			depth++
		} else if tag.Data == name && kind == html.EndTagToken {
			depth--
		}
		if depth == 0 {
			break
		}
		if kind != html.CommentToken && kind != html.DoctypeToken {
			tag.Data = tag.Data[strings.IndexByte(tag.Data, ':')+1:]
			markup.WriteString(tag.String())
			if kind == html.SelfClosingTagToken && tag.Data != "br" {
				markup.WriteString("</" + tag.Data + ">") // HTML would leave it open
			}
			hasElements, inStyle = true, kind == html.StartTagToken && tag.Data == "style"
		}
	}
	if e.text = strings.TrimSpace(text.String()); hasElements {
		e.markup = markup.String()
	}
}
