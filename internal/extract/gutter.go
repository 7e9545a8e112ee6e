package extract

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// isGutter reports whether an element holds line numbers, and nothing else.
func (w *walker) isGutter(n *view.Node, a *attributes, s *scope) bool {
	const deepest = 6
	if n.FirstChild == nil || isText(n.FirstChild) && !holdsOnlyNumbers(n.FirstChild, 0) {
		return false
	}
	isKeptFromCopies := a.ariaHidden || n.Unselectable && !n.Parent.Unselectable
	switch {
	case a.class != "" && namesGutter(a.class):
		return (s.kind == page.Code || nearCode(n)) && holdsOnlyNumbers(n, deepest)
	case isKeptFromCopies && s.kind == page.Code:
		return w.atLineStart() && holdsOnlyNumbers(n, deepest) && strings.ContainsFunc(glyphsOf(n), isDigit)
	case isKeptFromCopies && n.Display != view.Inline:
		return holdsOnlyNumbers(n, deepest) && countsLines(n) && nearCode(n)
	}
	return false
}

func namesGutter(class string) bool {
	return class == "ln" || class == "lnt" || class == "gl" ||
		strings.Contains(class, "line") && containsAny(class, "lineno", "line-no", "linenum", "line-num", "lineNum", "line_num") ||
		containsAny(class, "gutter", "blob-num", "ln-numbers")
}

func isCode(n *view.Node) bool {
	return tagOf(n) == atom.Pre || tagOf(n) == atom.Code && n.WhiteSpace == view.Preserve || containsAny(attr(n, "class"), "code", "Code", "highlight", "language-", "cm-")
}

// nearCode tells line numbers from an airline's number or a grid's gutter.
func nearCode(n *view.Node) bool {
	const highest, highestBeside = 6, 3
	for level := 0; n != nil && level < highest; n, level = n.Parent, level+1 {
		if isCode(n) {
			return true
		}
		if beside := nextElement(n); level < highestBeside && beside != nil && (isCode(beside) || findAmong(beside, highest, isCode) != nil) {
			return true
		}
	}
	return false
}

func holdsOnlyNumbers(n *view.Node, depth int) bool {
	if isText(n) {
		return !strings.ContainsFunc(n.Source.Data, func(r rune) bool { return !isDigit(r) && r != '.' && r != ':' && !unicode.IsSpace(r) })
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if depth == 0 || !holdsOnlyNumbers(child, depth-1) {
			return false
		}
	}
	return true
}

// isBareGutter reports whether pre counts lines, in a cell beside one with code.
func isBareGutter(pre *view.Node) bool {
	cell := pre.Parent
	if cell != nil && tagOf(cell) != atom.Td {
		cell = cell.Parent
	}
	if cell == nil || tagOf(cell) != atom.Td || nextElement(cell) == nil || !holdsOnlyNumbers(pre, 3) {
		return false
	}
	return findNear(nextElement(cell), func(n *view.Node) bool { return tagOf(n) == atom.Pre }) != nil && countsLines(pre)
}

// countsLines reports whether an element's text is 1, 2, 3 and so on.
func countsLines(gutter *view.Node) bool {
	want := 1
	for n := gutter.FirstChild; n != nil; n = following(n, gutter, true) {
		if !isText(n) {
			continue
		}
		for field := range strings.FieldsSeq(n.Source.Data) {
			if field != strconv.Itoa(want) {
				return false
			}
			want++
		}
	}
	return want > 1
}

var copyWords = setOf("copy copied copycopied code to clipboard snippet kopieren copier copiar 复制 复制代码 コピー")

// isCopyButton reports whether an element is the control that copies the code beside it.
func (w *walker) isCopyButton(n *view.Node, a *attributes) bool {
	const longest = 40
	if n.FirstChild == nil || tagOf(n) != atom.Button && a.role != "button" && !containsAny(a.class, "opy", "clipboard") || tagOf(n) == atom.Code || tagOf(n) == atom.Pre {
		return false
	}
	label, isShort := w.seenText(n, longest)
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return r == ' ' || r == '!' })
	for _, word := range words {
		isShort = isShort && copyWords[word]
	}
	return isShort && len(words) > 0 && words[0] != "code" && nearCode(n) && findNear(n, func(d *view.Node) bool { return tagOf(d) == atom.Pre || tagOf(d) == atom.Code }) == nil
}

// isLanguageLabel reports whether an element only names the language of the code that follows, as its fence will.
func isLanguageLabel(n *view.Node, class string) bool {
	only := n.FirstChild
	if only == nil || only != n.LastChild || !isText(only) || !strings.Contains(class, "lang") {
		return false
	}
	code := nextElement(n)
	name := only.Source.Data
	return code != nil && tagOf(code) == atom.Pre && (name == "text" || name == "txt" || strings.EqualFold(name, languageOf(code)))
}
