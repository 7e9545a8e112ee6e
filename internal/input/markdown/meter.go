package markdown

import (
	"bytes"
	"context"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"example.com/plainview/internal/base/limit"
)

// What the parser's searches cost, in steps of about one byte looked at.
const (
	stepsPerOpenBlock      = 64
	stepsPerFootnotePair   = 8
	stepsPerPipePair       = 16
	stepsPerDefinitionLine = 4
	stepsPerSearchedByte   = 4
)

// meter bounds the Markdown parser, which takes quadratic time within a block
// and has no limits of its own. It joins the parser as its context, an inline
// parser and a paragraph transformer, changes nothing, and panics to stop it.
type meter struct {
	parser.Context
	request context.Context
	err     error

	parts        int // lines, marks and cells
	steps        int64
	linkBytes    int
	escapedPipes int64
}

func (m *meter) stop(err error) {
	if err != nil {
		m.err = err
		panic(err)
	}
}

func (m *meter) count(parts int) {
	if m.parts += parts; m.parts > limit.MarkdownParts {
		m.stop(limit.Exceeded("lines, marks and cells of Markdown", limit.MarkdownParts))
	}
}

func (m *meter) step(steps int64) {
	if m.steps += steps; m.steps > limit.MarkdownSteps {
		m.stop(limit.Exceeded("steps of parsing Markdown", limit.MarkdownSteps))
	}
	m.stop(m.request.Err())
}

// OpenedBlocks is called for each line, which is matched against every open block.
func (m *meter) OpenedBlocks() []parser.Block {
	blocks := m.Context.OpenedBlocks()
	m.step(int64(len(blocks)) * stepsPerOpenBlock)
	return blocks
}

// SetOpenedBlocks is called as each block opens or closes.
func (m *meter) SetOpenedBlocks(blocks []parser.Block) {
	if len(blocks) > limit.MarkdownDepth {
		m.stop(limit.Exceeded("nested Markdown blocks", limit.MarkdownDepth))
	}
	if len(blocks) > len(m.Context.OpenedBlocks()) {
		m.count(1)
	}
	m.Context.SetOpenedBlocks(blocks)
}

// Reference is called for each use of a link definition, which is written out every time.
func (m *meter) Reference(label string) (parser.Reference, bool) {
	reference, found := m.Context.Reference(label)
	if found {
		if m.linkBytes += len(reference.Destination()) + len(reference.Title()); m.linkBytes > limit.AllLinkBytes {
			m.stop(limit.Exceeded("bytes of link targets", limit.AllLinkBytes))
		}
	}
	return reference, found
}

// Trigger lists the marks at which the parser may search the whole of their block.
func (m *meter) Trigger() []byte { return []byte("[]*_~<`") }

// Parse charges a mark for that search.
func (m *meter) Parse(parent ast.Node, _ text.Reader, _ parser.Context) ast.Node {
	lines := parent.Lines()
	m.count(1)
	m.step(int64(lines.At(lines.Len()-1).Stop - lines.At(0).Start))
	return nil
}

// Transform charges a paragraph for the table or the definitions that it may be.
func (m *meter) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	columns, definitions := 0, 0
	for i := range lines.Len() {
		segment := lines.At(i)
		line := bytes.TrimSpace(segment.Value(reader.Source()))
		if len(bytes.Trim(line, "|-: \t")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|"))+1)
		}
		if bytes.Contains(line, []byte("]:")) {
			definitions++
		}
		// Each escaped pipe in a table is compared with all the others.
		for range bytes.Count(line, []byte(`\|`)) {
			m.escapedPipes++
			m.step(m.escapedPipes * stepsPerPipePair)
		}
	}
	m.count(columns * lines.Len())
	m.step(int64(definitions) * int64(lines.Len()) * stepsPerDefinitionLine)
}
