package paint

import (
	"slices"
	"strconv"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// mostColumns is where browsers stop counting a span.
const mostColumns = 1000

// column is what <col> and <colgroup> elements do to the cells in them.
type column struct {
	collapsedBy *layout.Box
	background  *property.Background
}

// findColumns notes the cells of a table that lie wholly in collapsed columns, or start in painted ones.
func (a *analysis) findColumns(table *layout.Box) {
	columns := a.columnsOf(table, column{}, nil)
	if !slices.ContainsFunc(columns, func(c column) bool { return c != column{} }) {
		return
	}
	if a.columns == nil {
		a.columns = map[*layout.Box]column{}
	}
	a.assignColumns(table, columns)
}

// columnsOf appends the columns in a table or in a group of them.
func (a *analysis) columnsOf(parent *layout.Box, group column, columns []column) []column {
	for b := parent.FirstChild; b != nil && len(columns) < mostColumns; b = b.Next {
		if b.Kind != layout.Element || b.Style.Display != property.TableColumn {
			continue
		}
		own, before := group, len(columns)
		if own.collapsedBy == nil && b.Style.Collapsed {
			own.collapsedBy = b
		}
		if b.Style.HasBackground() {
			own.background = &b.Style.Background
		}
		columns = a.columnsOf(b, own, columns)
		if len(columns) == before && a.Budget.Spend(span(b, "span")) {
			columns = append(columns, slices.Repeat([]column{own}, span(b, "span"))...)
		}
	}
	return columns
}

func (a *analysis) assignColumns(group *layout.Box, columns []column) {
	taken := make([]int, len(columns)) // for how many more rows, by a cell above
	for row := group.FirstChild; row != nil && a.Budget.Spend(css.StepsPerItem*len(columns)); row = row.Next {
		if row.Display == property.TableRowGroup {
			a.assignColumns(row, columns)
		}
		if row.Display != property.TableRow || row.IsAbsent() {
			continue
		}
		at := 0
		for cell := row.FirstChild; cell != nil; cell = cell.Next {
			if cell.Display != property.TableCell || cell.IsAbsent() {
				continue
			}
			for at < len(columns) && taken[at] > 0 {
				at++
			}
			end := at + span(cell, "colspan")
			if at < len(columns) && a.Budget.Spend(stepsPerCause) {
				own := columns[at]
				if end > len(columns) || slices.ContainsFunc(columns[at:end], func(c column) bool { return c.collapsedBy == nil }) {
					own.collapsedBy = nil
				}
				if row.Style.HasBackground() || group.Display == property.TableRowGroup && group.Style.HasBackground() {
					own.background = nil // rows are painted over columns
				}
				a.columns[cell] = own
			}
			for rows := span(cell, "rowspan"); at < min(end, len(columns)); at++ {
				taken[at] = rows
			}
		}
		for i := range taken {
			taken[i] = max(0, taken[i]-1)
		}
	}
}

func span(b *layout.Box, attribute string) int {
	text, _ := b.Node.Attr(attribute)
	count, _ := strconv.Atoi(text)
	return max(1, min(count, mostColumns))
}
