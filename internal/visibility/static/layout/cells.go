package layout

import (
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
)

// cell is a grid item, and the tracks that it spans along each axis.
type cell struct {
	box         *Box
	start, span [2]int
}

// automatic is the start of an item that goes wherever there is room.
const automatic = -1

// mostLines bounds the tracks across which items are placed.
const mostLines = 1024

// placeCells follows https://www.w3.org/TR/css-grid-2/#auto-placement-algo, without
// dense packing. It returns nil if an item refers to a line that is not known.
func (e *engine) placeCells(items []*Box, g *property.Grid, explicit [2]int) []cell {
	along, across := X, Y // items fill a line along one axis, and lines are added across it
	if g.ByColumn {
		along, across = Y, X
	}
	cells, length := make([]cell, len(items)), max(1, explicit[along])
	for i, item := range items {
		c := cell{box: item, start: [2]int{automatic, automatic}, span: [2]int{1, 1}}
		for axis := 0; axis < 2 && item.Kind != Text; axis++ {
			var known bool
			c.start[axis], c.span[axis], known = resolveLines(item.Style.Grid.Place[axis], g.Areas, axis, explicit[axis])
			if !known {
				return nil
			}
		}
		cells[i], length = c, max(length, max(0, c.start[along])+c.span[along])
	}
	o := occupancy{engine: e, taken: map[[2]int]bool{}}
	for i := range cells {
		if c := &cells[i]; c.start[across] != automatic {
			if c.start[along] == automatic {
				for c.start[along] = 0; c.start[along] < mostLines && !o.isFree(c); {
					c.start[along]++
				}
			}
			o.take(c)
		}
	}
	var cursor [2]int
	for i := range cells {
		if c := &cells[i]; c.start[across] == automatic {
			cursor = o.advance(c, cursor, along, length)
		}
	}
	return cells
}

// resolveLines returns the first track of an item, and how many it spans.
func resolveLines(lines [2]property.GridLine, areas *property.Areas, axis, explicit int) (start, span int, known bool) {
	at, span := [2]int{automatic, automatic}, 1
	for end, line := range lines {
		switch number := int(line.Number); {
		case line.Name != 0:
			if areas == nil || number != 0 || line.Span {
				return 0, 0, false
			}
			area, found := (*areas)[line.Name]
			at[end] = area[axis][end]
			if !found {
				return 0, 0, false
			}
		case line.Span:
			span = max(1, number)
		case number > 0:
			at[end] = number - 1
		case number < 0:
			at[end] = max(0, explicit+1+number)
		}
	}
	switch {
	case at[1] == automatic:
		return at[0], span, true
	case at[0] == automatic:
		return max(0, at[1]-span), span, true
	}
	return slices.Min(at[:]), max(1, at[1]-at[0], at[0]-at[1]), true
}

// occupancy is the cells of a grid that items have taken.
type occupancy struct {
	*engine
	taken map[[2]int]bool
}

// stepsPerCell is about the bytes that a taken one costs.
const stepsPerCell = 100

func (o occupancy) isFree(c *cell) bool {
	for i := 0; i < c.span[X]*c.span[Y] && o.budget.Spend(css.StepsPerItem); i++ {
		if o.taken[c.at(i)] {
			return false
		}
	}
	return true
}

func (o occupancy) take(c *cell) {
	for i := 0; i < c.span[X]*c.span[Y] && o.budget.Spend(stepsPerCell); i++ {
		o.taken[c.at(i)] = true
	}
}

func (c *cell) at(i int) [2]int { return [2]int{c.start[X] + i%c.span[X], c.start[Y] + i/c.span[X]} }

// advance puts c at the first free place from the cursor on, and returns that place.
func (o occupancy) advance(c *cell, cursor [2]int, along, length int) [2]int {
	across, fixed := 1-along, c.start[along]
	for c.start = cursor; ; c.start[along]++ {
		if c.start[along]+c.span[along] > length || fixed != automatic && c.start[along] > fixed {
			c.start[along], c.start[across] = 0, c.start[across]+1
		}
		c.start[along] = max(c.start[along], fixed)
		if o.isFree(c) {
			o.take(c)
			return c.start
		}
	}
}
