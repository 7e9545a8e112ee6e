package extract

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

func (w *walker) codeBlock(n *view.Node, s scope) {
	if isBareGutter(n) {
		return
	}
	if !s.flat {
		s.language = languageOf(n)
	}
	w.single(n, page.Code, s)
}

func isMultiline(pre *view.Node) bool {
	return isLarge(pre) || findNear(pre, func(n *view.Node) bool {
		return tagOf(n) == atom.Br || isText(n) && strings.Contains(strings.TrimSpace(n.Source.Data), "\n") ||
			isText(n) && n.NextSibling != nil && strings.Contains(n.Source.Data, "\n")
	}) != nil
}

// isCodeTable reports whether a table has a row for each line of code.
func isCodeTable(table *view.Node) bool {
	return findNear(table, func(n *view.Node) bool {
		return tagOf(n) == atom.Td && containsAny(attr(n, "class"), "blob-code", "hljs-ln-code", "code-line", "line-content")
	}) != nil
}

// isGutter reports whether an element is named for line numbers, and holds nothing else.
func isGutter(n *view.Node, class string) bool {
	if isText(n.FirstChild) && !holdsOnlyNumbers(n.FirstChild, 0) {
		return false
	}
	named := class == "ln" || class == "lnt" || class == "gl" ||
		strings.Contains(class, "line") && containsAny(class, "lineno", "line-no", "linenum", "line-num", "lineNum", "line_num") ||
		containsAny(class, "gutter", "blob-num", "ln-numbers")
	const deepest = 6
	return named && nearCode(n) && holdsOnlyNumbers(n, deepest)
}

// nearCode tells line numbers from an airline's number or a grid's gutter.
func nearCode(n *view.Node) bool {
	isCode := func(n *view.Node) bool {
		return tagOf(n) == atom.Pre || tagOf(n) == atom.Code || containsAny(attr(n, "class"), "code", "Code", "highlight")
	}
	if beside := nextElement(n); beside != nil && (isCode(beside) || findNear(beside, isCode) != nil) {
		return true
	}
	for level := 0; n != nil && level < 6; n, level = n.Parent, level+1 {
		if isCode(n) {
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
	if findNear(nextElement(cell), func(n *view.Node) bool { return tagOf(n) == atom.Pre }) == nil {
		return false
	}
	want := 1
	for n := pre.FirstChild; n != nil; n = following(n, pre, true) {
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
	return true
}

// languageOf returns the language that a highlighter's classes give for code.
// Nobody sees them, so only a name from a fixed list is passed.
func languageOf(pre *view.Node) string {
	candidates := []*view.Node{firstElement(pre), pre}
	for n := pre.Parent; n != nil && len(candidates) < 8; n = n.Parent {
		candidates = append(candidates, n)
	}
	for i, n := range candidates {
		if n == nil || i == 0 && tagOf(n) != atom.Code {
			continue
		}
		isOwn := i < 2
		names := strings.Fields(attr(n, "class"))
		for _, key := range [...]string{"data-language", "data-lang"} {
			names = append(names, "lang-"+attr(n, key))
		}
		if isOwn {
			names = append(names, attr(n, "lang"))
		}
		for _, name := range names[:min(len(names), glance)] {
			if language := languageNamed(name, isOwn || hasClass(n, "highlight")); language != "" {
				return language
			}
		}
	}
	return ""
}

func languageNamed(class string, mayBeBare bool) string {
	name, prefixed := strings.ToLower(strings.TrimSuffix(class, ";")), false
	for _, prefix := range [...]string{"language-", "lang-", "lang:", "highlight-source-", "highlight-text-", "highlight-", "brush:", "src-"} {
		if name, prefixed = strings.CutPrefix(name, prefix); prefixed {
			break
		}
	}
	if name != "" && (prefixed || mayBeBare) && strings.Contains(languages, " "+name+" ") && !strings.Contains(name, " ") {
		return name
	}
	return ""
}

const languages = " abap ada apache apacheconf applescript asciidoc asm astro awk bash bat batch bibtex c c# c++ clojure cmake cmd" +
	" cobol coffeescript config console cpp crystal cs csharp css csv cuda cypher d dart diff django docker dockerfile dot dotenv" +
	" elixir elm emacs-lisp erb erlang fish fortran fsharp gdscript gherkin glsl go golang gradle graphql groovy handlebars" +
	" haskell hcl hlsl html http ini ipython java javascript jinja jinja2 js json json5 jsonc jsonl jsx julia kotlin kt latex" +
	" less liquid lisp llvm lua make makefile markdown markup matlab md mdx mermaid mysql nasm nginx nim nix objc objective-c" +
	" objectivec ocaml pascal patch perl php plsql postgresql powershell prisma prolog properties proto protobuf ps1 puppet py" +
	" pycon python python3 r racket rb regex rego rs rst ruby rust sass scala scheme scss sh shell shell-session smalltalk" +
	" solidity sparql sql svelte svg swift tcl terraform tex toml ts tsql tsx twig typescript vb vba vbnet verilog vhdl vim vue" +
	" wasm wat xml xslt yaml yml zig zsh "
