package dom

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
)

// meter feeds the parser one tag at a time, and stops it when the tree passes
// the limit on nodes.
//
// Counting tags is not enough. The parser copies every unclosed formatting
// element into each paragraph that follows, so 24 KB can make two million nodes.
// Predicting the copies takes a second parser, which a page can set at odds with
// the first, so the meter looks at the parser's own list of those elements.
type meter struct {
	ctx   context.Context
	rest  string
	nodes int
	reads int
	err   error
	// expected is how many nodes the text would make with few copies.
	expected int

	formatting reflect.Value // the parser's list of active formatting elements
	seen       []uintptr     // what it held at the last look
	open       reflect.Value // the parser's stack of open elements, which it searches for each tag
	steps      int
}

// watch returns a parser option that shows m the parser's two lists of
// elements. The parser does not export them, hence the reflection, which only reads.
func watch[Option ~func(*Parser), Parser any](m *meter) Option {
	return func(p *Parser) {
		parser := reflect.ValueOf(p).Elem()
		m.formatting, m.open = parser.FieldByName("afe"), parser.FieldByName("oe")
		if m.formatting.Kind() != reflect.Slice || m.open.Kind() != reflect.Slice {
			m.err = errors.New("this version of golang.org/x/net/html cannot be held to the limit on nodes")
		}
	}
}

// Read stops short of each ">", so that the parser handles one tag and the text
// after it between two looks.
func (m *meter) Read(p []byte) (int, error) {
	if m.err == nil {
		m.err = m.check()
	}
	if m.err != nil {
		return 0, m.err
	}
	if m.rest == "" {
		return 0, io.EOF
	}
	piece := m.rest[:min(len(p), len(m.rest))]
	if end := strings.IndexByte(piece[1:], '>'); end >= 0 {
		piece = piece[:end+1]
	}
	m.countWritten(piece)
	m.rest = m.rest[len(piece):]
	return copy(p, piece), nil
}

func (m *meter) check() error {
	m.countFormatting()
	if m.nodes > limit.Nodes {
		return limit.Exceeded("nodes", limit.Nodes)
	}
	if m.nodes > m.expected {
		m.expected = limit.Nodes
		return admission.Outgrow(m.ctx)
	}
	if m.steps += m.open.Len() + len(m.seen); m.steps > limit.ParseSteps {
		return limit.Exceeded("steps of parsing HTML", limit.ParseSteps)
	}
	if m.reads++; m.reads%1024 == 1 {
		return m.ctx.Err()
	}
	return nil
}

// countWritten counts the text and the element that a piece spells out.
func (m *meter) countWritten(piece string) {
	tag := strings.IndexByte(piece, '<')
	if tag > 1 {
		m.nodes++
	}
	if tag >= 0 && (!strings.HasPrefix(piece[tag:], "</") || makesNode(piece[tag+2:])) {
		m.nodes++
	}
}

// makesNode reports whether what follows "</" can add a node: a stray </p> or
// </br> makes an element, and what has no name makes a comment.
func makesNode(endTag string) bool {
	name := endTag[:skip(endTag, 0, inTagName)]
	return name == "" || !isLetter(name[0]) || len(name) <= 2 && (strings.EqualFold(name, "p") || strings.EqualFold(name, "br"))
}

// countFormatting counts the elements that are new in the parser's list. One
// that is merely appended was written out, and has been counted.
func (m *meter) countFormatting() {
	length := m.formatting.Len()
	m.seen = m.seen[:min(length, len(m.seen))]
	// Elements are reopened from some point to the end of the list.
	for i := len(m.seen) - 1; i >= 0; i-- {
		element := m.formatting.Index(i)
		if element.Pointer() == m.seen[i] {
			break
		}
		m.seen[i] = element.Pointer()
		m.nodes += weight(element.Elem())
	}
	for i := len(m.seen); i < length; i++ {
		m.seen = append(m.seen, m.formatting.Index(i).Pointer())
	}
}

// weight is the cost of a copied element in nodes. Its attributes are copied
// with it, and later stages read their values once for each copy.
func weight(element reflect.Value) int {
	attributes := element.FieldByName("Attr")
	total := 1 + attributes.Len()/2
	for i := range attributes.Len() {
		total += attributes.Index(i).FieldByName("Val").Len() / 64
	}
	return total
}
