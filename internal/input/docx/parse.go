package docx

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"example.com/plainview/internal/base/limit"
)

// prefixes has the namespaces that are read, by the end of their transitional and strict names.
var prefixes = map[string]string{
	"wordprocessingml/2006/main": "w:", "wordprocessingml/main": "w:",
	"officeDocument/2006/relationships": "r:", "officeDocument/relationships": "r:",
	"officeDocument/2006/math": "m:", "officeDocument/math": "m:",
	"drawingml/2006/main": "a:", "drawingml/main": "a:",
	"drawingml/2006/wordprocessingDrawing": "wp:", "drawingml/wordprocessingDrawing": "wp:",
	"package/2006/relationships": "rel:", "markup-compatibility/2006": "mc:",
	"word/2010/wordml": "w14:", "word/2010/wordprocessingShape": "wps:",
	"word/2010/wordprocessingGroup": "wpg:", "word/2010/wordprocessingCanvas": "wpc:",
	"word/2010/wordprocessingDrawing": "wp14:", "word/2012/wordml": "w15:", "drawing/2010/main": "a14:",
	"urn:schemas-microsoft-com:vml": "v:", "": "",
}

// unknownPrefix stands for any other namespace.
const unknownPrefix = "other:"

func prefixOf(space string) string {
	for _, site := range [...]string{"http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/", "http://schemas.microsoft.com/office/"} {
		if end, found := strings.CutPrefix(space, site); found && prefixes[end] != "" {
			return prefixes[end]
		}
	}
	if prefix, known := prefixes[space]; known && !strings.Contains(space, "/") {
		return prefix
	}
	return unknownPrefix
}

// parseXML returns the root element, and adds the number of elements to count.
func parseXML(ctx context.Context, text string, count *int) (*node, error) {
	// The decoder gathers all of a tag's attributes before they can be counted.
	for tag := range strings.SplitSeq(text, "<") {
		if len(tag) > limit.XHTMLAttributes && strings.Count(tag, "=") > limit.XHTMLAttributes {
			return nil, errDamaged
		}
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	names := nameTable{}
	open := []*node{{}}
	var chars []byte
	choices := alternatives{spaces: map[string]string{}}
	for ctx.Err() == nil {
		token, err := decoder.Token()
		parent := open[len(open)-1]
		if errors.Is(err, io.EOF) && len(parent.children) == 1 {
			return parent.children[0], nil
		}
		if err != nil {
			return nil, errDamaged // the decoder's own message may quote the document
		}
		switch t := token.(type) {
		case xml.StartElement:
			n := names.node(t)
			choices.declare(t.Attr)
			parent.children, open, chars = append(parent.children, n), append(open, n), chars[:0]
			*count += 1 + len(n.attributes)/attributesPerElement
		case xml.EndElement:
			if parent.name == "w:numPr" && len(parent.children) > mostInNumbering {
				return nil, errDamaged
			}
			if parent.name == "mc:AlternateContent" {
				choices.choose(parent)
			}
			parent.text, open, chars = string(chars), open[:len(open)-1], chars[:0]
		case xml.CharData:
			chars = append(chars, t...)
		}
		if *count > limit.WordElements {
			return nil, limit.Exceeded("XML elements of a Word file", limit.WordElements)
		}
		if len(open) > limit.Depth {
			return nil, limit.Exceeded("nested elements", limit.Depth)
		}
	}
	return nil, ctx.Err()
}

// mostInNumbering bounds a w:numPr, which has two children and is searched for each list that inherits it.
const mostInNumbering = 16

// attributesPerElement is how many attributes take the memory of one element.
const attributesPerElement = 4

// nameTable keeps one copy of each name.
type nameTable map[xml.Name]string

func (t nameTable) of(name xml.Name) string {
	known, found := t[name]
	if !found {
		known = prefixOf(name.Space) + name.Local
		t[name] = known
	}
	return known
}

func (t nameTable) node(start xml.StartElement) *node {
	// Elements of Word have fewer, and the bound keeps looking one up cheap.
	const mostAttributes = 64
	n := &node{name: t.of(start.Name)}
	for _, a := range start.Attr {
		name := t.of(a.Name)
		if !strings.HasPrefix(name, "w:rsid") && !strings.HasPrefix(name, unknownPrefix) {
			n.attributes = append(n.attributes, attribute{name, a.Value})
		}
	}
	if len(n.attributes) > mostAttributes {
		n.name, n.attributes = unknownPrefix, nil
	}
	return n
}
