package layout

import (
	"cmp"
	"slices"

	"example.com/plainview/internal/model/page"
)

// table is a grid of cells. Empty cells are left out.
type table struct {
	rows, columns int
	cells         []*cell
}

type cell struct {
	row, column   int
	rows, columns int
	fragments     []*fragment
}

// newTable drops the rows and columns in which no cell starts. It returns nil if
// fewer than two of either remain.
func newTable(cells []*cell) *table {
	cells = slices.DeleteFunc(cells, func(c *cell) bool { return len(c.fragments) == 0 })
	t := &table{cells: cells}
	t.rows = renumber(cells, func(c *cell) (*int, *int) { return &c.row, &c.rows })
	t.columns = renumber(cells, func(c *cell) (*int, *int) { return &c.column, &c.columns })
	if t.rows < 2 || t.columns < 2 {
		return nil
	}
	return t
}

// renumber closes the gaps along one axis, and returns its length.
func renumber(cells []*cell, axis func(*cell) (start, length *int)) int {
	var starts []int
	for _, c := range cells {
		start, _ := axis(c)
		starts = append(starts, *start)
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	for _, c := range cells {
		start, length := axis(c)
		first, _ := slices.BinarySearch(starts, *start)
		end, _ := slices.BinarySearch(starts, *start+*length)
		*start, *length = first, end-first
	}
	return len(starts)
}

// item returns a fragment that stands for t among the others.
func (t *table) item() *fragment {
	first := t.cells[0].fragments[0]
	item := &fragment{table: t, box: first.box, size: first.size, order: first.order}
	for _, c := range t.cells {
		for _, f := range c.fragments {
			item.box, item.order = item.box.Union(f.box), min(item.order, f.order)
		}
	}
	item.baseline = item.box.Top + item.size/2
	return item
}

func (w *writer) table(t *table) {
	w.endParagraph()
	w.lists = nil
	rightToLeft := isMostlyRightToLeft([]*fragment{{table: t}})
	if rightToLeft {
		for _, c := range t.cells {
			c.column = t.columns - c.column - c.columns
		}
	}
	slices.SortFunc(t.cells, func(a, b *cell) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	grid := &page.Table{Columns: t.columns}
	for _, c := range t.cells {
		text := inline{words: w.doc.words}
		for _, l := range linesOf(c.fragments) {
			text.add(l.logical(rightToLeft), true)
		}
		b := text.block(page.Cell)
		b.Slot = &page.Slot{Table: grid, Row: c.row, Column: c.column, Rows: c.rows, Columns: c.columns}
		w.emit(b)
	}
}
