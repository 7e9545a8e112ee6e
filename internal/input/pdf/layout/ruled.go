package layout

import (
	"context"
	"math"
	"slices"
	"sort"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
)

// takeRuledTables returns f's fragments, with one item in place of each table
// that rules outline. Such a table also takes its turned labels from the later frames.
func takeRuledTables(ctx context.Context, f *frame, later []frame) []*fragment {
	const mostLattices = 200
	items := f.fragments
	horizontal, vertical := mergeRules(f.rules)
	lattices := latticesOf(horizontal, vertical)
	for _, l := range lattices[:min(len(lattices), mostLattices)] {
		if ctx.Err() != nil {
			return nil
		}
		inside, outside := partition(items, l.box)
		if len(inside) < 3 || slices.ContainsFunc(inside, isTable) {
			continue
		}
		labels, take := turnedLabels(f, later, l.box)
		if t := l.table(append(inside, labels...)); t != nil {
			items = append(outside, t.item())
			take()
		}
	}
	return takeTablesBetweenRules(ctx, items, horizontal, func(box geom.Rect) ([]*fragment, func()) { return turnedLabels(f, later, box) })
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
func (l *lattice) table(fragments []*fragment) *table {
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
	return newTable(cells)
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

// takeTablesBetweenRules finds the tables that have only horizontal rules, of one
// length. They are taken before the page is cut into columns, which could cut them too.
func takeTablesBetweenRules(ctx context.Context, items []*fragment, horizontal []rule, labelsIn func(geom.Rect) ([]*fragment, func())) []*fragment {
	const shortest, slack, mostRules = 60, 6, 400 // points
	long := slices.DeleteFunc(slices.Clone(horizontal), func(r rule) bool { return r.to-r.from < shortest })
	if len(long) > mostRules {
		return items
	}
	used := make([]bool, len(long))
	for i, top := range long {
		if used[i] || ctx.Err() != nil {
			continue
		}
		box := geom.Rect{Left: top.from - slack, Right: top.to + slack, Top: top.at, Bottom: top.at}
		for j := i + 1; j < len(long); j++ {
			if math.Abs(long[j].from-top.from) > slack || math.Abs(long[j].to-top.to) > slack {
				continue
			}
			band := geom.Rect{Left: box.Left, Right: box.Right, Top: box.Bottom, Bottom: long[j].at}
			if !isTableBand(items, band, box.Height() == 0) {
				break
			}
			box.Bottom, used[j] = band.Bottom, true
		}
		inside, outside := partition(items, box)
		if box.Height() > 0 && isTabular(linesOf(inside), 2) {
			labels, take := labelsIn(box)
			if t := tableOfLines(linesOf(append(inside, labels...)), horizontal); t != nil {
				items = append(outside, t.item())
				take()
			}
		}
	}
	return items
}

// isTableBand reports whether the text between two rules may be rows of a table.
func isTableBand(items []*fragment, band geom.Rect, isFirst bool) bool {
	const tallestEmpty = 25 // points
	var inside []*fragment
	for _, f := range items {
		if shared := f.box.Intersect(band); shared.Width() > 0 && f.box.Center().Y > band.Top && f.box.Center().Y < band.Bottom {
			if f.table != nil || shared.Width() < f.box.Width()-f.size {
				return false
			}
			inside = append(inside, f)
		}
	}
	if len(inside) == 0 {
		return !isFirst && band.Height() < tallestEmpty
	}
	lines := linesOf(inside)
	wide := countFunc(inside, func(f *fragment) bool { return f.isLong() && f.box.Width() > 0.75*band.Width() })
	if isCaption(lines[0].text()) || isCaption(lines[len(lines)-1].text()) || countFunc(lines, isCode) == len(lines) && len(lines) > 2 {
		return false
	}
	s := sideOf(inside)
	several := countFunc(lines, func(l *line) bool { return len(cellsOf(l)) > 1 })
	if several == 0 {
		return len(lines) == 1 && !isFirst && band.Height() < 3*lines[0].size
	}
	return 4*wide <= several && !(s.long > 12 && s.isFlowing())
}
