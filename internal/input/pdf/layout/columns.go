package layout

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// readingOrder cuts items into columns, in the order in which they are read. It
// takes the tallest gutter: what is above it, its two sides, and what is below.
func readingOrder(ctx context.Context, items []*fragment, rightToLeft bool, depth int) [][]*fragment {
	const deepest = 16
	if len(items) == 0 || ctx.Err() != nil {
		return nil
	}
	var best split
	if depth < deepest {
		for _, strip := range gutterStrips(items) {
			for _, s := range splitsAt(items, strip) {
				if s.height() > best.height() && ctx.Err() == nil && s.isColumns(rightToLeft) {
					best = s
				}
			}
		}
	}
	if best.height() == 0 {
		return [][]*fragment{items}
	}
	var above, below []*fragment
	taken := map[*fragment]bool{}
	for _, f := range slices.Concat(best.left, best.right) {
		taken[f] = true
	}
	for _, f := range items {
		if middle := (best.top + best.bottom) / 2; !taken[f] && f.box.Center().Y < middle {
			above = append(above, f)
		} else if !taken[f] {
			below = append(below, f)
		}
	}
	parts := [][]*fragment{above, best.left, best.right, below}
	if rightToLeft {
		parts[1], parts[2] = parts[2], parts[1]
	}
	var columns [][]*fragment
	for _, part := range parts {
		columns = append(columns, readingOrder(ctx, part, rightToLeft, depth+1)...)
	}
	return columns
}

type interval struct{ from, to float64 }

// gutterStrips returns narrow strips beside the edges that most items share.
func gutterStrips(items []*fragment) []interval {
	const most, width, slack = 14, 4.0, 1.5 // points
	votes := map[interval]int{}
	for _, f := range items {
		left, right := math.Round(f.box.Left/2)*2, math.Round(f.box.Right/2)*2
		votes[interval{left - slack - width, left - slack}] += 2 + len(f.chars)/10
		votes[interval{right + slack, right + slack + width}] += 1 + len(f.chars)/20
	}
	var strips []interval
	for strip := range votes {
		strips = append(strips, strip)
	}
	slices.SortFunc(strips, func(a, b interval) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a.from, b.from)) })
	return strips[:min(len(strips), most)]
}

// split is the items on the two sides of a gutter.
type split struct {
	left, right []*fragment
	top, bottom float64
}

func (s split) height() float64 { return s.bottom - s.top }

// splitsAt returns a split for each stretch of the strip that no item crosses.
func splitsAt(items []*fragment, strip interval) []split {
	var crossings []float64
	crosses := func(f *fragment) bool { return f.box.Left < strip.to && f.box.Right > strip.from }
	for _, f := range items {
		if crosses(f) {
			crossings = append(crossings, f.box.Center().Y)
		}
	}
	slices.Sort(crossings)
	splits := make([]split, len(crossings)+1)
	for _, f := range items {
		y := f.box.Center().Y
		at := sort.SearchFloat64s(crossings, y)
		isBesideCrossing := at < len(crossings) && crossings[at]-y < 0.5*f.size || at > 0 && y-crossings[at-1] < 0.5*f.size
		switch s := &splits[at]; {
		case crosses(f) || isBesideCrossing:
		case f.box.Left < strip.from:
			s.left = append(s.left, f)
		default:
			s.right = append(s.right, f)
		}
	}
	var found []split
	for _, s := range splits {
		if s.trim(); len(s.left) > 0 && len(s.right) > 0 {
			found = append(found, s)
			if block, ok := s.firstBlock(); ok {
				found = append(found, block)
			}
		}
	}
	return found
}

// trim leaves out what only happens not to cross the gutter: a heading below both
// columns, or a date above them. The file has such text after, or before, the other side.
func (s *split) trim() {
	if len(s.left) == 0 || len(s.right) == 0 {
		return
	}
	left, right := extentOf(s.left), extentOf(s.right)
	if left.middleOrder < right.middleOrder {
		s.left = slices.DeleteFunc(s.left, func(f *fragment) bool { return f.box.Top > right.bottom && f.order > right.lastOrder })
		s.right = slices.DeleteFunc(s.right, func(f *fragment) bool { return f.box.Bottom < left.top && f.order < left.firstOrder })
	} else {
		s.right = slices.DeleteFunc(s.right, func(f *fragment) bool { return f.box.Top > left.bottom && f.order > left.lastOrder })
	}
	if len(s.left) == 0 || len(s.right) == 0 {
		return
	}
	if left, right = extentOf(s.left), extentOf(s.right); min(left.bottom, right.bottom) > max(left.top, right.top) {
		s.top, s.bottom = min(left.top, right.top), max(left.bottom, right.bottom)
	}
}

type extent struct {
	top, bottom                        float64
	firstOrder, middleOrder, lastOrder int
}

func extentOf(items []*fragment) extent {
	e := extent{top: math.Inf(1), bottom: math.Inf(-1), firstOrder: math.MaxInt}
	for _, f := range items {
		e.top, e.bottom = min(e.top, f.box.Top), max(e.bottom, f.box.Bottom)
		e.firstOrder, e.lastOrder = min(e.firstOrder, f.order), max(e.lastOrder, f.order)
		e.middleOrder += f.order
	}
	e.middleOrder /= len(items)
	return e
}

// isColumns tells columns of text from those of a table or a form, which are read
// across. Most programs write a column after the other, and a table row by row.
func (s split) isColumns(rightToLeft bool) bool {
	left, right := sideOf(s.left), sideOf(s.right)
	fewer, changes := min(left.lines, right.lines), s.changesOfSide()
	if left.isProse() && right.isProse() {
		// Some write each line across the page. Then only the words show that a sentence runs down.
		runsDown := fewer >= 8 && left.isFlowing() && right.isFlowing() && changes > fewer
		return changes <= 2+fewer/4 || runsDown
	}
	if changes > 2+fewer/8 || left.isScattered() || right.isScattered() {
		return false
	}
	const wideGutter = 8 // ems, as between two addresses
	isAligned := s.alignedShare() >= 0.75
	switch {
	case left.isProse() && left.lines >= 2*right.lines && !rightToLeft:
		return !isAligned || !right.isNumbers() && (right.lines > 2 || right.long > 0)
	case left.isNumbers() || right.isNumbers():
		return !isAligned && fewer >= 2
	case left.isProse() || right.isProse():
		return fewer >= 2 && (!isAligned || fewer >= 6)
	}
	return fewer >= 2 && !isAligned || fewer >= 3 && s.gutterWidth() > wideGutter && 2*left.labels < left.items || fewer >= 20 && max(len(s.left), len(s.right)) < 3*fewer
}

// gutterWidth is in ems.
func (s split) gutterWidth() float64 {
	end := slices.MaxFunc(s.left, func(a, b *fragment) int { return cmp.Compare(a.box.Right, b.box.Right) })
	start := slices.MinFunc(s.right, func(a, b *fragment) int { return cmp.Compare(a.box.Left, b.box.Left) })
	return (start.box.Left - end.box.Right) / start.size
}

// firstBlock returns the split of what stands above a table, such as the addresses of an invoice.
func (s split) firstBlock() (split, bool) {
	lines := linesOf(slices.Concat(s.left, s.right))
	for i := 1; i < len(lines) && len(lines[i-1].parts) <= 2; i++ {
		if above, below := lines[i-1], lines[i]; below.box.Top-above.box.Bottom > 1.2*above.size && len(below.parts) > 2 {
			isBelow := func(f *fragment) bool { return f.box.Top >= below.box.Top }
			block := split{left: slices.DeleteFunc(slices.Clone(s.left), isBelow), right: slices.DeleteFunc(slices.Clone(s.right), isBelow)}
			block.trim()
			return block, block.height() > 0
		}
	}
	return split{}, false
}

func (s split) changesOfSide() int {
	orders := make([]int, 0, len(s.left)+len(s.right))
	for side, items := range [][]*fragment{s.left, s.right} {
		for _, f := range items {
			orders = append(orders, 2*f.order+side)
		}
	}
	slices.Sort(orders)
	changes := 0
	for i := 1; i < len(orders); i++ {
		changes += (orders[i] ^ orders[i-1]) & 1
	}
	return changes
}

// alignedShare returns the share of the smaller side's items that are level with one on the other side.
func (s split) alignedShare() float64 {
	few, many := s.left, s.right
	if len(few) > len(many) {
		few, many = many, few
	}
	baselines := map[int]bool{}
	for _, f := range many {
		baselines[int(f.baseline)] = true
	}
	aligned := 0
	for _, f := range few {
		if y := int(f.baseline); f.table == nil && (baselines[y] || baselines[y-1] || baselines[y+1]) {
			aligned++
		}
	}
	return float64(aligned) / float64(len(few))
}

// side counts what the items on one side of a gutter are like.
type side struct {
	items, lines, chars int
	long, longChars     int // fragments that are as long as a line of prose
	numbers, continuing int
	labels, stacked     int // those that end in a colon, and those directly below another
}

func sideOf(items []*fragment) side {
	s := side{items: len(items)}
	baselines := map[int]bool{}
	for _, f := range items {
		baselines[int(f.baseline/3)] = true
		if f.table != nil {
			s.lines += f.table.rows
			continue
		}
		s.chars += len(f.chars)
		if f.isLong() {
			s.long, s.longChars = s.long+1, s.longChars+len(f.chars)
		}
		if isNumber(f.text) || isMarker(f.text) {
			s.numbers++
		}
		if strings.HasSuffix(f.text, ":") {
			s.labels++
		}
		if f.isLong() && !f.chars[0].font.Mono && !startsUpper(f.text) {
			s.continuing++
		}
	}
	s.lines += len(baselines)
	lines := linesOf(items)
	for i := 1; i < len(lines); i++ {
		if lines[i].box.Top-lines[i-1].box.Bottom < 1.5*lines[i].size {
			s.stacked++
		}
	}
	return s
}

func (s side) isProse() bool   { return s.long >= 3 && 2*s.longChars > s.chars }
func (s side) isNumbers() bool { return 2*s.numbers > s.items }
func (s side) isFlowing() bool { return 5*s.continuing > 3*s.items }

// isScattered is true of the dates beside a list of jobs, which belong to their lines.
func (s side) isScattered() bool { return s.long == 0 && s.chars > 0 && 3*s.stacked < s.lines }

// isLong reports whether f could be a full line of a narrow column.
func (f *fragment) isLong() bool {
	first, _ := utf8.DecodeRuneInString(f.text)
	return f.box.Width() > 9*f.size && (strings.Count(f.text, " ") >= 3 || isUnspaced(first))
}
