package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// table reads a table of data as cells, and one used for layout as prose.
func (w *walker) table(n *view.Node, s scope) {
	s.inRow, s.underHeader = false, false
	if s.flat {
		w.children(n, s)
		return
	}
	if isCodeTable(n) {
		w.codeBlock(n, s)
		return
	}
	rows := w.rowsOf(n)
	var slots map[*view.Node]*page.Slot
	if holdsData(n, rows) {
		slots = w.layOut(rows)
	}
	if slots == nil {
		s.underHeader = len(rows) > 1 && len(rows[0].cells) > 1 &&
			(tagOf(rows[0].group) == atom.Thead || !slices.ContainsFunc(rows[0].cells, func(n *view.Node) bool { return tagOf(n) != atom.Th }))
		w.children(n, s)
		return
	}
	w.reserve(len(slots))
	// A caption goes above, wherever it is written.
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if !isTablePart(child) {
			w.node(child, s)
		}
	}
	for _, group := range groupsOf(n) {
		w.tablePart(group, slots, s)
	}
}

func isTablePart(n *view.Node) bool {
	tag := tagOf(n)
	return tag == atom.Thead || tag == atom.Tbody || tag == atom.Tfoot || tag == atom.Tr
}

func isCell(n *view.Node) bool { return tagOf(n) == atom.Td || tagOf(n) == atom.Th }

// groupsOf returns a table's row groups as they are shown: head, bodies, foot.
func groupsOf(table *view.Node) []*view.Node {
	var head, bodies, foot []*view.Node
	for n := table.FirstChild; n != nil; n = n.NextSibling {
		switch tagOf(n) {
		case atom.Thead:
			head = append(head, n)
		case atom.Tbody, atom.Tr:
			bodies = append(bodies, n)
		case atom.Tfoot:
			foot = append(foot, n)
		}
	}
	return append(append(head, bodies...), foot...)
}

// tablePart reads a row group, a row or a cell of a data table.
func (w *walker) tablePart(n *view.Node, slots map[*view.Node]*page.Slot, s scope) {
	if slot := slots[n]; slot != nil {
		w.cell(n, slot, s)
		return
	}
	a := attributesOf(n)
	if a.ariaHidden && s.withheld == nil && isTablePart(n) {
		s.withheld = w.ariaCause(n, &a, &s)
	}
	if !isTablePart(n) || w.hidesAll(n) {
		w.node(n, s)
		return
	}
	w.withholdAttribute(a.title, "title")
	w.withholdAttribute(a.label, "aria-label")
	first := len(w.blocks)
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		w.tablePart(child, slots, s)
	}
	if a.id != "" {
		w.anchors = append(w.anchors, page.Anchor{Name: a.id, Start: first, End: len(w.blocks)})
	}
}

// cell reads an element as the one block of a slot.
func (w *walker) cell(n *view.Node, slot *page.Slot, s scope) {
	w.endBlock()
	s.slot, s.slots, s.kind, s.flat, s.container = slot, nil, page.Cell, true, nil
	s.inCell, s.inBareCell = true, findNear(n, func(d *view.Node) bool {
		return isSeenText(d) && !d.Parent.Generated && ligatureOf(d.Parent, attr(d.Parent, "class")) == ""
	}) == nil
	w.node(n, s)
	w.endBlock()
}

// row is the displayed cells of a displayed row.
type row struct {
	cells []*view.Node
	group *view.Node
}

func (w *walker) rowsOf(table *view.Node) []row {
	var rows []row
	var cells []*view.Node
	add := func(tr *view.Node) {
		if tagOf(tr) != atom.Tr || w.hidesAll(tr) {
			return
		}
		cells = cells[:0]
		for n := tr.FirstChild; n != nil; n = n.NextSibling {
			if isCell(n) && !w.hidesAll(n) {
				cells = append(cells, n)
			}
		}
		rows = push(rows, row{slices.Clone(cells), tr.Parent})
	}
	for _, group := range groupsOf(table) {
		add(group)
		for n := group.FirstChild; n != nil; n = n.NextSibling {
			add(n)
		}
	}
	return rows
}

// holdsData tells a table of data from one that only arranges a page.
func holdsData(table *view.Node, rows []row) bool {
	const longestCell = 1000 // in a table without headers
	if role := attr(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	hasHeaders, fullRows, longest := false, 0, 0
	for _, r := range rows {
		filled := 0
		for _, cell := range r.cells {
			bytes, isLayout := measureCell(cell)
			if isLayout {
				return false
			}
			hasHeaders = hasHeaders || tagOf(cell) == atom.Th || tagOf(r.group) == atom.Thead || strings.HasSuffix(attr(cell, "role"), "header")
			longest = max(longest, bytes)
			filled += min(bytes, 1)
		}
		if filled > 1 {
			fullRows++
		}
	}
	if hasHeaders {
		return fullRows > 0 && len(rows) > 1
	}
	return fullRows > 1 && longest <= longestCell
}

// measureCell returns how much text a cell has, and whether it holds something
// that one line of a Markdown table cannot.
func measureCell(cell *view.Node) (bytes int, isLayout bool) {
	for n := cell.FirstChild; n != nil; n = following(n, cell, !isIgnored(n)) {
		switch tagOf(n) {
		case atom.Table, atom.H1, atom.H2, atom.Blockquote:
			return 0, true
		case atom.Pre:
			if isMultiline(n) {
				return 0, true
			}
		}
		switch {
		case hasWords(n):
			bytes += len(n.Source.Data)
		case (tagOf(n) == atom.Img || n.Source.DataAtom == atom.Svg) && answerOf(attr(n, "alt"))+answerOf(attr(n, "aria-label")) != "":
			bytes++
		case isTableRole(attr(n, "role")):
			return 0, true
		}
	}
	return bytes, false
}

// layOut gives each cell its slot, as the HTML table model does. It returns nil
// for a table too wide or too sparse to write out.
func (w *walker) layOut(rows []row) map[*view.Node]*page.Slot {
	const mostSpareSlots = 200_000 // on one page, beyond two for each cell
	table := &page.Table{}
	cells := 0
	for _, r := range rows {
		cells += len(r.cells)
	}
	slots, spots := make(map[*view.Node]*page.Slot, cells), make([]page.Slot, cells)
	var busyUntil [limit.TableColumns]int
	groupEnd := 0
	for y, r := range rows {
		for groupEnd < len(rows) && (groupEnd <= y || rows[groupEnd].group == r.group) {
			groupEnd++
		}
		x := 0
		for _, cell := range r.cells {
			for x < len(busyUntil) && busyUntil[x] > y {
				x++
			}
			if x == len(busyUntil) {
				return nil
			}
			slot := &spots[len(slots)]
			*slot = page.Slot{Table: table, Row: y, Column: x, Rows: spanOf(cell, "rowspan", "aria-rowspan")}
			slot.Columns = min(max(spanOf(cell, "colspan", "aria-colspan"), 1), len(busyUntil)-x)
			if slot.Rows == 0 || slot.Rows > groupEnd-y {
				slot.Rows = groupEnd - y
			}
			// Columns that no cell starts in have no width.
			table.Columns = max(table.Columns, x+1)
			for range slot.Columns {
				busyUntil[x] = max(busyUntil[x], y+slot.Rows)
				x++
			}
			slots[cell] = slot
		}
	}
	spare := max(len(rows)*table.Columns-2*len(slots), 0)
	if w.spareSlots+spare > mostSpareSlots {
		return nil
	}
	w.spareSlots += spare
	return slots
}

func spanOf(cell *view.Node, native, aria string) int {
	if isCell(cell) {
		return number(attr(cell, native), 1)
	}
	return number(attr(cell, aria), 1)
}

// looseRow reads a row of a table that is written as prose. Under headers, it
// marks where cells part and which are empty, so that each can be told its column.
func (w *walker) looseRow(tr *view.Node, s scope) {
	s.inRow = s.inRow || !s.flat && isShortRow(tr)
	cells := 0
	for n := tr.FirstChild; n != nil; n = n.NextSibling {
		isColumn := s.underHeader && !s.flat && isCell(n) && !w.hidesAll(n)
		if isColumn {
			if cells++; cells > 1 && s.inRow {
				w.sign(" | ", n, &s)
			}
			if !isLarge(n) && findNear(n, fillsCell) == nil {
				w.sign(" — ", n, &s)
			}
		}
		w.node(n, s)
	}
}

func fillsCell(n *view.Node) bool {
	return hasWords(n) || tagOf(n) == atom.Input || tagOf(n) == atom.Img || n.Source.DataAtom == atom.Svg || tagOf(n) == atom.I
}

// isShortRow reports whether a row of a layout table reads well as one line.
func isShortRow(tr *view.Node) bool {
	const longest = 300
	bytes := 0
	return !isLarge(tr) && findNear(tr, func(n *view.Node) bool {
		if hasWords(n) {
			bytes += len(n.Source.Data)
		}
		return bytes > longest || !isText(n) && n.Display == view.Block && !isCell(n) && n.FirstChild != nil && n.Hidden == nil
	}) == nil
}
