package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// writeTeX writes a formula between dollar signs, as code, so that nothing in it is escaped.
func (w *walker) writeTeX(tex string, n *view.Node, s *scope) {
	visibility, _ := w.visibilityOf(n, s)
	opened := w.openSpan(page.InlineCode, "")
	if w.spend(tex) {
		w.write("$"+tex+"$", view.Collapse, visibility, s)
	}
	if opened {
		w.closeSpan()
	}
}

// unseenTeX writes TeX that stands for a picture, or a mark if it could carry prose.
func (w *walker) unseenTeX(tex string, n *view.Node, s *scope) {
	if tex = bareTeX(tex); w.admitsFormula(tex) {
		w.writeTeX(tex, n, s)
	} else {
		w.mark(formulaMark, n, s)
	}
}

var texComment = lazy.Regexp(`(?m)(^|[^\\])%.*$`)

// bareTeX returns a formula on one line, without its comments and delimiters.
func bareTeX(tex string) string {
	if len(tex) > 2*limit.FormulaBytes {
		return ""
	}
	if strings.Contains(tex, "\n") {
		tex = texComment().ReplaceAllString(tex, "$1")
	}
	tex = strings.Join(strings.Fields(tex), " ")
	for _, pair := range [...][2]string{{"$$", "$$"}, {"$", "$"}, {`\(`, `\)`}, {`\[`, `\]`}, {`{\displaystyle `, "}"}, {`{\textstyle `, "}"}} {
		if rest, opens := strings.CutPrefix(tex, pair[0]); opens && strings.HasSuffix(rest, pair[1]) {
			tex = strings.TrimSpace(strings.TrimSuffix(rest, pair[1]))
		}
	}
	return tex
}

var texSign = lazy.Regexp(`\\[a-zA-Z]{2}|[\^_]\{|[\w)]\^[\w(-]|^\$.+\$$`)

// formulaImage reads a picture of a formula, whose alt text is its TeX, and reports whether n is one.
func (w *walker) formulaImage(n *view.Node, a *attributes, s *scope) bool {
	alt := ownAttr(n, "alt")
	isNamed := namesFormula(a.class) ||
		containsAny(attr(n, "src"), "latex.php", "latex.codecogs", "/math/render/", "mathtex", "mimetex", "cht=tx", "/equations/") ||
		alt != "" && (namesFormula(attr(n.Parent, "class")) || n.Parent.Parent != nil && hasClass(n.Parent.Parent, "math"))
	if !isNamed && (!strings.ContainsAny(alt, `\{$^`) || strings.Contains(alt, `:\`) || !texSign().MatchString(alt)) {
		return false
	}
	w.unseenTeX(alt, n, s)
	return true
}

func namesFormula(class string) bool {
	if !containsAny(class, "math", "tex", "formula", "equation") {
		return false
	}
	for word := range strings.FieldsFuncSeq(class, func(r rune) bool { return r == ' ' || r == '-' || r == '_' }) {
		switch word {
		case "math", "latex", "tex", "formula", "equation", "inlineformula", "displayformula", "numberedequation":
			return true
		}
	}
	return false
}

// sourceOfGlyphs writes the TeX that a page keeps beside a formula's glyphs, which
// is more exact than they can be read. It reports false, and writes nothing, if
// there is none or it says something else.
func (w *walker) sourceOfGlyphs(tex string, glyphs *view.Node, s *scope) bool {
	if tex = bareTeX(tex); tex == "" || len(tex) > limit.FormulaBytes {
		return false
	}
	var drawn strings.Builder
	var unseen []*view.Node
	for n := glyphs.FirstChild; n != nil; n = following(n, glyphs, !isIgnored(n)) {
		switch {
		case !hasWords(n) || isIgnored(n.Parent) || n.Parent.Generated:
		case w.states.passes(n):
			drawn.WriteString(n.Source.Data)
		default:
			unseen = append(unseen, n)
		}
	}
	shown := norm.NFKC.String(drawn.String())
	if !describes(tex, shown) {
		return false
	}
	if words, ok := wordsOfFormula(tex, shown); !ok || len(words) > 0 {
		return false
	}
	w.writeTeX(tex, glyphs, s)
	for _, n := range unseen {
		w.node(n, *s)
	}
	return true
}

// texMeasure is a length or a colour, whose digits are not drawn.
var texMeasure = lazy.Regexp(`[\[{ a-z]-?[\d.]+ ?(?:em|ex|pt|mu|mm|cm|px)\b|#[0-9a-fA-F]{3,6}`)

// describes reports whether TeX has exactly the digits that are drawn, and all the Latin letters.
func describes(tex, drawn string) bool {
	const mostBytesForOne = 4 // that one byte of TeX draws
	var spare [128]int
	for _, c := range []byte(texMeasure().ReplaceAllString(tex, "")) {
		if c < 128 {
			spare[c]++
		}
	}
	for _, c := range []byte(drawn) {
		if c < 128 {
			spare[c]--
		}
	}
	for c, count := range spare {
		if isDigit(rune(c)) && count != 0 || c|0x20 >= 'a' && c|0x20 <= 'z' && count < 0 {
			return false
		}
	}
	return drawn != "" && len(drawn) <= mostBytesForOne*len(tex)+lookahead
}

// texOf returns the TeX that a <math> element carries, or "".
func texOf(math *view.Node) string {
	if math == nil {
		return ""
	}
	if semantics := findChild(math, "semantics"); semantics != nil {
		if annotation := findChild(semantics, "annotation"); annotation != nil && strings.Contains(attr(annotation, "encoding"), "tex") {
			return textOf(annotation)
		}
	}
	return ownAttr(math, "alttext")
}

// kaTeXTwin returns the MathML that KaTeX puts before its glyphs, or nil.
func kaTeXTwin(glyphs *view.Node) *view.Node {
	if twin := firstElement(glyphs.Parent); twin != nil && nextElement(twin) == glyphs {
		return findChild(twin, "math")
	}
	return nil
}

// typedTeX is a formula in a page's text, as MathJax and KaTeX look for it. One
// between single dollar signs needs a sign of TeX, or two prices would be one.
var typedTeX = lazy.Regexp(`(?s)\\\(.+?\\\)|\\\[.+?\\\]|\$\$.+?\$\$|\$[^$\s][^$\n]*[\\^_][^$\n]*[^$\s]\$|\\begin\{.+\\end\{[a-z*]+\}`)

// writeWithTeX writes text in which a script would typeset formulas, and keeps those from being escaped.
func (w *walker) writeWithTeX(text string, whiteSpace view.WhiteSpace, visibility page.Visibility, s *scope) {
	from := 0
	for _, at := range typedTeX().FindAllStringIndex(text, -1) {
		w.write(text[from:at[0]], whiteSpace, visibility, s)
		opened := w.openSpan(page.InlineCode, "")
		w.write(text[at[0]:at[1]], view.Collapse, visibility, s)
		if opened {
			w.closeSpan()
		}
		from = at[1]
	}
	w.write(text[from:], whiteSpace, visibility, s)
}

// hasTypedTeX reports whether a node's text may hold formulas that wait to be typeset.
func (w *walker) hasTypedTeX(text string, n *view.Node, s *scope) bool {
	if s.kind == page.Code || s.inFormula || strings.IndexByte(text, '\\') < 0 && strings.IndexByte(text, '$') < 0 {
		return false
	}
	class := attr(n.Parent, "class")
	return tagOf(n.Parent) != atom.Code && (namesFormula(class) || strings.Contains(class, "arithmatex") || w.pageScripts().typesets)
}
