package extract

import (
	"strings"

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
		w.markExample(n, &s)
	}
	w.single(n, page.Code, s)
}

// isPreformatted reports whether styles make a block of code of an element.
func isPreformatted(n *view.Node, class string) bool {
	if n.WhiteSpace != view.Preserve || n.Display != view.Block || !n.NoWrap && !n.Monospace || isCell(n) || tagOf(n) == atom.Textarea {
		return false
	}
	lines, hasBreak := 0, false
	prose := findNear(n, func(d *view.Node) bool {
		switch tagOf(d) {
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.P, atom.Ul, atom.Ol, atom.Table, atom.Pre, atom.Main, atom.Article:
			return true
		case atom.A:
			return !n.Monospace
		case atom.Br, atom.Div:
			lines++
		}
		hasBreak = hasBreak || isText(d) && (d.Parent != n || hasWords(d)) && strings.Contains(strings.Trim(d.Source.Data, "\n "), "\n") ||
			isText(d) && n.Monospace && d.NextSibling != nil && d != n.FirstChild && strings.Contains(d.Source.Data, "\n")
		return false
	})
	return prose == nil && (hasBreak || n.Monospace && (lines > 1 || n.NoWrap || containsAny(class, "code", "Code")))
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
		for _, name := range names[:min(len(names), lookahead)] {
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
