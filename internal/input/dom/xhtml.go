package dom

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
)

// ParseXHTML builds the tree of a page or an SVG drawing in the syntax of XML. Read as HTML, such a
// page would close other elements than a browser does, and so hide other text.
// One that is not well formed is an error, as it is in a browser.
func ParseXHTML(ctx context.Context, text string) (*html.Node, error) {
	return parseXML(ctx, text, &xhtmlBuilder{})
}

// ParseXML is [ParseXHTML] for a root of any vocabulary, which a browser draws if the document has styles.
func ParseXML(ctx context.Context, text string) (*html.Node, error) {
	return parseXML(ctx, text, &xhtmlBuilder{anyRoot: true})
}

func parseXML(ctx context.Context, text string, b *xhtmlBuilder) (*html.Node, error) {
	// The decoder gathers all of a tag's attributes before they can be counted.
	if strings.Count(text, "=") > limit.XHTMLAttributes {
		return nil, limit.Exceeded("attributes in XHTML", limit.XHTMLAttributes)
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	document := &html.Node{Type: html.DocumentNode}
	document.AppendChild(&html.Node{Type: html.DoctypeNode, Data: "html"}) // XML has no quirks mode
	b.open = document
	for hasDoctype := false; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && b.root != nil {
			return document, nil
		}
		if directive, ok := token.(xml.Directive); ok && b.root == nil && !hasDoctype {
			decoder.Entity, hasDoctype = withEntities(string(directive), strings.Count(text, "&")), true
		}
		if err != nil || !b.add(token) {
			line, _ := decoder.InputPos() // the decoder's own message may quote the document
			return nil, fmt.Errorf("the page is not well-formed XML, at line %d", line)
		}
		switch {
		case b.nodes > limit.Nodes:
			return nil, limit.Exceeded("nodes", limit.Nodes)
		case b.depth > limit.Depth:
			return nil, limit.Exceeded("nested elements", limit.Depth)
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
	}
}

var entityDeclaration = lazy.Regexp(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"<&]*)"|'([^'<&]*)')\s*>`)

// withEntities adds the entities that a doctype defines as plain text, as drawing programs
// do for namespaces and styles. One that could multiply the document is left undefined.
func withEntities(doctype string, references int) map[string]string {
	all := maps.Clone(xml.HTMLEntity)
	for _, match := range entityDeclaration().FindAllStringSubmatch(doctype, -1) {
		if value := match[2] + match[3]; len(value)*references <= limit.TextBytes {
			all[match[1]] = value
		}
	}
	return all
}

type xhtmlBuilder struct {
	anyRoot      bool
	root, open   *html.Node
	space        string // of HTML's elements, which is the root's
	sheets       []*html.Node
	text         []byte // since the last tag, across comments and CDATA sections
	nodes, depth int
}

// add reports whether the token may stand where it does.
func (b *xhtmlBuilder) add(token xml.Token) bool {
	switch t := token.(type) {
	case xml.StartElement:
		b.endText()
		if b.depth == 0 {
			if !b.begin(t.Name) {
				return false
			}
		}
		n := b.element(t)
		b.open.AppendChild(n)
		b.open, b.depth, b.nodes = n, b.depth+1, b.nodes+1+len(t.Attr)/2
		if b.root == nil {
			b.setRoot(n)
		}
	case xml.EndElement:
		b.endText()
		b.open, b.depth = b.open.Parent, b.depth-1
	case xml.CharData:
		b.text = append(b.text, t...)
	case xml.ProcInst:
		if t.Target == "xml-stylesheet" && b.root == nil {
			b.sheets, b.nodes = append(b.sheets, sheetLink(string(t.Inst))), b.nodes+1
		}
	}
	return true
}

// drawingRules show an <svg> in a page as a browser shows one that is a document.
const drawingRules = `@layer { body { margin: 0 } body > svg { display: block; overflow: visible }
	body > svg:not([width]) { width: 100vw } body > svg:not([height]) { height: 100vh } }`

// begin reports whether an element may be the root. A drawing is put in a page of its own.
func (b *xhtmlBuilder) begin(name xml.Name) bool {
	switch {
	case b.root != nil:
		return false
	case b.anyRoot || name.Local == "svg" && namespaces[name.Space] == "svg":
		root, style, body := newElement(atom.Html), newElement(atom.Style), newElement(atom.Body)
		style.AppendChild(&html.Node{Type: html.TextNode, Data: drawingRules})
		root.AppendChild(style)
		b.open.AppendChild(root)
		b.setRoot(root)
		root.AppendChild(body)
		b.open, b.space = body, xhtmlNamespace
		return true
	}
	b.space = name.Space
	return name.Local == "html" && namespaces[name.Space] == ""
}

func (b *xhtmlBuilder) setRoot(n *html.Node) {
	b.root = n
	for _, link := range b.sheets {
		n.AppendChild(link)
	}
}

func newElement(tag atom.Atom) *html.Node {
	return &html.Node{Type: html.ElementNode, Data: tag.String(), DataAtom: tag}
}

func (b *xhtmlBuilder) endText() {
	if len(b.text) > 0 && b.depth > 0 {
		b.open.AppendChild(&html.Node{Type: html.TextNode, Data: string(b.text)})
		b.nodes++
	}
	b.text = b.text[:0]
}

const xhtmlNamespace = "http://www.w3.org/1999/xhtml"

var namespaces = map[string]string{"http://www.w3.org/2000/svg": "svg", "http://www.w3.org/1998/Math/MathML": "math"}

func (b *xhtmlBuilder) element(t xml.StartElement) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: t.Name.Local, Namespace: namespaces[t.Name.Space]}
	if n.Namespace == "" && t.Name.Space != b.space {
		if b.anyRoot {
			return foreignElement(t)
		}
		n.Data = "x-" + n.Data // in another vocabulary, neither its name nor its attributes mean anything
		return n
	}
	n.DataAtom = atom.Lookup([]byte(n.Data))
	for _, a := range t.Attr {
		switch {
		case a.Name.Space == "http://www.w3.org/1999/xlink" && n.Namespace == "svg":
			n.Attr = append(n.Attr, html.Attribute{Namespace: "xlink", Key: a.Name.Local, Val: a.Value})
		case a.Name.Space == "" && a.Name.Local != "shadowrootmode": // only HTML's parser attaches shadow trees
			n.Attr = append(n.Attr, html.Attribute{Key: a.Name.Local, Val: a.Value})
		}
	}
	return n
}

// foreignElement keeps what a stylesheet can select an element of another vocabulary
// by: its name and its attributes, but for those that only mean something in HTML.
func foreignElement(t xml.StartElement) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: t.Name.Local, Namespace: "other"}
	for _, a := range t.Attr {
		if a.Name.Space == "" && a.Name.Local != "style" && a.Name.Local != "class" {
			n.Attr = append(n.Attr, html.Attribute{Key: a.Name.Local, Val: a.Value})
		}
	}
	return n
}

// sheetLink returns the <link> that means what an xml-stylesheet instruction does.
func sheetLink(instruction string) *html.Node {
	tokens := html.NewTokenizer(strings.NewReader("<link " + instruction + ">"))
	tokens.Next()
	rel, attributes := "stylesheet", tokens.Token().Attr
	if slices.Contains(attributes, html.Attribute{Key: "alternate", Val: "yes"}) {
		rel = "alternate stylesheet"
	}
	return &html.Node{Type: html.ElementNode, Data: "link", DataAtom: atom.Link, Attr: append([]html.Attribute{{Key: "rel", Val: rel}}, attributes...)}
}
