package layout

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
)

// takeRuledTables returns f's fragments, with one item in place of each table
// that rules outline. Such a table also takes its turned labels from the later frames.
func takeRuledTables(ctx context.Context, f *frame, later []frame) []*fragment {
	const mostLattices = 200
	horizontal, vertical := mergeRules(f.rules)
	horizontalLines, verticalLines := mergeRules(f.rules[:f.lines])
	lattices := latticesOf(horizontal, vertical)
	// Shaded cells may be only a part of their table, so they come last.
	var ruled, shaded []*lattice
	for _, l := range lattices[:min(len(lattices), mostLattices)] {
		isInside := func(r rule) bool { return l.box.Grow(snap, 0).Contains(geom.Point{X: r.at, Y: (r.from + r.to) / 2}) }
		if slices.ContainsFunc(verticalLines, isInside) {
			ruled = append(ruled, l)
		} else {
			shaded = append(shaded, l)
		}
	}
	t := &tableFinder{ctx: ctx, frame: f, later: later, items: f.fragments, lines: horizontalLines}
	t.takeLattices(ruled)
	t.takeBetweenRules(horizontalLines)
	t.takeLattices(shaded)
	return t.items
}

// tableFinder replaces the fragments of one table after another.
type tableFinder struct {
	ctx   context.Context
	frame *frame
	later []frame
	items []*fragment
	lines []rule // the horizontal ones, without the edges of fills
}

// take replaces what lies in box, if build makes a table of it.
func (t *tableFinder) take(box geom.Rect, build func([]*fragment) *table) {
	inside, outside := partition(t.items, box)
	if len(inside) < 3 || slices.ContainsFunc(inside, isTable) || t.ctx.Err() != nil {
		return
	}
	labels, takeLabels := turnedLabels(t.frame, t.later, box)
	if found := build(append(inside, labels...)); found != nil {
		t.items = append(outside, found.item())
		takeLabels()
	}
}

func (t *tableFinder) takeLattices(lattices []*lattice) {
	for _, l := range lattices {
		t.take(l.box, func(fragments []*fragment) *table { return l.table(fragments, t.lines) })
	}
}

func isTable(f *fragment) bool { return f.table != nil }

func partition(items []*fragment, box geom.Rect) (inside, outside []*fragment) {
	for _, f := range items {
		if box.Contains(f.box.Center()) {
			inside = append(inside, f)
		} else {
			outside = append(outside, f)
		}
	}
	return inside, outside
}

// table fills the lattice's cells, or returns nil if it is a frame or a chart.
func (l *lattice) table(fragments []*fragment, lines []rule) *table {
	const mostSlots = 20_000
	xs, ys := positions(l.vertical, l.box.Left, l.box.Right), positions(l.horizontal, l.box.Top, l.box.Bottom)
	if len(xs) < 3 || len(xs) > limit.TableColumns || len(xs)*len(ys) > mostSlots {
		return nil
	}
	slots, cells := l.cells(xs, ys)
	var parts []*fragment
	for _, f := range fragments {
		parts = append(parts, f.splitAt(func(a, b *char) bool {
			x := xs[min(sort.SearchFloat64s(xs, (a.left+a.right)/2), len(xs)-1)]
			return x < (b.left+b.right)/2 && (b.space || b.left-a.right > 0.1*b.size) && hasRule(l.vertical, x, f.box.Center().Y)
		})...)
	}
	for _, f := range parts {
		center := f.box.Center()
		c := slots[indexIn(ys, center.Y)*(len(xs)-1)+indexIn(xs, center.X)]
		c.fragments = append(c.fragments, f)
	}
	filled := 0
	for _, c := range cells {
		filled += min(len(c.fragments), 1)
	}
	const fewCells = 8 // a drawing has as many
	if filled < 2 || 5*filled < len(cells) || filled < fewCells && !hasWords(parts) || isPageLayout(cells) {
		return nil
	}
	if holdsSeveralCells(cells) {
		if t := tableOfLines(linesOf(parts), l.horizontal); t != nil {
			return t
		}
	}
	return newTable(partedBySlots(cells, xs, ys, lines))
}

// partedBySlots takes apart each cell that has text of its own in every one of its slots,
// since neighbours of the same shade show no edge. Where a line parts the rows beside
// it, the cell is a merged one whose text wraps.
func partedBySlots(cells []*cell, xs, ys []float64, lines []rule) []*cell {
	isLine := func(y float64) bool {
		_, found := ruleAcross(lines, y-snap, y+snap, func(r rule) bool { return r.overlap(interval{xs[0], xs[len(xs)-1]}) > snap })
		return found
	}
	var parted []*cell
	for _, c := range cells {
		if own := c.slots(xs, ys); own != nil && !slices.ContainsFunc(ys[c.row+1:c.row+c.rows], isLine) {
			parted = append(parted, own...)
		} else {
			parted = append(parted, c)
		}
	}
	return parted
}

// slots returns a cell for each of c's slots, or nil if one is empty or text crosses between two.
func (c *cell) slots(xs, ys []float64) []*cell {
	own := make([]*cell, c.rows*c.columns)
	for _, f := range c.fragments {
		center := f.box.Center()
		row, column := indexIn(ys, center.Y), indexIn(xs, center.X)
		if f.box.Top < ys[row]-1 || f.box.Bottom > ys[row+1]+1 || f.box.Left < xs[column]-1 || f.box.Right > xs[column+1]+1 {
			return nil
		}
		i := (row-c.row)*c.columns + column - c.column
		own[i] = cmp.Or(own[i], &cell{row: row, column: column, rows: 1, columns: 1})
		own[i].fragments = append(own[i].fragments, f)
	}
	if slices.Contains(own, nil) {
		return nil
	}
	return own
}

func hasWords(fragments []*fragment) bool {
	return 2*countFunc(fragments, func(f *fragment) bool { return isNumber(f.text) || len(lettersOf(f.text)) > 2 }) > len(fragments)
}

func indexIn(edges []float64, x float64) int {
	return min(max(sort.SearchFloat64s(edges, x)-1, 0), len(edges)-2)
}

// cells joins the slots of the grid that no rule parts. It returns each slot's cell, row by row, and the cells.
func (l *lattice) cells(xs, ys []float64) (slots, cells []*cell) {
	columns, rows := len(xs)-1, len(ys)-1
	slots = make([]*cell, rows*columns)
	middle := func(edges []float64, i int) float64 { return (edges[i] + edges[i+1]) / 2 }
	for i := range slots {
		if slots[i] != nil {
			continue
		}
		c := &cell{row: i / columns, column: i % columns, rows: 1, columns: 1}
		for x := c.column + 1; x < columns && slots[c.row*columns+x] == nil && !hasRule(l.vertical, xs[x], middle(ys, c.row)); x++ {
			c.columns++
		}
		isOpenTo := func(y int) bool {
			for x := c.column; x < c.column+c.columns; x++ {
				if hasRule(l.horizontal, ys[y], middle(xs, x)) || x > c.column && hasRule(l.vertical, xs[x], middle(ys, y)) {
					return false
				}
			}
			return true
		}
		for y := c.row + 1; y < rows && isOpenTo(y); y++ {
			c.rows++
		}
		for y := range c.rows {
			for x := range c.columns {
				slots[i+y*columns+x] = c
			}
		}
		cells = append(cells, c)
	}
	return slots, cells
}

// isPageLayout reports whether the rules only part the columns and boxes of a page's prose.
func isPageLayout(cells []*cell) bool {
	const manyLines = 25
	return slices.ContainsFunc(cells, func(c *cell) bool {
		s := sideOf(c.fragments)
		return s.long > manyLines && s.isFlowing()
	})
}

// holdsSeveralCells reports whether the rules leave some rows or columns of figures together.
func holdsSeveralCells(cells []*cell) bool {
	stacked, sideBySide := map[int]int{}, 0
	for _, c := range cells {
		withFigures := 0
		for _, l := range linesOf(c.fragments) {
			parts := cellsOf(l)
			figures := countFunc(parts, func(f *fragment) bool { return isFigure(f.text) })
			withFigures += min(figures, 1)
			if figures > 0 && len(parts) > 1 {
				sideBySide++
			}
		}
		if withFigures >= 2 {
			stacked[c.row] += withFigures
		}
	}
	for _, figures := range stacked {
		if figures >= 4 {
			return true
		}
	}
	return sideBySide >= 3
}

func countFunc[T any](items []T, is func(T) bool) int {
	n := 0
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}
