package markdown

import "example.com/plainview/internal/model/page"

// longestRepeat is the longest text that is repeated in each slot of a merged
// cell, so that every row and column can be read by itself. A longer one is
// written once, and the other slots point to it.
const longestRepeat = 80

// table writes the table whose first cell is blocks[first], and returns the
// index of the block after it.
func (w *writer) table(first int, wanted func(int) bool) int {
	head := &w.blocks[first]
	table := head.Slot.Table
	end := first
	visibility := head.Visibility
	for ; end < len(w.blocks) && w.blocks[end].Slot != nil && w.blocks[end].Slot.Table == table && wanted(end); end++ {
		visibility = min(visibility, w.blocks[end].Visibility)
	}
	w.enter(visibility, head.Region)
	w.nesting.interrupt()

	firstRow := len(w.doc.Blocks)
	covering := make([]int, table.Columns) // for each column, the last cell in it
	for i := range covering {
		covering[i] = -1
	}
	for i := first; i < end; {
		row := w.blocks[i].Slot.Row
		for ; i < end && w.blocks[i].Slot.Row == row; i++ {
			w.written[i] = len(w.doc.Blocks)
			slot := w.blocks[i].Slot
			for column := slot.Column; column < min(slot.Column+slot.Columns, table.Columns); column++ {
				covering[column] = i
			}
		}
		isFirst := len(w.doc.Blocks) == firstRow
		start := w.separate(!isFirst)
		w.row(row, covering)
		if isFirst && w.markdown {
			w.out = append(w.out, "\n|"...)
			for range table.Columns {
				w.out = append(w.out, "---|"...)
			}
		}
		w.record(Block{Start: start, Header: len(w.doc.Blocks) - firstRow})
	}
	return end
}

func (w *writer) row(row int, covering []int) {
	for column, i := range covering {
		if w.markdown {
			w.out = append(w.out, "| "...)
		} else if column > 0 {
			w.out = append(w.out, '\t')
		}
		if i < 0 || row >= w.blocks[i].Slot.Row+w.blocks[i].Slot.Rows {
			continue
		}
		if w.cell(i, row, column) && w.markdown {
			w.out = append(w.out, ' ')
		}
	}
	if w.markdown {
		w.out = append(w.out, '|')
	}
}

// cell writes what a cell shows in one of its slots, and reports whether that is anything.
func (w *writer) cell(i, row, column int) bool {
	b := &w.blocks[i]
	slot := b.Slot
	isRepeat := row > slot.Row || column > slot.Column
	switch {
	case column > slot.Column && slot.Columns >= slot.Table.Columns:
		return false // a caption across the whole table
	case isRepeat && len(b.Text) > longestRepeat && row > slot.Row:
		w.out = append(w.out, "↑"...)
		return true
	case isRepeat && len(b.Text) > longestRepeat:
		w.out = append(w.out, "←"...)
		return true
	}
	c := w.content(i)
	if isRepeat {
		c.spans = nil
	}
	if b.Visibility == w.visibility || b.Visibility == page.Visible {
		w.inline(c, inCell)
		return true
	}
	w.out = append(w.out, openings[b.Visibility]+" "...)
	w.inline(c, inCell)
	w.out = append(w.out, " "+closings[b.Visibility]...)
	return true
}
