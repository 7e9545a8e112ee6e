package layout

import (
	"math"
	"slices"

	"example.com/plainview/internal/input/pdf/geom"
)

// takeBetweenRules finds the tables that have only horizontal rules, of one
// length. They are taken before the page is cut into columns, which could cut them too.
func (t *tableFinder) takeBetweenRules(horizontal []rule) {
	const shortest, slack, mostRules = 60, 6, 400 // points
	long := slices.DeleteFunc(slices.Clone(horizontal), func(r rule) bool { return r.to-r.from < shortest })
	if len(long) > mostRules {
		return
	}
	used := make([]bool, len(long))
	for i, top := range long {
		if used[i] || t.ctx.Err() != nil {
			continue
		}
		box := geom.Rect{Left: top.from - slack, Right: top.to + slack, Top: top.at, Bottom: top.at}
		for j := i + 1; j < len(long); j++ {
			if math.Abs(long[j].from-top.from) > slack || math.Abs(long[j].to-top.to) > slack {
				continue
			}
			band := geom.Rect{Left: box.Left, Right: box.Right, Top: box.Bottom, Bottom: long[j].at}
			if !isTableBand(t.items, band, box.Height() == 0) {
				break
			}
			box.Bottom, used[j] = band.Bottom, true
		}
		t.take(box, func(fragments []*fragment) *table {
			if lines := linesOf(fragments); box.Height() > 0 && isTabular(lines, 2) {
				return tableOfLines(lines, horizontal)
			}
			return nil
		})
	}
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
	return 4*wide <= several && (s.long <= 12 || !s.isFlowing())
}
