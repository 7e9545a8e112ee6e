package extract

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/view"
)

// kaTeX reads KaTeX's spans, which stack the parts of a formula from the bottom up.
func (w *walker) kaTeX(n *view.Node, s scope) bool {
	switch {
	case hasClass(n, "mspace"):
		w.space()
		return false
	case hasClass(n, "llap") && glyphsOf(n) == "/" && w.lastShown() == '∈' && w.gap <= wordGap: // the slash is drawn over it
		copy(w.line[len(w.line)-len("∈"):], "∉")
		return true
	case hasClass(n, "overline") || hasClass(n, "katex-overline"):
		w.sign("overline(", n, &s)
		w.children(n, s)
		w.sign(")", n, &s)
		return true
	case hasClass(n, "mtable"):
		return w.kaTeXMatrix(n, s)
	case hasClass(n, "sqrt") && firstElement(n) != nil && isIndex(firstElement(n)):
		w.sign("root(", n, &s)
		for radicand := nextElement(firstElement(n)); radicand != nil; radicand = nextElement(radicand) {
			w.node(radicand, s)
		}
		w.sign(", ", n, &s)
		w.node(firstElement(n), s)
		w.sign(")", n, &s)
		return true
	case hasClass(n, "sqrt"):
		w.root(n, s)
		return true
	case !hasClass(n, "vlist"):
		return false
	}
	layers := layersOf(n)
	table, owner := n.Parent, n.Parent
	for level := 0; level < 2 && owner.Parent != nil; level++ {
		table, owner = owner, owner.Parent
	}
	switch {
	case hasClass(owner, "mfrac") && len(layers) == 2 && nextElement(layers[0]) == layers[1]: // no rule lies between
		w.operand("", layers[1], s)
		w.operand("; ", layers[0], s)
	case hasClass(owner, "mfrac") && len(layers) == 2:
		w.fraction(layers[1], layers[0], s)
	case hasClass(owner, "msupsub") && len(layers) == 2:
		w.operand("_", layers[0], s)
		w.operand("^", layers[1], s)
	case hasClass(owner, "msupsub") && len(layers) == 1 && hasClass(table, "vlist-t2"):
		w.operand("_", layers[0], s) // it has a second row for its depth below the line
	case hasClass(owner, "msupsub") && len(layers) == 1:
		w.operand("^", layers[0], s)
	case (hasClass(owner, "accent") || hasClass(owner, "katex-accent")) && len(layers) > 0:
		name := "vec" // the only small one that is a drawing
		if len(layers) > 1 {
			name = accents[glyphsOf(layers[1])]
		} else if findNear(n, func(d *view.Node) bool { return hasClass(d, "accent-body") }) == nil {
			name = ""
		}
		w.endName()
		w.sign(cmp.Or(name, "accent")+"(", n, &s)
		w.node(layers[0], s)
		w.sign(")", n, &s)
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

func isIndex(n *view.Node) bool { return hasClass(n, "root") || hasClass(n, "katex-root") }

// layersOf returns the parts that a stack holds, or nil if n has no stack.
func layersOf(n *view.Node) (layers []*view.Node) {
	if !hasClass(n, "vlist") {
		if n = findNear(n, func(d *view.Node) bool { return hasClass(d, "vlist") }); n == nil {
			return nil
		}
	}
	for layer := firstElement(n); layer != nil; layer = nextElement(layer) {
		if findNear(layer, hasWords) != nil {
			layers = append(layers, layer)
		}
	}
	return layers
}

// kaTeXMatrix reads by rows what KaTeX stacks by columns.
func (w *walker) kaTeXMatrix(n *view.Node, s scope) bool {
	rows, x := map[int][]*view.Node{}, 0
	for column := firstElement(n); column != nil; column = nextElement(column) {
		cells := layersOf(column)
		for y, cell := range cells {
			if depth, known := depthOf(cell); known { // a column may lack cells that others have
				y = depth
			}
			blanks := make([]*view.Node, min(max(x-len(rows[y]), 0), lookahead))
			rows[y] = append(append(rows[y], blanks...), cell)
		}
		if len(cells) > 0 {
			x++
		}
	}
	for i, y := range slices.Sorted(maps.Keys(rows)) {
		if i > 0 {
			w.sign("; ", n, &s)
		}
		w.formulaRow(rows[y], n, s)
	}
	return len(rows) > 0
}

var emLength = lazy.Regexp(`^(?:top|height): ?(-?\d{1,4}(?:\.\d+)?)em`)

// depthOf returns how far below the line a layer stands, in hundredths of an em: its offset, and the height of the strut that it hangs from.
func depthOf(layer *view.Node) (depth int, known bool) {
	strut := firstElement(layer)
	if strut == nil {
		return 0, false
	}
	ems := 0.0
	for _, n := range [...]*view.Node{layer, strut} {
		match := emLength().FindStringSubmatch(attr(n, "style"))
		if match == nil {
			return 0, false
		}
		length, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
		ems += length
	}
	return int(math.Round(100 * ems)), true
}
