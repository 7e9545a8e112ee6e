package action

import "strings"

// A command is one simple command of a script, without its quotes.
type command struct {
	words   []string
	piped   bool     // it reads the output of the one before
	input   string   // its here-document
	outputs []string // the files that its output goes to
}

// These stand in a word for text that is known only when the script runs.
const (
	substituted = "\x00" // a command's output
	expanded    = "\x01" // a variable, whose name follows
)

// maxNesting bounds substitutions and scripts inside one another. Deeper ones are
// read as if they stood side by side.
const maxNesting = 16

// lexer splits a POSIX or PowerShell script into simple commands, those inside
// substitutions and compound commands too. It accepts any text.
type lexer struct {
	text       string
	powerShell bool
	commands   []*command
	heredocs   []heredoc // whose text starts on the next line
}

type heredoc struct {
	end string
	of  *command
}

func split(text string, powerShell bool) []*command {
	l := &lexer{text: text, powerShell: powerShell}
	l.list(0, 0)
	return l.commands
}

func (l *lexer) eat(prefix string) bool {
	rest, ok := strings.CutPrefix(l.text, prefix)
	l.text = rest
	return ok
}

func (l *lexer) until(end string) string {
	before, after, _ := strings.Cut(l.text, end)
	l.text = after
	return before
}

// list reads commands up to closer, or with none, to the end.
func (l *lexer) list(closer byte, depth int) {
	c := &command{}
	next := func(piped bool) {
		if len(c.words) > 0 {
			l.commands = append(l.commands, c)
		}
		c = &command{piped: piped || c.piped && len(c.words) == 0}
	}
	defer next(false)
	for l.text != "" {
		switch first := l.text[0]; {
		case closer != 0 && first == closer:
			l.text = l.text[1:]
			return
		case l.eat(" "), l.eat("\t"), l.eat("\r"), l.eat("\\\n"):
		case l.eat("#"):
			l.text = strings.TrimLeftFunc(l.text, func(r rune) bool { return r != '\n' })
		case l.eat("\n"):
			l.readHeredocs()
			next(false)
		case l.eat("||"), l.eat("&&"):
			next(false)
		case l.eat("|&"), l.eat("|"):
			next(true)
		case l.eat("<<<"):
			c.input = l.operand(closer, depth)
		case l.eat("<<-"), l.eat("<<"):
			l.heredocs = append(l.heredocs, heredoc{l.operand(closer, depth), c})
		case l.eat("<("), l.eat(">("):
			c.words = append(c.words, l.substitution(')', depth))
		case l.eat("2>&"), l.eat(">&"), l.eat("&>"), l.eat("2>"), l.eat(">>"), l.eat(">"):
			c.outputs = append(c.outputs, l.operand(closer, depth))
		case l.eat("<"): // the file counts as an argument
		case strings.IndexByte(";&()", first) >= 0, l.powerShell && (first == '{' || first == '}'):
			l.text = l.text[1:]
			next(false)
		default:
			c.words = append(c.words, l.word(closer, depth))
		}
	}
}

func (l *lexer) readHeredocs() {
	for _, h := range l.heredocs {
		var body strings.Builder
		for l.text != "" {
			line := l.until("\n")
			if strings.TrimSpace(line) == h.end {
				break
			}
			body.WriteString(line + "\n")
		}
		h.of.input = body.String()
	}
	l.heredocs = nil
}

func (l *lexer) operand(closer byte, depth int) string {
	l.text = strings.TrimLeft(l.text, " \t")
	return l.word(closer, depth)
}

func (l *lexer) substitution(closer byte, depth int) string {
	if depth < maxNesting {
		l.list(closer, depth+1)
	}
	return substituted
}

func (l *lexer) word(closer byte, depth int) string {
	var b strings.Builder
	escape, ends := `\`, " \t\r\n;&|()<>"
	if l.powerShell {
		escape, ends = "`", ends+"{}"
	}
	for quoted := false; l.text != ""; {
		switch first := l.text[0]; {
		case !quoted && (closer != 0 && first == closer || strings.IndexByte(ends, first) >= 0):
			return b.String()
		case l.eat(`"`):
			quoted = !quoted
		case !quoted && (l.eat("'") || l.eat("$'")):
			b.WriteString(l.until("'"))
		case l.eat(escape + "\n"):
		case len(l.text) > 1 && l.eat(escape):
			b.WriteByte(l.text[0])
			l.text = l.text[1:]
		case l.eat("$("):
			b.WriteString(l.substitution(')', depth))
		case l.eat("`"):
			b.WriteString(l.substitution('`', depth))
		case l.eat("${"):
			b.WriteString(expanded + l.until("}"))
		case l.eat("$"):
			b.WriteString(expanded)
		default:
			b.WriteByte(first)
			l.text = l.text[1:]
		}
	}
	return b.String()
}
