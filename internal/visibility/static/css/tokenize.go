package css

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/limit"
)

// Tokenize reads a selector list, a value or the prelude of an at-rule.
// Its only errors are of type *limit.Error.
func Tokenize(text string) ([]Token, error) {
	var buffer [16]Token
	t := tokenizer{text: text}
	stack := buffer[:0] // the tokens of every open block, outermost first
	open := make([]int, 0, 8)
	closeBlock := func() {
		opener := open[len(open)-1]
		stack[opener].Args = slices.Clone(stack[opener+1:])
		stack, open = stack[:opener+1], open[:len(open)-1]
	}
	for count := 0; ; count++ {
		spaced := t.skipBlank()
		if t.pos == len(text) {
			break
		}
		if len(open) > 0 && text[t.pos] == closer(stack[open[len(open)-1]].Kind) {
			t.pos++
			closeBlock()
			continue
		}
		token := t.next()
		token.Spaced = spaced
		if closer(token.Kind) != 0 {
			open = append(open, len(stack))
		}
		stack = append(stack, token)
		if count >= limit.StyleTokens {
			return nil, ErrTooManyTokens()
		}
		if len(open) > limit.StyleNesting {
			return nil, ErrTooDeep()
		}
	}
	for len(open) > 0 {
		closeBlock()
	}
	tokens := make([]Token, len(stack))
	copy(tokens, stack)
	return tokens, nil
}

func closer(kind Kind) byte {
	switch kind {
	case Function, Parens:
		return ')'
	case Brackets:
		return ']'
	case Braces:
		return '}'
	default:
		return 0
	}
}

type tokenizer struct {
	text string
	pos  int
}

// skipBlank skips white space and comments, and reports whether it met the former.
func (t *tokenizer) skipBlank() (spaced bool) {
	for {
		start := skipSpace(t.text, t.pos)
		spaced = spaced || start > t.pos
		t.pos = SkipComment(t.text, start)
		if t.pos == start {
			return spaced
		}
	}
}

func (t *tokenizer) next() Token {
	s, i := t.text, t.pos
	switch c := s[i]; {
	case startsNumber(s, i):
		return t.numeric()
	case StartsName(s, i):
		return t.named()
	case c == '"' || c == '\'':
		raw, end, ok := readString(s, i)
		t.pos = end
		if !ok {
			return Token{Kind: Bad}
		}
		return Token{Kind: String, Text: unescape(raw)}
	case c == '#' && (isName(at(s, i+1)) || startsEscape(s, i+1)):
		t.pos++
		return Token{Kind: Hash, Identifier: StartsName(s, i+1), Text: t.name()}
	case c == '@' && StartsName(s, i+1):
		t.pos++
		return Token{Kind: AtKeyword, Text: t.name()}
	}
	t.pos++
	switch s[i] {
	case '(':
		return Token{Kind: Parens}
	case '[':
		return Token{Kind: Brackets}
	case '{':
		return Token{Kind: Braces}
	case ')', ']', '}':
		return Token{Kind: Bad}
	}
	return Token{Kind: Delim, Text: s[i : i+1]}
}

func (t *tokenizer) name() (name string) {
	name, t.pos = ReadName(t.text, t.pos)
	return name
}

func (t *tokenizer) named() Token {
	name := t.name()
	if at(t.text, t.pos) != '(' {
		return Token{Kind: Ident, Text: name}
	}
	t.pos++
	name = Lower(name)
	if name == "url" {
		if raw, end, found := readBareURL(t.text, t.pos); found {
			t.pos = end
			raw = strings.TrimRight(raw, " \t\r\n\f")
			if !validBareURL(raw) {
				return Token{Kind: Bad}
			}
			return Token{Kind: URL, Text: unescape(raw)}
		}
	}
	return Token{Kind: Function, Text: name}
}

func validBareURL(raw string) bool {
	for i := 0; i < len(raw); {
		switch c := raw[i]; {
		case startsEscape(raw, i):
			_, i = readEscape(raw, i)
		case c <= ' ' || c == '"' || c == '\'' || c == '(' || c == '\\' || c == 0x7f:
			return false
		default:
			i++
		}
	}
	return true
}

func startsNumber(s string, i int) bool {
	if s[i] == '+' || s[i] == '-' {
		i++
	}
	if at(s, i) == '.' {
		i++
	}
	return isDigit(at(s, i))
}

func skipDigits(s string, i int) int {
	for isDigit(at(s, i)) {
		i++
	}
	return i
}

func (t *tokenizer) numeric() Token {
	s, i := t.text, t.pos
	token := Token{Kind: Number, Signed: s[i] == '+' || s[i] == '-'}
	if token.Signed {
		i++
	}
	i = skipDigits(s, i)
	integerEnd := i
	if at(s, i) == '.' && isDigit(at(s, i+1)) {
		i = skipDigits(s, i+1)
	}
	if at(s, i)|0x20 == 'e' {
		exponent := i + 1
		if c := at(s, exponent); c == '+' || c == '-' {
			exponent++
		}
		if isDigit(at(s, exponent)) {
			i = skipDigits(s, exponent)
		}
	}
	n, _ := strconv.ParseFloat(s[t.pos:i], 64) // out of range gives an infinity, clamped here
	token.Num, token.Integer = max(-math.MaxFloat32, min(n, math.MaxFloat32)), i == integerEnd
	t.pos = i
	switch {
	case at(s, i) == '%':
		token.Kind = Percentage
		t.pos++
	case StartsName(s, i):
		token.Kind, token.Text = Dimension, Lower(t.name())
	}
	return token
}
