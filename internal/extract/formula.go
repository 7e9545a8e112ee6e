package extract

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/view"
)

// formula reads an element of MathML, KaTeX or MathJax on one line, as in
// (a+b)/2 or x^2, and reports whether n is one. It adds signs for the layout to
// the glyphs that are seen, and never reads the hidden TeX or MathML beside them.
func (w *walker) formula(n *view.Node, a *attributes, s scope) bool {
	if !s.inFormula {
		if n.Source.DataAtom != atom.Math && n.Source.Data != "mjx-math" && a.class != "katex-html" {
			return false
		}
		s.inFormula = true
		w.children(n, s)
		return true
	}
	if n.Source.Namespace == "math" || strings.HasPrefix(n.Source.Data, "mjx-") {
		return w.mathML(n, s)
	}
	return w.kaTeX(n, s)
}

func (w *walker) mathML(n *view.Node, s scope) bool {
	switch name := strings.TrimPrefix(n.Source.Data, "mjx-"); name {
	case "mfrac", "frac":
		return w.parts(n, s, "", "/")
	case "msup", "mover":
		return w.parts(n, s, "", "^")
	case "msub", "munder":
		return w.parts(n, s, "", "_")
	case "msubsup", "munderover":
		if script := findChild(n, "mjx-script"); script != nil {
			return false
		}
		return w.parts(n, s, "", "_", "^")
	case "script": // MathJax stacks the superscript above the subscript
		return n.Parent.Source.Data == "mjx-msubsup" && w.parts(n, s, "^", "_")
	case "mroot":
		w.sign("root(", n, &s)
		w.joined(n, s, ", ")
		w.sign(")", n, &s)
	case "msqrt":
		w.root(n, s)
	case "surd":
	case "mtable", "mfenced":
		w.sign("(", n, &s)
		w.joined(n, s, map[string]string{"mtable": "; ", "mfenced": ", "}[name])
		w.sign(")", n, &s)
	case "mtr":
		w.joined(n, s, ", ")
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
	if only := n.FirstChild; n.Source.DataAtom == atom.Mi && only != nil && isText(only) && utf8.RuneCountInString(only.Source.Data) > 1 &&
		strings.HasSuffix(n.Parent.Source.Data, "row") {
		w.space()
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

// parts reads the children that have glyphs, each after its sign. It reports
// false, and reads nothing, if there are not as many as there are signs.
func (w *walker) parts(n *view.Node, s scope, signs ...string) bool {
	var operands []*view.Node
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if hasWords(child) {
			return false
		}
		if !isText(child) && findNear(child, hasWords) != nil {
			operands = append(operands, child)
		}
	}
	if len(operands) != len(signs) {
		return false
	}
	for i, operand := range operands {
		w.operand(signs[i], operand, s)
	}
	return true
}

// operand writes a sign and then n, in parentheses unless it is one name or number.
func (w *walker) operand(sign string, n *view.Node, s scope) {
	glyphs := ""
	findNear(n, func(d *view.Node) bool {
		if isSeenText(d) {
			glyphs += strings.Trim(d.Source.Data, " \n\t\u200b")
		}
		return len(glyphs) > glance
	})
	_, notNumber := strconv.ParseFloat(glyphs, 64)
	isName := n.Source.DataAtom == atom.Mi || n.Source.DataAtom == atom.Mo
	isCompound := utf8.RuneCountInString(glyphs) > 1 && !isName && (notNumber != nil || isStructured(n))
	w.sign(sign, n, &s)
	if isCompound {
		w.sign("(", n, &s)
	}
	w.node(n, s)
	if isCompound {
		w.sign(")", n, &s)
	}
}

func isStructured(n *view.Node) bool {
	lays := func(d *view.Node) bool {
		return !isText(d) && containsAny(d.Source.Data+attr(d, "class"), "frac", "msup", "msub", "sqrt")
	}
	return lays(n) || findNear(n, lays) != nil
}

// kaTeX reads KaTeX's spans, which stack the parts of a formula from the bottom up.
func (w *walker) kaTeX(n *view.Node, s scope) bool {
	switch {
	case hasClass(n, "mspace"):
		w.space()
		return false
	case hasClass(n, "sqrt"):
		w.root(n, s)
		return true
	case !hasClass(n, "vlist"):
		return false
	}
	var layers []*view.Node
	for layer := firstElement(n); layer != nil; layer = nextElement(layer) {
		if findNear(layer, hasWords) != nil {
			layers = append(layers, layer)
		}
	}
	table, owner := n.Parent, n.Parent
	for level := 0; level < 2 && owner.Parent != nil; level++ {
		table, owner = owner, owner.Parent
	}
	switch {
	case hasClass(owner, "mfrac") && len(layers) == 2:
		w.operand("", layers[1], s)
		w.operand("/", layers[0], s)
	case hasClass(owner, "msupsub") && len(layers) == 2:
		w.operand("_", layers[0], s)
		w.operand("^", layers[1], s)
	case hasClass(owner, "msupsub") && len(layers) == 1 && hasClass(table, "vlist-t2"):
		w.operand("_", layers[0], s) // it has a second row for its depth below the line
	case hasClass(owner, "msupsub") && len(layers) == 1:
		w.operand("^", layers[0], s)
	case hasClass(owner, "op-limits") && len(layers) == 3:
		w.node(layers[1], s)
		w.operand("_", layers[0], s)
		w.operand("^", layers[2], s)
	case hasClass(owner, "op-limits") && len(layers) == 2:
		w.node(layers[1], s)
		w.operand("_", layers[0], s)
	default:
		return false
	}
	return true
}
