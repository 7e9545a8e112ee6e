package css

import (
	"strings"

	"example.com/plainview/internal/base/limit"
)

// Grammar says what a text may hold.
type Grammar uint8

// The grammars.
const (
	Sheet        Grammar = iota // a whole stylesheet
	Rules                       // the block of @media and its like
	Mixed                       // the block of a style rule: declarations and nested rules
	Declarations                // a style attribute
)

// ItemKind is an item's type.
type ItemKind uint8

// The kinds of item.
const (
	Declaration ItemKind = iota
	StyleRule
	AtRule
)

// Item is a declaration or a rule. Text and Block are slices of the source.
type Item struct {
	// Name is that of a property or an at-rule, decoded, and in lower case
	// unless it is a custom property's.
	Name string
	// Text is a declaration's value, !important included, or a rule's prelude.
	Text  string
	Block string
	Kind  ItemKind
	// HasBlock is false for a statement such as @import.
	HasBlock bool
	// Nests is true if the block holds braces, and so perhaps other rules.
	Nests bool
}

// Parser splits a text into items, and drops what a browser would drop.
type Parser struct {
	text    string
	pos     int
	grammar Grammar
	braces  int // how many have been opened
	err     error
}

// NewParser returns a parser for text.
func NewParser(text string, grammar Grammar) Parser { return Parser{text: text, grammar: grammar} }

// Err returns the *limit.Error that ended the items early, if one did.
func (p *Parser) Err() error { return p.err }

// Offset returns how much of the text has been read.
func (p *Parser) Offset() int { return p.pos }

// Next reads the next item into item, and reports whether there was one.
func (p *Parser) Next(item *Item) bool {
	for p.err == nil {
		p.pos = skipBlank(p.text, p.pos)
		rest := p.text[p.pos:]
		switch {
		case rest == "":
			return false
		case p.grammar == Sheet && strings.HasPrefix(rest, "<!--"):
			p.pos += len("<!--")
		case p.grammar == Sheet && strings.HasPrefix(rest, "-->"):
			p.pos += len("-->")
		case rest[0] == '@' && StartsName(rest, 1):
			name, end := ReadName(p.text, p.pos+1)
			p.pos = end
			*item = Item{Kind: AtRule, Name: Lower(name)}
			p.rule(item, ';')
			return p.err == nil
		case p.grammar >= Mixed && p.declaration(item):
			return p.err == nil
		case p.grammar == Declarations:
			p.pos = min(p.scan(p.pos, ';', ';')+1, len(p.text))
		default:
			end := byte('{')
			if p.grammar == Mixed {
				end = ';'
			}
			*item = Item{Kind: StyleRule}
			p.rule(item, end)
			if item.HasBlock {
				return p.err == nil
			}
		}
	}
	return false
}

// rule reads a prelude, then a block unless end comes first.
func (p *Parser) rule(item *Item, end byte) {
	stop := p.scan(p.pos, '{', end)
	item.Text = p.text[p.pos:stop]
	if at(p.text, stop) == '{' {
		start, braces := stop+1, p.braces
		stop = p.scan(start, '}', '}')
		item.Block, item.HasBlock, item.Nests = p.text[start:stop], true, p.braces > braces
	}
	p.pos = min(stop+1, len(p.text))
}

// declaration reads a declaration if one is next.
func (p *Parser) declaration(item *Item) bool {
	if !StartsName(p.text, p.pos) {
		return false
	}
	name, i := ReadName(p.text, p.pos)
	i = skipBlank(p.text, i)
	if at(p.text, i) != ':' {
		return false
	}
	brace := byte(';')
	if !strings.HasPrefix(name, "--") {
		name = Lower(name)
		if p.grammar == Mixed {
			brace = '{' // a:hover { … } is a rule
		}
	}
	stop := p.scan(i+1, ';', brace)
	if at(p.text, stop) == '{' {
		return false
	}
	*item = Item{Kind: Declaration, Name: name, Text: p.text[i+1 : stop]}
	p.pos = min(stop+1, len(p.text))
	return true
}

// SkipBlock returns the end of the bracketed block that opens at text[i].
func SkipBlock(text string, i int) int {
	p := Parser{text: text}
	end := closingByte(text[i])
	return min(p.scan(i+1, end, end)+1, len(text))
}

func closingByte(opener byte) byte {
	if opener == '(' {
		return ')'
	}
	return opener + 2 // ] and } in ASCII
}

// structural marks the bytes that can change where a rule or a value ends.
var structural = [256]bool{
	'{': true, '}': true, '(': true, ')': true, '[': true, ']': true,
	';': true, '"': true, '\'': true, '/': true, '\\': true,
}

// scan returns the position of the first a or b from i on that is outside
// brackets, strings, comments and URLs, or the end of the text.
func (p *Parser) scan(i int, a, b byte) int {
	s := p.text
	closers := make([]byte, 0, 16)
	for {
		for i < len(s) && !structural[s[i]] {
			i++
		}
		if i >= len(s) {
			return len(s)
		}
		c := s[i]
		if len(closers) == 0 && (c == a || c == b) {
			return i
		}
		switch c {
		case '"', '\'':
			_, i, _ = readString(s, i)
		case '/':
			i = max(SkipComment(s, i), i+1)
		case '\\':
			var opens bool
			i, opens = skipEscapedName(s, i)
			if opens {
				closers = append(closers, ')')
			}
		case '(', '[', '{':
			i++
			if c == '(' && endsWithURL(s[:i-1]) {
				var found bool
				_, i, found = readBareURL(s, i)
				if found {
					continue
				}
			}
			if c == '{' {
				p.braces++
			}
			closers = append(closers, closingByte(c))
		default:
			i++
			if len(closers) > 0 && closers[len(closers)-1] == c {
				closers = closers[:len(closers)-1]
			}
		}
		if len(closers) > limit.StyleNesting {
			p.err = ErrTooDeep()
			return len(s)
		}
	}
}

// endsWithURL reports whether the last token of s is the identifier url.
func endsWithURL(s string) bool {
	start := len(s) - len("url")
	return start >= 0 && s[start]|0x20 == 'u' && EqualFold(s[start:], "url") && startsToken(s, start)
}

func startsToken(s string, i int) bool {
	return i == 0 || !isName(s[i-1]) && s[i-1] != '#' && s[i-1] != '@'
}

// skipEscapedName skips the name that has a backslash at s[i], and what it calls
// if it spells url. It reports whether it went past an opening parenthesis.
func skipEscapedName(s string, i int) (end int, opens bool) {
	if !startsEscape(s, i) {
		return i + 1, false
	}
	for i > 0 && isName(s[i-1]) {
		i--
	}
	name, end := ReadName(s, i)
	if at(s, end) != '(' {
		return end, false
	}
	if EqualFold(name, "url") && startsToken(s, i) {
		_, end, found := readBareURL(s, end+1)
		return end, !found
	}
	return end + 1, true
}

// CutImportant returns a value without its closing !important, if it has one.
func CutImportant(value []Token) (rest []Token, important bool) {
	if n := len(value); n >= 2 && value[n-2].IsDelim('!') && value[n-1].Keyword() == "important" {
		return value[:n-2], true
	}
	return value, false
}
