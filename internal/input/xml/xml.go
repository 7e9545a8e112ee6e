// Package xml reads XML. What a browser or a feed reader would draw becomes a
// tree, so that its hidden text is withheld. Other XML is data, and comes out exactly.
package xml

import (
	"context"
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/input/feed"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
)

const (
	xhtmlSpace = "http://www.w3.org/1999/xhtml"
	svgSpace   = "http://www.w3.org/2000/svg"
)

// Recognises knows XML by its declaration, and a feed by its root.
func Recognises(head document.Raw) bool {
	start := string(mediatype.TextStart(head.Body))
	root, _ := rootOf(start)
	return strings.HasPrefix(start, "<?xml") || strings.HasPrefix(start, "<") && feed.IsRoot(root)
}

// Read refuses XHTML and SVG that are not well formed, as a browser does. It never shows their source.
func Read(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	root, hasSheet := rootOf(raw.Text)
	if feed.IsRoot(root) {
		if parsed, isFeed, err := feed.ReadXML(ctx, raw); isFeed {
			return parsed, err
		}
	}
	switch {
	case strings.EqualFold(root, "html"):
		tree, err := dom.ParseXHTML(ctx, raw.Text)
		return document.Parsed{Tree: tree, BrowserType: "application/xhtml+xml"}, err
	case root == "svg" && strings.Contains(raw.Text, svgSpace) || hasSheet || holdsMarkup(ctx, raw.Text):
		tree, err := dom.ParseXML(ctx, raw.Text)
		if err == nil {
			moveRootSelectors(tree)
		}
		return document.Parsed{Tree: tree}, err
	}
	return Data(raw.Text), ctx.Err()
}

// moveRootSelectors makes :root mean the document's own root, which [dom.ParseXML] puts in a page's <body>.
func moveRootSelectors(tree *html.Node) {
	for n := range tree.Descendants() {
		if n.Type == html.TextNode && n.Parent.DataAtom == atom.Style {
			n.Data = strings.ReplaceAll(n.Data, ":root", ":is(:root>*>*)")
		}
	}
}

// rootOf returns the root element's name without its prefix, and whether a CSS
// stylesheet is named before it. It passes over anything else, such as a server's warning.
func rootOf(source string) (name string, hasSheet bool) {
	for at := indexFrom(source, 0, "<"); at < len(source); at = indexFrom(source, at, "<") {
		switch rest := source[at:]; {
		case strings.HasPrefix(rest, "<!--"):
			at = indexFrom(source, at, "-->")
		case strings.HasPrefix(rest, "<?"):
			instruction, _, _ := strings.Cut(rest, "?>")
			isCSS := strings.Contains(instruction, "text/css") || !strings.Contains(instruction, "type")
			hasSheet = hasSheet || strings.HasPrefix(instruction, "<?xml-stylesheet") && isCSS
			at += len(instruction)
		case strings.HasPrefix(rest, "<!"):
			at = declarationEnd(source, at)
		default:
			name = rest[1:]
			if end := strings.IndexAny(name, " \t\r\n/>"); end >= 0 {
				name = name[:end]
			}
			return name[strings.IndexByte(name, ':')+1:], hasSheet
		}
	}
	return "", false
}

// declarationEnd returns where a DOCTYPE or a declaration in it ends, or the next one starts.
func declarationEnd(source string, at int) int {
	for at++; at < len(source) && source[at] != '>' && source[at] != '<'; at++ {
		if source[at] == '"' || source[at] == '\'' {
			at = indexFrom(source, at+1, source[at:at+1])
		}
	}
	return min(at, len(source))
}

// holdsMarkup reports whether XHTML or SVG within other XML has text or a stylesheet.
// A browser then draws the document. A sitemap's empty <xhtml:link> leaves it data.
func holdsMarkup(ctx context.Context, source string) bool {
	if !strings.Contains(source, xhtmlSpace) && !strings.Contains(source, svgSpace) && !strings.Contains(source, "&#") {
		return false
	}
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for open := 0; ctx.Err() == nil; { // open counts the elements from the outermost of XHTML or SVG
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		switch t := token.(type) {
		case xml.StartElement:
			if open > 0 || t.Name.Space == xhtmlSpace || t.Name.Space == svgSpace {
				open++
			}
			for _, a := range t.Attr {
				if open > 0 && a.Name.Local == "rel" && strings.Contains(strings.ToLower(a.Value), "stylesheet") {
					return true
				}
			}
		case xml.EndElement:
			open = max(open-1, 0)
		case xml.CharData:
			if open > 0 && strings.TrimSpace(string(t)) != "" {
				return true
			}
		}
	}
	return false
}
