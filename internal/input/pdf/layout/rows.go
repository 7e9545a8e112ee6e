package layout

import (
	"slices"
	"strings"

	"example.com/plainview/internal/input/pdf/geom"
)

// tableLine is one line of a table, with its cells in their columns.
type tableLine struct {
	*line
	cells []*cell
	// ruled is true if a rule over most of the table stands above it, and underlined if a shorter one does.
	ruled, underlined bool
}

// tableOfLines finds the columns of lines by their gaps, and joins the lines of cells that wrap.
func tableOfLines(lines []*line, horizontal []rule) *table {
	parts := make([][]*fragment, len(lines))
	for i, l := range lines {
		parts[i] = cellsOf(l)
	}
	columns := columnsOf(parts)
	if len(columns) < 2 {
		return nil
	}
	all := make([]*tableLine, len(lines))
	for i, l := range lines {
		all[i] = &tableLine{line: l, cells: cellsIn(parts[i], columns)}
		if i > 0 {
			share := ruledShare(horizontal, lines[i-1], l, interval{columns[0].from, columns[len(columns)-1].to})
			all[i].ruled, all[i].underlined = share > 0.8, share > 0.1
		}
	}
	r := newRowFinder(all)
	for i := 0; i+1 < min(r.header, len(all)); i++ {
		widenHeadings(all[i], all[i+1], horizontal, columns)
	}
	var cells, row []*cell
	number, lastHeader := -1, 0
	for i, l := range all {
		if i == 0 || !r.continues(row, i) {
			number, row = number+1, nil
		}
		if i < r.header {
			lastHeader = number
		}
		for _, c := range l.cells {
			if above := cellOver(row, c); above != nil {
				above.fragments = append(above.fragments, c.fragments...)
				continue
			}
			c.row = number
			cells, row = append(cells, c), append(row, c)
		}
	}
	for i, c := range cells {
		isAlone := (i == 0 || cells[i-1].row != c.row) && (i+1 == len(cells) || cells[i+1].row != c.row)
		if isAlone && c.row > 0 && c.columns > 1 { // it heads the rows below
			c.column, c.columns = 0, len(columns)
		} else if c.column == 0 || !r.hasFigures || c.row > lastHeader {
			c.columns = 1 // a long label only runs into the empty cells beside it
		}
	}
	return newTable(cells)
}

// cellsIn puts a line's fragments in columns. One that runs over several is cut where it has a gap between them.
func cellsIn(parts []*fragment, columns []interval) []*cell {
	const leastGap = 0.4 // ems
	var cells []*cell
	for _, whole := range parts {
		isFigures := isNumber(whole.text) && len(parts) > 1
		for _, f := range whole.splitAt(func(a, b *char) bool {
			if !b.space || b.left-a.right < leastGap*b.size && !isFigures {
				return false
			}
			left, _ := columnRange(columns, newFragment([]char{*a}))
			right, _ := columnRange(columns, newFragment([]char{*b}))
			return left != right
		}) {
			first, last := columnRange(columns, f)
			if n := len(cells); n > 0 && first < cells[n-1].column+cells[n-1].columns {
				previous := cells[n-1]
				if first == previous.column && last == first {
					previous.fragments = append(previous.fragments, f)
					continue
				}
				first = max(first, previous.column+1)
				previous.columns = first - previous.column
			}
			cells = append(cells, &cell{column: first, columns: max(last-first+1, 1), rows: 1, fragments: []*fragment{f}})
		}
	}
	return cells
}

// widenHeadings has each cell of l span the columns of a rule that underlines it alone.
func widenHeadings(l, next *tableLine, horizontal []rule, columns []interval) {
	for _, r := range horizontal {
		if r.at < l.baseline || r.at > next.baseline || next.ruled && r.to-r.from > 0.8*(columns[len(columns)-1].to-columns[0].from) {
			continue
		}
		first, last := overlapped(columns, &fragment{box: geom.Rect{Left: r.from + snap, Right: r.to - snap}})
		span := &cell{column: first, columns: last - first + 1}
		isOver := func(c *cell) bool { return cellOver([]*cell{span}, c) != nil }
		if at := slices.IndexFunc(l.cells, isOver); last > first && countFunc(l.cells, isOver) == 1 {
			l.cells[at].column, l.cells[at].columns = span.column, span.columns
		}
	}
}

// ruledShare returns how much of a table's width has a rule between two lines.
func ruledShare(horizontal []rule, above, below *line, width interval) float64 {
	byLevel := map[float64]float64{}
	most := 0.0
	for _, r := range horizontal {
		if r.at > above.baseline && r.at < below.baseline-0.4*below.size {
			byLevel[r.at] += max(r.overlap(width), 0)
			most = max(most, byLevel[r.at])
		}
	}
	return most / (width.to - width.from)
}

func cellOver(row []*cell, c *cell) *cell {
	for _, above := range row {
		if above.column < c.column+c.columns && c.column < above.column+above.columns {
			return above
		}
	}
	return nil
}

func (c *cell) lastText() string { return c.fragments[len(c.fragments)-1].text }

// rowFinder decides which lines of a table start a row.
type rowFinder struct {
	lines []*tableLine
	// header counts the lines that head the columns.
	header     int
	hasFigures bool
	// ruledRows is true if a rule parts every row from the next.
	ruledRows bool
	// rowGap is the least distance between baselines that parts rows, if rows stand further apart than lines.
	rowGap float64
}

func newRowFinder(lines []*tableLine) *rowFinder {
	const longestHeader = 7
	r := &rowFinder{lines: lines}
	isData := func(l *tableLine) bool {
		return slices.ContainsFunc(l.cells, func(c *cell) bool { return c.column > 0 && isFigure(c.lastText()) })
	}
	r.hasFigures = 3*countFunc(lines, isData) > len(lines)
	firstRule := slices.IndexFunc(lines, func(l *tableLine) bool { return l.ruled })
	firstData := slices.IndexFunc(lines, func(l *tableLine) bool { return isData(l) && l.cells[0].column == 0 })
	if firstRule > 0 && firstRule <= longestHeader && (firstData < 0 || firstData >= firstRule-1) {
		r.header = firstRule
	} else if r.hasFigures && firstData <= longestHeader {
		for r.header = firstData; r.header > 0 && len(lines[r.header-1].cells) == 1 && lines[r.header-1].cells[0].column == 0; {
			r.header--
		}
	}
	rules := countFunc(lines, func(l *tableLine) bool { return l.ruled })
	r.ruledRows = rules >= 2 && (!r.hasFigures || 3*rules >= 2*countFunc(lines, isData))

	var leadings []float64
	for i := max(r.header, 0) + 1; i < len(lines); i++ {
		if leading := lines[i].baseline - lines[i-1].baseline; leading > 0.9*lines[i].size {
			leadings = append(leadings, leading)
		}
	}
	if len(leadings) > 0 {
		gap := 1.15 * slices.Min(leadings)
		if wider := countFunc(leadings, func(leading float64) bool { return leading > gap }); 5*wider >= len(leadings) {
			r.rowGap = gap
		}
	}
	return r
}

// continues reports whether the line at i belongs to row, which holds the cells of the lines above it.
func (r *rowFinder) continues(row []*cell, i int) bool {
	l, previous := r.lines[i], r.lines[i-1]
	if l.ruled || i == r.header {
		return false
	}
	stacksFigures, changesSpan, isLower := false, false, true
	for _, c := range l.cells {
		above := cellOver(row, c)
		isLower = isLower && (startsLower(c.lastText()) || c.lastText()[0] == '(')
		if above != nil {
			stacksFigures = stacksFigures || isFigure(c.lastText()) && isFigure(above.lastText())
			changesSpan = changesSpan || above.columns > c.columns && countFunc(l.cells, func(d *cell) bool { return cellOver(row, d) == above }) > 1
		}
	}
	leading := l.baseline - previous.baseline
	isTight := leading < 1.45*l.size && (r.rowGap == 0 || leading < r.rowGap)
	label := cellOver(row, &cell{columns: 1})
	hasLabel := l.cells[0].column == 0
	switch {
	case changesSpan:
		return false
	case i < r.header:
		return !l.underlined && !stacksFigures
	case stacksFigures:
		return false
	case r.ruledRows, leading < 0.9*l.size: // cells that are centred on each other's lines
		return true
	case !isTight:
		return false
	case !hasLabel || label == nil:
		return hasLabel == (label == nil) || !slices.ContainsFunc(l.cells, func(c *cell) bool { return isFigure(c.lastText()) }) || len(row) == 1
	case startsLower(l.cells[0].lastText()) && (len(l.cells) == 1 || len(row) == 1) && !startsLower(label.fragments[0].text), isLower && !startsLower(label.fragments[0].text):
		return true
	case len(row) == 1 && isUnfinished(label.lastText()), len(l.cells) == 1 && l.cells[0].lastText()[0] == '(':
		return true
	}
	return r.rowGap > 0 && !r.hasFigures
}

// isUnfinished reports whether a label must go on in the next line.
func isUnfinished(text string) bool {
	last := text[strings.LastIndexByte(text, ' ')+1:]
	return strings.HasSuffix(text, ",") || strings.HasSuffix(text, "-") || strings.HasSuffix(text, "/") || strings.Contains(" and or of for the to in with by & ", " "+last+" ")
}
