package docx

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/limit"
)

// node is an XML element. Names have the usual prefix of their namespace,
// whichever the file chose. The methods take a nil node for an empty one.
type node struct {
	name       string
	text       string
	attributes []attribute
	children   []*node
}

type attribute struct{ name, value string }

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
			parent.children, open, chars = append(parent.children, n), append(open, n), chars[:0]
			*count += 1 + len(n.attributes)/attributesPerElement
		case xml.EndElement:
			if parent.name == "w:numPr" && len(parent.children) > mostInNumbering {
				return nil, errDamaged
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

func (n *node) attribute(name string) string {
	if n != nil {
		for _, a := range n.attributes {
			if a.name == name {
				return a.value
			}
		}
	}
	return ""
}

// value returns the attribute that most elements have.
func (n *node) value() string { return n.attribute("w:val") }

// isOn reports whether a switch is present, and not set to false.
func (n *node) isOn() bool {
	return n != nil && !isFalse(n.value())
}

func isFalse(value string) bool { return value == "0" || value == "false" || value == "off" }
func isTrue(value string) bool  { return value == "1" || value == "true" || value == "on" }

// number returns an attribute's number, or otherwise.
func (n *node) number(name string, otherwise float64) float64 {
	value, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(n.attribute(name)), "%"), 64)
	if err != nil || math.IsNaN(value) {
		return otherwise
	}
	return value
}

// twips returns a length that is given in twentieths of a point, in points.
func (n *node) twips(name string) float64 { return points(n.attribute(name), 1.0/20) }

var pointsPerUnit = map[string]float64{"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "pi": 12, "px": 0.75}

// points converts a length, which is in bareUnit points unless it names a unit. A bad one is 0.
func points(length string, bareUnit float64) float64 {
	length = strings.TrimSpace(length)
	digits := strings.TrimRight(length, "ptincmx")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(value) {
		return 0
	}
	if digits == length {
		return value * bareUnit
	}
	return value * pointsPerUnit[length[len(digits):]]
}

// child follows a path of names. Of several children with one name, the last counts.
func (n *node) child(path ...string) *node {
	for _, name := range path {
		var found *node
		for c := range n.all(name) {
			found = c
		}
		n = found
	}
	return n
}

// each returns the children, with the first alternative in place of mc:AlternateContent.
// Its fallback says the same to older programs.
func (n *node) each() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.visit(yield) }
}

func (n *node) visit(yield func(*node) bool) bool {
	if n == nil {
		return true
	}
	for _, c := range n.children {
		if c.name == "mc:AlternateContent" {
			if !c.alternative().visit(yield) {
				return false
			}
		} else if !yield(c) {
			return false
		}
	}
	return true
}

// alternative returns the first choice that requires only what Word knows, or else the fallback.
func (n *node) alternative() *node {
	for _, c := range n.children {
		isKnown := strings.Contains(" wps wpg wpc wp14 w14 w15 a14 v ", " "+c.attribute("Requires")+" ")
		if c.name == "mc:Choice" && isKnown || c.name == "mc:Fallback" {
			return c
		}
	}
	return nil
}

// all returns the children of a name.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		n.visit(func(c *node) bool { return c.name != name || yield(c) })
	}
}

// descendants returns the outermost elements of a name below n.
func (n *node) descendants(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		var search func(*node) bool
		search = func(c *node) bool {
			if c.name == name {
				return yield(c)
			}
			return c.visit(search)
		}
		n.visit(search)
	}
}
