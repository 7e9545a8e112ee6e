package markdown

import (
	"strings"
	"unicode/utf8"
)

// special marks the bytes that may need an escape within a line.
var special = [256]bool{
	'\n': true, '\\': true, '`': true, '*': true, '_': true, '~': true, '<': true, '&': true,
	'[': true, ']': true, '(': true, ':': true, '|': true, '#': true,
}

const (
	mostDigits = 9 // in a list item's number
	// longestPrefix bounds what is repeated on each line of a paragraph, which
	// Markdown also reads without it.
	longestPrefix = 12
)

// escaped writes text[from:to], with a backslash before only those characters
// that Markdown would take as markup where they stand.
func (l *line) escaped(from, to int) {
	for from < to {
		if l.fresh {
			from = l.lineStart(from, to)
		}
		plain := from
		for plain < to && !special[l.text[plain]] {
			plain++
		}
		l.out = append(l.out, l.text[from:plain]...)
		if plain == to {
			return
		}
		switch c := l.text[plain]; {
		case c == '\n':
			l.lineBreak()
		case l.markdown && l.isLive(plain, to):
			l.out = append(l.out, '\\', c)
		default:
			l.out = append(l.out, c)
		}
		from = plain + 1
	}
}

func (l *line) lineBreak() {
	if l.setting != inParagraph || l.inLink {
		l.out = append(l.out, ' ')
		return
	}
	l.out = append(l.out, '\n')
	if len(l.nesting.prefix) <= longestPrefix {
		l.out = append(l.out, l.nesting.prefix...)
	}
	l.fresh = true
}

// lineStart writes as much of a line as could begin a block, and returns where it stopped.
func (l *line) lineStart(from, to int) int {
	at := from
	for at < to && (l.text[at] == ' ' || l.text[at] == '\t') {
		at++
	}
	l.out = append(l.out, l.text[from:at]...)
	if at == to {
		return at
	}
	l.fresh = false
	if !l.markdown {
		return at
	}
	offset := l.blockMarkup(l.text[at:])
	if offset < 0 {
		return at
	}
	if at+offset >= to { // a span starts within a list number, and may write no markup
		l.fresh = true
		l.out = append(l.out, l.text[at:to]...)
		return to
	}
	l.out = append(append(l.out, l.text[at:at+offset]...), '\\', l.text[at+offset])
	return at + offset + 1
}

// blockMarkup returns the offset of the character that would make a line
// starting with s something other than a paragraph, or -1.
func (l *line) blockMarkup(s string) int {
	spaceAt := func(i int) bool { return i >= len(s) || s[i] == ' ' || s[i] == '\t' || s[i] == '\n' }
	live := false
	switch s[0] {
	case '>':
		live = true
	case '#':
		live = spaceAt(len(s) - len(strings.TrimLeft(s, "#")))
	case '+', '*':
		live = spaceAt(1)
	case '-', '=', '|', ':', '_':
		rest := strings.TrimLeft(s, "-=|:_ \t") // a rule, an underline or a table's second row
		live = s[0] == '-' && spaceAt(1) || rest == "" || rest[0] == '\n'
	case '[':
		live = l.mayDefine || isCheckbox(s)
	default:
		number := s[:min(len(s), mostDigits)]
		digits := len(number) - len(strings.TrimLeft(number, "0123456789"))
		if digits < len(s) && (s[digits] == '.' || s[digits] == ')') && spaceAt(digits+1) && (digits > 0 || l.afterDigit()) {
			return digits
		}
	}
	if live {
		return 0
	}
	return -1
}

func isCheckbox(s string) bool {
	return len(s) > 2 && s[2] == ']' && strings.IndexByte(" \t\nxX", s[1]) >= 0
}

func (l *line) afterDigit() bool {
	return len(l.out) > 0 && l.out[len(l.out)-1] >= '0' && l.out[len(l.out)-1] <= '9'
}

// isLive reports whether text[at] needs an escape. What follows text[:to] is
// not known yet, so the worst is assumed of it.
func (l *line) isLive(at, to int) bool {
	before, _ := utf8.DecodeLastRune(l.out)
	after, known := utf8.RuneError, at+1 < to
	if known {
		after, _ = utf8.DecodeRuneInString(l.text[at+1:])
	}
	switch l.text[at] {
	case '\\':
		return !isWord(after) && after != ' '
	case '*':
		return before != ' ' || after != ' '
	case '_':
		return !isWord(before) || !isWord(after)
	case '~':
		return l.hasTildes
	case '<':
		return !known || after != ' ' && (l.hasAt || isTagStart(after))
	case '&':
		return beginsEntity(l.text[at+1:])
	case '[':
		return l.inLink || before == '!' || at == 0 && l.setting == inHeading && isCheckbox(l.text)
	case ']':
		return l.inLink
	case '(':
		return before == ']'
	case ':':
		return before == ']' && l.endsOwnBrackets(at)
	case '|':
		return l.setting == inCell
	case '#':
		return l.setting == inHeading && (before == ' ' || before == '\t') && !isWord(after)
	}
	return true
}

// endsOwnBrackets reports whether the bracket just written closes a marker or an
// image's label. The page's own brackets are escaped at the start of a line.
func (l *line) endsOwnBrackets(at int) bool {
	return at == 0 || l.text[at-1] != ']' || l.marks != nil
}

func isTagStart(r rune) bool {
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r == '/' || r == '!' || r == '?'
}

// beginsEntity reports whether "&" before s would be a character reference.
func beginsEntity(s string) bool {
	const longestName = 33
	for i := range min(len(s), longestName) {
		switch c := s[i]; {
		case c == ';':
			return i > 0
		case c == '#' && i == 0, c >= '0' && c <= '9', c|0x20 >= 'a' && c|0x20 <= 'z':
		default:
			return false
		}
	}
	return false
}
