package layout

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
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
	// isCards is true for a block with some lines of prose on both sides.
	isCards bool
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
			found = append(found, s.blocks()...)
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
