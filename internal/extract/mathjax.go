package extract

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

func isTeXScript(n *view.Node) bool {
	return n != nil && tagOf(n) == atom.Script && strings.HasPrefix(attr(n, "type"), "math/tex")
}

// texScript reads a formula that MathJax 2 would typeset, unless it has.
func (w *walker) texScript(n *view.Node, s *scope) {
	if _, cause := w.visibilityOf(n.Parent, s); cause != nil || w.typeset == n || w.doc.Scripted {
		return
	}
	w.unseenTeX(textOf(n), n.Parent, s)
	w.withholdPassage(textOf(n), notRendered)
}

// mathJaxFrame reads what MathJax 2 has typeset, or its preview, by the script that follows it, and reports whether there is one.
func (w *walker) mathJaxFrame(frame *view.Node, s *scope) bool {
	script := nextElement(frame)
	switch {
	case script == nil:
		script = nextElement(frame.Parent) // a displayed formula has a wrapper
	case hasClass(frame, "MathJax_Preview") && !isTeXScript(script):
		script = nextElement(script) // the frame comes between
	}
	if !isTeXScript(script) || w.typeset == script || frame.FirstChild == nil {
		return false
	}
	w.typeset = script
	if w.sourceOfGlyphs(textOf(script), frame, s) {
		return true
	}
	if findNear(frame, isSeenText) != nil {
		return false
	}
	w.unseenTeX(textOf(script), frame, s)
	return true
}

// mathJaxDrawing reads a formula that MathJax 3 or 4 has drawn as SVG. The drawing
// keeps the MathML's structure and characters in attributes.
func (w *walker) mathJaxDrawing(svg *view.Node, s *scope) {
	root := findAmong(svg, limit.FormulaNodes, func(n *view.Node) bool { return attr(n, "data-mml-node") == "math" })
	if root == nil {
		w.mark(formulaMark, svg, s)
		return
	}
	if tex := ownAttr(root, "data-latex"); tex != "" {
		w.unseenTeX(tex, svg, s)
		return
	}
	math, budget := mathNode("math"), limit.FormulaNodes
	rebuildMathML(root, math, &budget)
	w.unseenFormula(math, budget > 0, svg, s)
}

// mathJaxGlyphs reads a formula whose glyphs MathJax has put in boxes of no width.
// A browser draws them, but cannot tell where. It reports whether n is such a formula.
func (w *walker) mathJaxGlyphs(n *view.Node, s *scope) bool {
	isUnplaced := func(d *view.Node) bool {
		return isText(d) && d.Parent.Generated && !w.states.passes(d) && w.states.passes(d.Parent.Parent)
	}
	if findNear(n, isUnplaced) == nil {
		return false
	}
	budget := limit.FormulaNodes
	glyphs := asIfSeen(n, &budget)
	w.unseenFormula(glyphs, budget > 0, n, s)
	return true
}

// asIfSeen returns a copy of a tree in which nothing that is displayed is hidden.
func asIfSeen(n *view.Node, budget *int) *view.Node {
	copied := &view.Node{Source: n.Source, Generated: n.Generated}
	for child := n.FirstChild; child != nil && *budget > 0; child = child.NextSibling {
		if *budget--; child.Hidden == nil || child.Hidden.Reason != page.NotDisplayed {
			copied.Append(asIfSeen(child, budget))
		}
	}
	return copied
}

// unseenFormula writes a tree of MathML in place of the picture n, or a mark if the tree is cut short or could carry prose.
func (w *walker) unseenFormula(math *view.Node, isWhole bool, n *view.Node, s *scope) {
	reader := newWalker(w.ctx, &view.Document{Root: math}, Options{})
	reader.children(math, scope{flat: true, inFormula: true})
	formula := string(reader.line)
	if isWhole && w.admitsFormula(formula) {
		visibility, _ := w.visibilityOf(n, s)
		w.write(formula, view.Collapse, visibility, s)
	} else {
		w.mark(formulaMark, n, s)
		w.withholdPassage(formula, &page.Cause{Reason: page.Attribute, Rule: "formula"})
	}
}

func mathNode(name string) *view.Node {
	return &view.Node{Source: &html.Node{Type: html.ElementNode, Namespace: "math", Data: name, DataAtom: atom.Lookup([]byte(name))}}
}

// rebuildMathML adds to into the elements and characters that the children of drawn stand for.
func rebuildMathML(drawn, into *view.Node, budget *int) {
	addText := func(text string) {
		into.Append(&view.Node{Source: &html.Node{Type: html.TextNode, Data: upright(text)}})
	}
	for n := drawn.FirstChild; n != nil && *budget > 0; n = n.NextSibling {
		*budget--
		code, err := strconv.ParseInt(attr(n, "data-c"), 16, 32)
		switch name := attr(n, "data-mml-node"); {
		case hasWords(n):
			addText(n.Source.Data)
		case err == nil:
			addText(stretchedSign(rune(code)))
		case name != "":
			child := mathNode(name)
			child.Source.Attr = n.Source.Attr
			rebuildMathML(n, child, budget)
			into.Append(inMathMLOrder(child))
		default:
			rebuildMathML(n, into, budget)
		}
	}
}

// stretchedSign returns a character, or for the pieces of a tall bracket, that bracket once.
func stretchedSign(r rune) string {
	const tops, brackets = "⎛⎞⎡⎤⎧⎫", "()[]{}"
	if at := strings.IndexRune(tops, r); at >= 0 {
		return brackets[at/len("⎛"):][:1]
	}
	if r >= '⎛' && r <= '⎭' {
		return ""
	}
	return string(r)
}

// inMathMLOrder undoes what drawing does to an element's children: a root gains
// its sign, and a superscript may come before its subscript.
func inMathMLOrder(n *view.Node) *view.Node {
	var children []*view.Node
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		children = append(children, child)
	}
	switch name := n.Source.Data; {
	case (name == "msqrt" || name == "mroot") && len(children) > 1:
		children = children[:len(children)-1]
	case (name == "msubsup" || name == "munderover") && len(children) == 3 && heightOf(children[1]) > heightOf(children[2]):
		children[1], children[2] = children[2], children[1]
	}
	ordered := &view.Node{Source: n.Source}
	for _, child := range children {
		child.NextSibling = nil
		ordered.Append(child)
	}
	return ordered
}

var translation = lazy.Regexp(`translate\([^,]+, ?([-\d.]+)`)

// heightOf returns how far above the line a part of a drawn formula stands.
func heightOf(n *view.Node) (height float64) {
	if match := translation().FindStringSubmatch(attr(n, "transform")); match != nil {
		height, _ = strconv.ParseFloat(match[1], 64) // 0 if it is no number
	}
	return height
}

// mathJaxGlyph returns the character that a class such as mjx-c211D names, if it is
// a form of the letter that stands for it in one of MathJax's fonts: ℝ for R.
func mathJaxGlyph(letter string, n *view.Node) string {
	for class := range strings.FieldsSeq(attr(n, "class")) {
		code, err := strconv.ParseInt(strings.TrimPrefix(class, "mjx-c"), 16, 32)
		if named := string(rune(code)); err == nil && norm.NFKC.String(named) == letter {
			return named
		}
	}
	return letter
}

// upright returns text with ordinary letters for the italic ones of mathematics.
func upright(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '𝐴' && r <= '𝑧' || r >= '𝛢' && r <= '𝜛' || r == 'ℎ' {
			return []rune(norm.NFKC.String(string(r)))[0]
		}
		return r
	}, text)
}
