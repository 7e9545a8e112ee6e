package extract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/model/view"
)

// formula reads an element of MathML, KaTeX or MathJax on one line, as in
// (a+b)/2 or x^2, and reports whether n is one. It adds signs for the layout to
// the glyphs that are seen, unless the page has TeX that says the same.
func (w *walker) formula(n *view.Node, a *attributes, s scope) bool {
	if !s.inFormula {
		if !startsFormula(n, a) {
			return false
		}
		math := n
		if a.class == "katex-html" {
			math = kaTeXTwin(n)
		}
		if _, cause := w.visibilityOf(n, &s); cause == nil && w.sourceOfGlyphs(texOf(math), n, &s) {
			return true
		}
		s.inFormula, w.quotientEnd = true, -1
		w.children(n, s)
		w.negatesNext = false
		return true
	}
	if n.Source.Namespace == "math" || strings.HasPrefix(n.Source.Data, "mjx-") {
		return w.mathML(n, s)
	}
	return w.kaTeX(n, s)
}

func startsFormula(n *view.Node, a *attributes) bool {
	return n.Source.DataAtom == atom.Math || n.Source.Data == "mjx-math" || a.class == "katex-html"
}

// asDrawn returns a formula's glyphs with any slash that was drawn over them.
func (w *walker) asDrawn(glyphs string, n *view.Node) string {
	const kaTeXSlash, slash = "\ue020", "\u0338"
	if n.Parent.Generated {
		glyphs = mathJaxGlyph(glyphs, n.Parent.Parent)
	}
	if w.gap == nameGap && strings.ContainsAny(glyphs, "∑∏∫√") { // or it would seem part of a divisor or an exponent
		w.space()
	}
	if len(w.line) == w.quotientEnd && len(w.line) > 0 && strings.IndexAny(glyphs, "([{") == 0 { // or it would seem part of the divisor
		w.space()
	}
	if glyphs = upright(glyphs); glyphs == kaTeXSlash {
		w.negatesNext = true
		return ""
	}
	if w.negatesNext && glyphs != "\u200b" {
		_, size := utf8.DecodeRuneInString(glyphs)
		w.negatesNext = false
		return norm.NFC.String(glyphs[:size]+slash) + glyphs[size:]
	}
	return glyphs
}

func (w *walker) mathML(n *view.Node, s scope) bool {
	switch name := strings.TrimPrefix(n.Source.Data, "mjx-"); name {
	case "mfrac", "frac":
		if thickness := attr(n, "linethickness"); thickness != "" && strings.Trim(thickness, "0.pxemt") == "" {
			return w.parts(n, s, "", "; ") // a binomial coefficient
		}
		operands := operandsOf(n)
		if len(operands) == 2 {
			w.fraction(operands[0], operands[1], s)
		}
		return len(operands) == 2
	case "msup":
		return w.parts(n, s, "", "^")
	case "mover":
		return w.over(n, s)
	case "msub", "munder":
		return w.parts(n, s, "", "_")
	case "msubsup", "munderover":
		if script := findChild(n, "mjx-script"); script != nil {
			return false
		}
		return w.over(n, s) || w.parts(n, s, "", "_", "^")
	case "script": // MathJax stacks the superscript above the subscript
		return w.parts(n, s, "^", "_")
	case "mroot":
		w.endName()
		w.sign("root(", n, &s)
		if index := findChild(n, "mjx-root"); index != nil && nextElement(index) != nil {
			w.node(nextElement(index), s)
			w.sign(", ", n, &s)
			w.node(index, s)
		} else {
			w.joined(n, s, ", ")
		}
		w.sign(")", n, &s)
	case "msqrt":
		w.root(n, s)
	case "surd":
	case "mfenced":
		w.sign("(", n, &s)
		w.joined(n, s, ", ")
		w.sign(")", n, &s)
	case "mtable", "itable":
		w.joined(n, s, "; ")
	case "mtr":
		var cells []*view.Node
		for cell := firstElement(n); cell != nil; cell = nextElement(cell) {
			cells = append(cells, cell)
		}
		w.formulaRow(cells, n, s)
	case "mspace":
		w.space()
	case "annotation", "annotation-xml":
		if firstElement(n.Parent) != n {
			s.withheld = notRendered
		}
		w.children(n, s)
	default:
		w.tokens(n, s)
	}
	return true
}

// accents gives the name of each sign that is drawn over a variable.
var accents = map[string]string{
	"^": "hat", "ˆ": "hat", "\u0302": "hat", "¯": "bar", "ˉ": "bar", "‾": "bar", "–": "bar", "―": "bar", "\u0304": "bar",
	"~": "tilde", "˜": "tilde", "\u0303": "tilde", "˙": "dot", "\u0307": "dot", "¨": "ddot", "→": "vec", "\u20d7": "vec",
}

// over reads a base and what stands above it, and reports whether n has just those two.
func (w *walker) over(n *view.Node, s scope) bool {
	operands := operandsOf(n)
	if len(operands) != 2 {
		return false
	}
	base, above := operands[0], operands[1]
	if base.Source.Data == "mjx-over" { // MathJax writes what is above first
		base, above = above, base
	}
	if name, isAccent := accents[glyphsOf(above)]; isAccent {
		w.endName()
		w.sign(name+"(", n, &s)
		w.node(base, s)
		w.sign(")", n, &s)
	} else {
		w.node(base, s)
		w.operand("^", above, s)
	}
	return true
}

func findChild(n *view.Node, tag string) *view.Node {
	child := firstElement(n)
	for child != nil && child.Source.Data != tag {
		child = nextElement(child)
	}
	return child
}

// tokens reads children without the indentation between them, and sets off
// names such as "sin" from what follows.
func (w *walker) tokens(n *view.Node, s scope) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if !isText(child) || hasWords(child) || n.Source.DataAtom == atom.Mtext {
			w.node(child, s)
		}
	}
	if strings.TrimPrefix(n.Source.Data, "mjx-") == "mi" && utf8.RuneCountInString(glyphsOf(n)) > 1 {
		w.endName()
	}
}

func (w *walker) root(n *view.Node, s scope) {
	w.sign("√(", n, &s)
	w.tokens(n, s)
	w.sign(")", n, &s)
}

func (w *walker) joined(n *view.Node, s scope, separator string) {
	for child := firstElement(n); child != nil; child = nextElement(child) {
		w.node(child, s)
		if nextElement(child) != nil {
			w.sign(separator, n, &s)
		}
	}
}

// formulaRow reads a row of a matrix, of cases or of aligned equations. A blank cell, which may be nil, keeps its place.
func (w *walker) formulaRow(cells []*view.Node, table *view.Node, s scope) {
	for x, cell := range cells {
		switch {
		case x == 0:
		case cell != nil && startsWithRelation(cell), w.lastShown() == ',' && cells[x-1] != nil && glyphsOf(cells[x-1]) != "":
			w.space() // the two sides of an equation, or a case that has its own comma
		default:
			w.sign(", ", table, &s)
		}
		if cell != nil {
			w.node(cell, s)
		}
	}
}

// startsWithRelation reports whether a cell is the right side of an equation or inequality.
func startsWithRelation(cell *view.Node) bool {
	glyphs := glyphsOf(cell)
	return strings.IndexAny(glyphs, "=<>≤≥≈≡≠∼∝") == 0 && utf8.RuneCountInString(glyphs) > 1
}

// parts reads the children that have glyphs, each after its sign. It reports
// false, and reads nothing, if there are not as many as there are signs.
func (w *walker) parts(n *view.Node, s scope, signs ...string) bool {
	operands := operandsOf(n)
	if len(operands) != len(signs) {
		return false
	}
	for i, operand := range operands {
		w.operand(signs[i], operand, s)
	}
	return true
}

// operandsOf returns the children that have glyphs, or nil if n has some of its own.
func operandsOf(n *view.Node) (operands []*view.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if hasWords(child) {
			return nil
		}
		if !isText(child) && findNear(child, hasWords) != nil {
			operands = append(operands, child)
		}
	}
	return operands
}

// fraction keeps a quotient's value beside a whole number, or after a division.
func (w *walker) fraction(above, below *view.Node, s scope) {
	isDivisor := strings.ContainsRune("/÷∕", w.lastShown())
	if isDivisor {
		w.sign("(", above, &s)
	}
	if isDigit(w.lastShown()) {
		w.endNumber()
	}
	w.operand("", above, s)
	w.operand("/", below, s)
	if isDivisor {
		w.sign(")", below, &s)
	} else {
		w.quotientEnd = len(w.line)
	}
}

// operand writes a sign and then n, in parentheses unless it is one name or number.
func (w *walker) operand(sign string, n *view.Node, s scope) {
	glyphs := glyphsOf(n)
	isOne := utf8.RuneCountInString(glyphs) <= 1 || strings.Trim(glyphs, "0123456789.") == "" || slices.Contains(operators, glyphs)
	isCompound := !isOne || isStructured(n) || isLarge(n)
	w.sign(sign, n, &s)
	if isCompound {
		w.sign("(", n, &s)
	}
	w.node(n, s)
	if isCompound {
		w.sign(")", n, &s)
	}
	if sign != "" {
		w.endName()
	}
}

// operators are the names that take a script, as in lim_(x→0).
var operators = []string{"lim", "max", "min", "sup", "inf", "log", "sin", "cos", "tan"}

// mostGlyphBytes is where glyphsOf stops.
const mostGlyphBytes = 12

// glyphsOf returns the first few characters that are drawn in an element.
func glyphsOf(n *view.Node) string {
	glyphs := ""
	findNear(n, func(d *view.Node) bool {
		if isSeenText(d) {
			text, _ := cutAt(d.Source.Data, lookahead)
			glyphs += strings.Trim(text, " \n\t\u200b\u2061")
		}
		return len(glyphs) > mostGlyphBytes
	})
	return glyphs
}

func isStructured(n *view.Node) bool {
	lays := func(d *view.Node) bool {
		return !isText(d) && containsAny(d.Source.Data+attr(d, "class"), "frac", "msup", "msub", "sqrt")
	}
	return lays(n) || findNear(n, lays) != nil
}
