package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"example.com/plainview/internal/base/lazy"
)

// TeX becomes code, with its delimiters. As Markdown it would lose backslashes,
// asterisks and underscores.

// inlineTeX parses $x$, $$x$$, \(x\) and \[x\] within a line.
type inlineTeX struct{ meter *meter }

func (inlineTeX) Trigger() []byte { return []byte(`$\`) }

func (p inlineTeX) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	const longest = 2 << 10
	line, segment := reader.PeekLine()
	line = line[:min(len(line), longest)]
	if line[0] == '$' || bytes.HasPrefix(line, []byte(`\(`)) || bytes.HasPrefix(line, []byte(`\[`)) {
		p.meter.step(int64(len(line)) * stepsPerSearchedByte)
	}
	length := formulaLength(line)
	if length == 0 || bytes.IndexByte(line[:length], '`') >= 0 || mayHide(string(line[:length])) {
		return nil
	}
	code := ast.NewCodeSpan()
	code.AppendChild(code, ast.NewRawTextSegment(segment.WithStop(segment.Start+length)))
	reader.Advance(length)
	return code
}

var texSyntax = lazy.Regexp(`\\[a-zA-Z]{2}|[^\\][_^]| = `)

// formulaLength measures the formula that s starts with, or returns 0.
func formulaLength(s []byte) int {
	through := func(closing string) int {
		if end := bytes.Index(s[2:], []byte(closing)); end > 0 {
			return 2 + end + len(closing)
		}
		return 0
	}
	switch {
	case len(s) < len("$x$"):
	case s[0] == '$' && s[1] == '$':
		return through("$$")
	case s[0] == '$':
		return dollarLength(s)
	case s[1] == '(' || s[1] == '[':
		// These are also Markdown's escapes for plain brackets.
		closing := `\)`
		if s[1] == '[' {
			closing = `\]`
		}
		if length := through(closing); texSyntax().Match(s[:length]) {
			return length
		}
	}
	return 0
}

// dollarLength follows Pandoc, whose rule leaves "$5 and $10" and "$HOME/$USER" alone:
// no space inside either sign, and no digit or letter after the second unless there is TeX between.
func dollarLength(s []byte) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '$':
			startsWord := i+1 < len(s) && util.IsAlphaNumeric(s[i+1])
			if util.IsSpace(s[1]) || util.IsSpace(s[i-1]) || startsWord && !texSyntax().Match(s[:i]) {
				return 0
			}
			return i + 1
		}
	}
	return 0
}

// texBlock is a formula on lines of its own.
type texBlock struct {
	ast.BaseBlock
	end int // the offset in the source at which it ends
}

var kindTeXBlock = ast.NewNodeKind("TeXBlock")

func (*texBlock) Kind() ast.NodeKind { return kindTeXBlock }
func (*texBlock) IsRaw() bool        { return true }

func (b *texBlock) Dump(source []byte, level int) { ast.DumpHelper(b, source, level, nil, nil) }

// texBlocks parses $$, \[ and \begin{…} at the start of a line, if they are closed
// at the end of a later one, and before a blank one.
type texBlocks struct{ meter *meter }

func (texBlocks) Trigger() []byte                             { return []byte(`$\`) }
func (texBlocks) CanInterruptParagraph() bool                 { return true }
func (texBlocks) CanAcceptIndentedLine() bool                 { return false }
func (texBlocks) Close(ast.Node, text.Reader, parser.Context) {}

func (p texBlocks) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	closing := closingFor(bytes.TrimSpace(line))
	if closing == nil {
		return nil, parser.NoChildren
	}
	end := segment.Stop
	for next := range bytes.Lines(reader.Source()[end:]) {
		end += len(next)
		p.meter.step(int64(len(next)) * stepsPerSearchedByte)
		if util.IsBlank(next) {
			break
		}
		if bytes.HasSuffix(bytes.TrimSpace(next), closing) {
			if mayHide(string(reader.Source()[segment.Start:end])) {
				break
			}
			block := &texBlock{end: end}
			block.Lines().Append(segment)
			reader.AdvanceToEOL()
			return block, parser.NoChildren
		}
	}
	return nil, parser.NoChildren
}

// closingFor returns what closes the formula that a line opens and leaves open, or nil.
func closingFor(line []byte) []byte {
	if environment, found := bytes.CutPrefix(line, []byte(`\begin{`)); found {
		name, _, _ := bytes.Cut(environment, []byte("}"))
		return []byte(`\end{` + string(name) + "}")
	}
	switch {
	case bytes.HasPrefix(line, []byte("$$")) && bytes.Count(line, []byte("$$")) == 1:
		return []byte("$$")
	case string(line) == `\[`:
		return []byte(`\]`)
	}
	return nil
}

func (texBlocks) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	_, segment := reader.PeekLine()
	if segment.Start >= node.(*texBlock).end {
		return parser.Close
	}
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}
