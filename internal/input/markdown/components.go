package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"example.com/plainview/internal/base/limit"
)

// component is a tag that is not HTML and stands on lines of its own, as an MDX
// component does. If it has an end tag, the blocks up to that are its children.
type component struct {
	ast.BaseBlock
	name        string
	tag         text.Segment
	hasChildren bool
	indent      int // of the child that is open
}

var kindComponent = ast.NewNodeKind("Component")

func (*component) Kind() ast.NodeKind { return kindComponent }

func (c *component) Dump(source []byte, level int) { ast.DumpHelper(c, source, level, nil, nil) }

// components parses them. As in MDX, the indentation of their children does not make code.
type components struct {
	tags  *tags
	meter *meter
}

func (components) Trigger() []byte                             { return []byte("<") }
func (components) CanInterruptParagraph() bool                 { return true }
func (components) CanAcceptIndentedLine() bool                 { return false }
func (components) Close(ast.Node, text.Reader, parser.Context) {}

func (p components) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	rest := bytes.TrimLeft(reader.Source()[line.Start:], " \t")
	start := len(reader.Source()) - len(rest)
	name, isEnd := nameAt(rest)
	if name == "" {
		return nil, parser.NoChildren
	}
	length, looked := tagLength(rest)
	p.meter.step(int64(looked) * stepsPerSearchedByte)
	after, _, _ := bytes.Cut(rest[length:], []byte("\n"))
	if length == 0 || !util.IsBlank(after) || p.tags.startsHTML(rest[:length], start) || !isEnd && p.tags.isHTML(rest[:length], name, false) {
		return nil, parser.NoChildren
	}
	c := &component{name: name, tag: text.NewSegment(start, start+length)}
	c.hasChildren = !isEnd && rest[length-2] != '/' && p.tags.lastEnd[strings.ToLower(name)] > start && len(pc.OpenedBlocks()) < limit.MarkdownDepth/2
	reader.AdvanceToEOL()
	return c, parser.NoChildren
}

// tagLength measures the JSX tag that s starts with, or returns 0. It also returns how far it looked.
func tagLength(s []byte) (length, looked int) {
	const longest = 16 << 10
	braces, quote := 0, byte(0)
	for i := 1; i < min(len(s), longest); i++ {
		switch c := s[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '{':
			braces++
		case c == '}':
			braces--
		case braces > 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return i + 1, i
		case c == '<' || c == '\n' && s[i-1] == '\n':
			return 0, i
		}
	}
	return 0, min(len(s), longest)
}

func (components) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	c := node.(*component)
	line, segment := reader.PeekLine()
	switch {
	case segment.Start < c.tag.Stop:
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	case !c.hasChildren:
		return parser.Close
	case util.IsBlank(line):
		return parser.Continue | parser.HasChildren
	}
	open := pc.OpenedBlocks()
	inner := open[slices.IndexFunc(open, func(b parser.Block) bool { return b.Node == node })+1:]
	width, _ := util.IndentWidth(line, reader.LineOffset())
	ends := c.endsAt(line, inner)
	if ends || len(inner) == 0 || ast.IsParagraph(inner[0].Node) {
		c.indent = width
	}
	reader.AdvanceAndSetPadding(util.IndentPosition(line, reader.LineOffset(), min(width, c.indent)))
	if ends {
		return parser.Close
	}
	return parser.Continue | parser.HasChildren
}

// endsAt reports whether a line is c's end tag, and not code or that of a namesake within it.
func (c *component) endsAt(line []byte, inner []parser.Block) bool {
	return string(bytes.TrimSpace(line)) == "</"+c.name+">" && !slices.ContainsFunc(inner, func(b parser.Block) bool {
		namesake, isComponent := b.Node.(*component)
		return isComponent && namesake.name == c.name && namesake.hasChildren || b.Node.Kind() == ast.KindFencedCodeBlock
	})
}
