package layout

import (
	"cmp"
	"slices"

	"example.com/plainview/internal/input/pdf/geom"
)

// snap is how far apart, in points, rules may be and still count as one, or as touching.
const snap = 3.0

// rule is a horizontal or vertical line: at a position, over an interval.
type rule struct {
	at float64
	interval
}

// mergeRules is [sortRules], and joins the rules that continue each other.
func mergeRules(rects []geom.Rect) (horizontal, vertical []rule) {
	horizontal, vertical = sortRules(rects)
	return mergeParallel(horizontal), mergeParallel(vertical)
}

// sortRules parts rules by their direction.
func sortRules(rects []geom.Rect) (horizontal, vertical []rule) {
	for _, r := range rects {
		if r.Width() > r.Height() {
			horizontal = append(horizontal, rule{r.Top, interval{r.Left, r.Right}})
		} else {
			vertical = append(vertical, rule{r.Left, interval{r.Top, r.Bottom}})
		}
	}
	return horizontal, vertical
}

func mergeParallel(rules []rule) []rule {
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	var merged []rule
	for start, end := 0, 0; start < len(rules); start = end {
		for end < len(rules) && rules[end].at-rules[start].at <= snap {
			end++
		}
		level, at := rules[start:end], (rules[start].at+rules[end-1].at)/2
		slices.SortFunc(level, func(a, b rule) int { return cmp.Compare(a.from, b.from) })
		for i, r := range level {
			if last := len(merged) - 1; i > 0 && r.from <= merged[last].to+snap {
				merged[last].to = max(merged[last].to, r.to)
			} else {
				merged = append(merged, rule{at, r.interval})
			}
		}
	}
	return merged
}

func (i interval) holds(x float64) bool { return x >= i.from-snap && x <= i.to+snap }

func (i interval) overlap(j interval) float64 { return min(i.to, j.to) - max(i.from, j.from) }

// lattice is rules that touch each other.
type lattice struct {
	horizontal, vertical []rule
	box                  geom.Rect
}

// latticesOf groups the rules that touch, the smallest group first.
func latticesOf(horizontal, vertical []rule) []*lattice {
	const mostPairs = 4_000_000
	if len(horizontal)*len(vertical) > mostPairs { // a drawing
		return nil
	}
	parents := make([]int, len(horizontal)+len(vertical))
	for i := range parents {
		parents[i] = i
	}
	root := func(i int) int {
		for parents[i] != i {
			parents[i] = parents[parents[i]]
			i = parents[i]
		}
		return i
	}
	for i, h := range horizontal {
		for j, v := range vertical {
			if h.holds(v.at) && v.holds(h.at) {
				parents[root(len(horizontal)+j)] = root(i)
			}
		}
	}
	var lattices []*lattice
	byRoot := map[int]*lattice{}
	for i, h := range horizontal {
		box := geom.Rect{Left: h.from, Right: h.to, Top: h.at, Bottom: h.at}
		l := byRoot[root(i)]
		if l == nil {
			l = &lattice{box: box}
			byRoot[root(i)], lattices = l, append(lattices, l)
		}
		l.horizontal, l.box = append(l.horizontal, h), l.box.Union(box)
	}
	for j, v := range vertical {
		if l := byRoot[root(len(horizontal)+j)]; l != nil {
			l.vertical, l.box = append(l.vertical, v), l.box.Union(geom.Rect{Left: v.at, Right: v.at, Top: v.from, Bottom: v.to})
		}
	}
	lattices = slices.DeleteFunc(lattices, func(l *lattice) bool { return len(l.vertical) == 0 || len(l.horizontal) < 2 })
	slices.SortStableFunc(lattices, func(a, b *lattice) int { return cmp.Compare(a.box.Area(), b.box.Area()) })
	return lattices
}

// positions returns where rules and the two ends stand, each place once.
func positions(rules []rule, first, last float64) []float64 {
	all := []float64{first}
	for _, r := range rules {
		if r.at-all[len(all)-1] > snap && last-r.at > snap {
			all = append(all, r.at)
		}
	}
	return append(all, last)
}

// hasRule reports whether one of rules, which are sorted, stands at a position and passes a point.
func hasRule(rules []rule, at, point float64) bool {
	first, _ := slices.BinarySearchFunc(rules, at-snap, func(r rule, at float64) int { return cmp.Compare(r.at, at) })
	for _, r := range rules[first:] {
		if r.at > at+snap {
			break
		}
		if point >= r.from && point <= r.to {
			return true
		}
	}
	return false
}
