package sight

import (
	"slices"
	"strconv"

	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/property"
)

// mostColumns is where browsers stop counting a span.
const mostColumns = 1000

// findCollapsed notes the cells of a table that lie wholly in columns with visibility: collapse.
func (j *judge) findCollapsed(table *layout.Box) {
	columns := j.columnsOf(table, nil, nil)
	if !slices.ContainsFunc(columns, func(by *layout.Box) bool { return by != nil }) {
		return
	}
	if j.collapsed == nil {
		j.collapsed = map[*layout.Box]*layout.Box{}
	}
	j.collapseRows(table, columns)
}

// columnsOf appends, for each column, the element that collapses it, or nil.
func (j *judge) columnsOf(parent, by *layout.Box, columns []*layout.Box) []*layout.Box {
	for b := parent.FirstChild; b != nil && len(columns) < mostColumns; b = b.Next {
		if b.Kind != layout.Element || b.Style.Display != property.TableColumn {
			continue
		}
		own, before := by, len(columns)
		if own == nil && b.Style.Collapsed {
			own = b
		}
		if columns = j.columnsOf(b, own, columns); len(columns) == before && j.Budget.Spend(span(b, "span")) {
			columns = append(columns, slices.Repeat([]*layout.Box{own}, span(b, "span"))...)
		}
	}
	return columns
}

func (j *judge) collapseRows(group *layout.Box, columns []*layout.Box) {
	taken := make([]int, len(columns)) // for how many more rows, by a cell above
	for row := group.FirstChild; row != nil && j.Budget.Spend(8*len(columns)); row = row.Next {
		if row.Display == property.TableRowGroup {
			j.collapseRows(row, columns)
		}
		if row.Display != property.TableRow || row.IsAbsent() {
			continue
		}
		column := 0
		for cell := row.FirstChild; cell != nil; cell = cell.Next {
			if cell.Display != property.TableCell || cell.IsAbsent() {
				continue
			}
			for column < len(columns) && taken[column] > 0 {
				column++
			}
			end := column + span(cell, "colspan")
			if end <= len(columns) && !slices.Contains(columns[column:end], nil) {
				j.collapsed[cell] = columns[column]
			}
			for rows := span(cell, "rowspan"); column < min(end, len(columns)); column++ {
				taken[column] = rows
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
