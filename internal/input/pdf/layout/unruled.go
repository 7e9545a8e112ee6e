package layout

import (
	"cmp"
	"slices"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
)

// isFigure reports whether s is a number that is a cell by itself: not a note in brackets under one.
func isFigure(s string) bool {
	return isNumber(s) && !isMarker(s) || s == "-" || s == "–" || s == "—"
}

// cellsOf returns a line's fragments as a table would have them: figures apart, and
// a currency sign or a bullet with what follows it.
func cellsOf(l *line) []*fragment {
	const figureGap = 0.42 // ems: more than a thousands separator
	var cells []*fragment
	for _, whole := range l.parts {
		isFigures := isNumber(whole.text)
		for _, f := range whole.splitAt(func(a, b *char) bool {
			return b.space && b.left-a.right > figureGap*b.size && !b.font.Mono && isFigures && strings.ContainsAny(a.text, "0123456789%)*")
		}) {
			last := len(cells) - 1
			switch {
			case last < 0:
			case strings.Contains("$€£¥", cells[last].text), isMarker(cells[last].text) && !isNumber(f.text) && (last == 0 || isBullet(cells[last].text)) && f.box.Left-cells[last].box.Right < 3*f.size:
				cells[last] = join(cells[last], f)
				continue
			case f.text == "%" && !strings.HasSuffix(cells[last].text, "%") && isNumber(cells[last].text):
				cells[last] = join(cells[last], f)
				continue
			}
			cells = append(cells, f)
		}
	}
	return cells
}

// isRow reports whether l has several cells, and is no entry in a table of contents.
func isRow(l *line) bool {
	if l.parts[0].table != nil || len(l.parts) > 1 && len(l.parts) <= 3 && l.parts[len(l.parts)-2].hasLeader {
		return false
	}
	// A manual tags a definition at the margin, as [Function].
	last := l.parts[len(l.parts)-1].text
	isTagged := len(l.parts) == 2 && strings.HasPrefix(last, "[") && strings.HasSuffix(last, "]") && !isNumber(last)
	return !isTagged && len(cellsOf(l)) > 1
}

// unruledTable returns the table that lines start with, and its number of lines.
// Without one, it returns how many lines are sure not to start another.
func unruledTable(lines []*line, rules []geom.Rect) (*table, int) {
	const widestGap, mostBetween = 3.2, 6 // ems; lines without a second cell
	if !isRow(lines[0]) {
		return nil, 1
	}
	end, rows := 1, lines[:1]
	for i := 1; i < len(lines) && i-end < mostBetween; i++ {
		l := lines[i]
		if l.parts[0].table != nil || l.baseline-lines[i-1].baseline > widestGap*l.size || isCaption(l.text()) || len(l.parts) == 1 && l.size > 1.2*lines[end-1].size {
			break
		}
		if isRow(l) {
			end, rows = i+1, lines[:i+1]
		} else if spansColumns(l, rows) {
			break
		}
	}
	// The last row's cells may wrap.
	for end < len(lines) && len(lines[end].parts) == 1 && lines[end].parts[0].table == nil && isClose(lines[end-1], lines[end], 1.2) &&
		(lines[end].box.Left > lines[0].parts[0].box.Right || startsLower(lines[end].text())) && !spansColumns(lines[end], rows) {
		end++
	}
	if !isTabular(lines[:end], 3) {
		return nil, max(end/2, 1)
	}
	horizontal, _ := mergeRules(rules)
	t := tableOfLines(lines[:end], horizontal)
	if t == nil {
		return nil, max(end/2, 1)
	}
	return t, end
}

// spansColumns reports whether l is a line of text that runs across the first gap of the last rows.
func spansColumns(l *line, rows []*line) bool {
	const reach = 8 // lines
	cells := cellsOf(rows[len(rows)-1])
	for _, row := range rows[max(len(rows)-reach, 0):] {
		if others := cellsOf(row); len(others) > len(cells) {
			cells = others
		}
	}
	startsInFirst := l.box.Left < cells[0].box.Right
	return startsInFirst && l.box.Right > cells[1].box.Left && (l.parts[0].isLong() || len(cells) == 2)
}

// isTabular reports whether enough of the lines have cells, and these line up.
func isTabular(lines []*line, fewestRows int) bool {
	var rows [][]*fragment
	for _, l := range lines {
		if isRow(l) {
			rows = append(rows, cellsOf(l))
		}
	}
	columns := columnsOf(rows)
	if len(columns) < 2 || len(rows) < 2 || len(rows) < fewestRows && len(columns) < 3 {
		return false
	}
	cells, spanning, letters, formulas := 0, 0, 0, 0
	for _, row := range rows {
		for _, f := range row {
			if first, last := columnRange(columns, f); last > first {
				spanning++
			}
			if cells++; isNumber(f.text) || len(lettersOf(f.text)) > 2 {
				letters++
			}
			if strings.ContainsAny(f.text, "=∑∫∈⇒⇔→\ufffd") {
				formulas++
			}
		}
	}
	return 4*spanning < cells && 5*cells > 2*len(rows)*len(columns) && 2*letters > cells && 4*formulas < cells &&
		(len(rows) >= fewestRows || cells == len(rows)*len(columns))
}

// columnsOf finds the columns that rows share. Those with most cells decide, so a
// heading over several columns does not join them.
func columnsOf(rows [][]*fragment) []interval {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b []*fragment) int { return len(b) - len(a) })
	var columns []interval
	for _, row := range rows {
		for i, f := range row {
			first, last := overlapped(columns, f)
			switch {
			case len(columns) > limit.TableColumns:
				return nil
			case first > last && len(row) > 1:
				columns = slices.Insert(columns, first, interval{f.box.Left, f.box.Right})
			case first == last && i+1 < len(row) && row[i+1].box.Left < columns[first].to && columns[first].from < f.box.Right:
				// The column so far was a heading over these two.
				columns = slices.Insert(columns, first+1, interval{row[i+1].box.Left, columns[first].to})
				columns[first] = interval{min(columns[first].from, f.box.Left), f.box.Right}
			case first == last && len(row) > 1:
				columns[first] = interval{min(columns[first].from, f.box.Left), max(columns[first].to, f.box.Right)}
			}
		}
	}
	return joinExclusive(columns, rows)
}

// overlapped returns the first and last column that f overlaps. If none, first is where one would go, and last is less.
func overlapped(columns []interval, f *fragment) (first, last int) {
	first, _ = slices.BinarySearchFunc(columns, f.box.Left, func(c interval, left float64) int { return cmp.Compare(c.to, left) })
	last = first - 1
	for last+1 < len(columns) && columns[last+1].from < f.box.Right {
		last++
	}
	return first, last
}

// joinExclusive joins neighbours that no row fills both of, such as a centred heading and its right-aligned figures.
func joinExclusive(columns []interval, rows [][]*fragment) []interval {
	const mostHeadings = 3 // lines
	for i := 0; i+1 < len(columns); {
		together := slices.ContainsFunc(rows, func(row []*fragment) bool {
			filled := 0
			for _, f := range row {
				if first, last := overlapped(columns, f); first <= i+1 && last >= i {
					filled++
				}
			}
			return filled > 1
		})
		if together || min(entries(columns, rows, i), entries(columns, rows, i+1)) > mostHeadings {
			i++
			continue
		}
		columns[i].to = columns[i+1].to
		columns = slices.Delete(columns, i+1, i+2)
	}
	return columns
}

// entries counts the fragments that lie in one column alone.
func entries(columns []interval, rows [][]*fragment, column int) int {
	n := 0
	for _, row := range rows {
		n += countFunc(row, func(f *fragment) bool {
			first, last := overlapped(columns, f)
			return first == column && last == column
		})
	}
	return n
}

// columnRange returns the columns that f covers, or the nearest.
func columnRange(columns []interval, f *fragment) (first, last int) {
	first, last = overlapped(columns, f)
	if first <= last {
		return first, last
	}
	if first == len(columns) || first > 0 && f.box.Left-columns[first-1].to < columns[first].from-f.box.Right {
		first--
	}
	return first, first
}
