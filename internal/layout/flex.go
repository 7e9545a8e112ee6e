package layout

import (
	"cmp"
	"slices"

	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/property"
)

// items returns the children of a flex or grid container that take space, and sets the others aside.
func (e *engine) items(b *Box, in frame, items []*Box) []*Box {
	for child := b.FirstChild; child != nil && e.budget.Spend(8); child = child.Next {
		switch {
		case !child.inFlow():
			e.setAside(child, in.origin, in)
		case child.Display == property.Contents:
			child.Rect = Rect{}
			items = e.items(child, in, items)
		default:
			items = append(items, child)
		}
	}
	return items
}

// orderedItems returns the items in the order in which they are placed.
func (e *engine) orderedItems(b *Box, in frame) []*Box {
	items := e.items(b, in, make([]*Box, 0, 8))
	if slices.ContainsFunc(items, isReordered) && e.budget.Spend(64*len(items)) {
		slices.SortStableFunc(items, func(a, b *Box) int { return cmp.Compare(flexOf(a).Order, flexOf(b).Order) })
	}
	return items
}

// item lays out an element, or text that stands in for one.
func (e *engine) item(b *Box, in space) {
	if b.Kind != Text {
		e.block(b, in)
		return
	}
	width := in.width
	if width == auto {
		width = in.within[X]
	}
	f := flow{engine: e, frame: frame{size: Vector{width, auto}}, container: b, lines: FirstLine}
	f.text(b)
	b.Rect.Max[Y] = max(b.Rect.Max[Y], b.Rect.Min[Y]+b.Style.LinePx())
}

// placeItem is [place] for an item, which may be text that its indent has moved.
func placeItem(b *Box, at Vector, in frame) {
	if b.Kind == Text {
		at[X] += b.Rect.Min[X]
	}
	place(b, in.origin.Plus(at), in)
}

func flexOf(b *Box) property.Flex {
	switch {
	case b.Kind == Text:
		return property.Flex{Shrink: 1}
	case b.Display == property.TableCell && hasFixedWidth(b):
		return property.Flex{}
	case b.Display == property.TableCell:
		return property.Flex{Grow: 1, Shrink: 1}
	}
	return b.Style.Flex
}

// hasFixedWidth reports whether a cell keeps its own width, while its neighbours take the spare room.
func hasFixedWidth(cell *Box) bool {
	row := cell.Parent
	if cell.Style.Size[X].Kind != cssvalue.Definite || row.FirstChild.Next == nil || row.Parent == nil || row.Parent.FirstChild != row {
		return false
	}
	table := row.Parent
	if table.Display == property.TableRowGroup && table.Parent != nil {
		table = table.Parent
	}
	return table.Style.FixedTable && table.Style.Size[X].Kind == cssvalue.Definite
}

func isReordered(b *Box) bool { return flexOf(b).Order != 0 }

// share returns how much of the spare room goes before what is aligned.
func share(align property.Align) float64 {
	switch align {
	case property.Center:
		return 0.5
	case property.End:
		return 1
	default:
		return 0
	}
}

// slot is an item's place along the main axis.
type slot struct {
	box          *Box
	size, margin float64
	grow, shrink float64
}

// flex shares out the difference between the slots' sizes and the room, and returns what is left.
func flex(slots []slot, room float64) (spare float64) {
	var grow, shrink float64
	spare = room
	for _, s := range slots {
		spare, grow, shrink = spare-s.size-s.margin, grow+s.grow, shrink+s.shrink*s.size
	}
	left := spare
	for i := range slots {
		s, change := &slots[i], 0.0
		if spare > 0 && grow > 0 {
			change = spare * s.grow / max(grow, 1)
		} else if spare < 0 && shrink > 0 {
			change = max(-s.size, spare*s.shrink*s.size/shrink)
		}
		s.size, left = s.size+change, left-change
	}
	return left
}

// row lays out the items of a flex container, or the cells of a table, side by side.
func (e *engine) row(b *Box, in frame) (height float64) {
	items := e.orderedItems(b, in)
	line, used := make([]slot, 0, 8), 0.0
	for _, item := range items {
		s := e.rowSlot(item, in.size[X])
		if used += s.size + s.margin; b.Style.Flex.Wraps && len(line) > 0 && used > in.size[X]+1 {
			height += e.line(b, line, in, height)
			line, used = line[:0], s.size+s.margin
		}
		line = append(line, s)
	}
	return height + e.line(b, line, in, height)
}

func (e *engine) rowSlot(b *Box, room float64) slot {
	flex, margin := flexOf(b), margins(b, room)
	s := slot{box: b, margin: margin[property.Left] + margin[property.Right], grow: float64(flex.Grow), shrink: float64(flex.Shrink)}
	switch s.size = definite(flex.Basis, room); {
	case b.Kind == Text:
		s.size = e.naturalWidth(b)
	case s.size == auto:
		s.size = e.preferredWidth(b, room)
	}
	return s
}

// line lays out one line of a row, and returns its height.
func (e *engine) line(container *Box, slots []slot, in frame, top float64) (height float64) {
	s := container.Style
	x := max(0, flex(slots, in.size[X])) * share(s.Flex.Justify)
	for _, slot := range slots {
		within := in.space()
		within.width = e.itemWidth(slot, in.size[X])
		e.item(slot.box, within)
		margin := margins(slot.box, in.size[X])
		height = max(height, slot.box.Rect.Size(Y)+margin[property.Top]+margin[property.Bottom])
	}
	if in.size[Y] != auto && !s.Flex.Wraps && container.Display.IsFlex() {
		height = in.size[Y]
	}
	for _, slot := range slots {
		b, margin := slot.box, margins(slot.box, in.size[X])
		spare := height - b.Rect.Size(Y) - margin[property.Top] - margin[property.Bottom]
		if b.Kind != Text && s.Flex.AlignItems == property.Stretch && b.Style.Size[Y].Kind == cssvalue.Auto {
			b.Rect.Max[Y] = bounded(&b.Style.Style, Y, b.Rect.Size(Y)+spare, in.size[Y], 0)
		}
		left, outer := x, b.Rect.Size(X)+slot.margin
		if s.RTL != s.Flex.Reversed {
			left = in.size[X] - x - outer
		}
		placeItem(b, Vector{left + margin[property.Left], top + margin[property.Top] + spare*share(s.Flex.AlignItems)}, in)
		x += outer
	}
	return height
}

// itemWidth keeps an item within its bounds. Unless it hides overflow, its content is one of them.
func (e *engine) itemWidth(s slot, room float64) float64 {
	if s.box.Kind == Text {
		return max(s.size, min(e.naturalWidth(s.box), shortWord))
	}
	style := &s.box.Style.Style
	squeezed := s.size < shortWord && style.Size[X].Kind == cssvalue.Auto
	if squeezed && (style.Overflow[X] == property.Shown || s.box.Display == property.TableCell || s.grow > 0 || style.Flex.Basis.Kind == cssvalue.Auto) {
		s.size = max(s.size, min(e.naturalWidth(s.box), shortWord))
	}
	return bounded(style, X, s.size, room, 0)
}

// column lays out the items of a flex container under each other.
func (e *engine) column(b *Box, in frame) float64 {
	items := e.orderedItems(b, in)
	s := b.Style
	if s.Flex.Wraps && in.size[Y] != auto {
		return e.loosely(items, in)
	}
	slots, total := make([]slot, 0, 8), 0.0
	for _, item := range items {
		slots = append(slots, e.columnSlot(item, in, s.Flex.AlignItems != property.Stretch))
		total += slots[len(slots)-1].size + slots[len(slots)-1].margin
	}
	room := in.size[Y]
	if room == auto {
		room = max(total, definite(s.MinSize[Y], auto))
	}
	y := flex(slots, room) * share(s.Flex.Justify)
	for _, slot := range slots {
		item, margin := slot.box, margins(slot.box, in.size[X])
		top := y
		if s.Flex.Reversed {
			top = room - y - slot.size - slot.margin
		}
		item.Rect.Max[Y] = item.Rect.Min[Y] + slot.size
		spare := max(0, in.size[X]-item.Rect.Size(X)-margin[property.Left]-margin[property.Right])
		placeItem(item, Vector{margin[property.Left] + spare*share(s.Flex.AlignItems), top + margin[property.Top]}, in)
		y += slot.size + slot.margin
	}
	return room
}

func (e *engine) columnSlot(b *Box, in frame, shrinks bool) slot {
	within := in.space()
	within.shrinks = shrinks
	e.item(b, within)
	flex, margin := flexOf(b), margins(b, in.size[X])
	s := slot{box: b, size: b.Rect.Size(Y), margin: margin[property.Top] + margin[property.Bottom], grow: float64(flex.Grow)}
	if b.Kind == Text {
		return s
	}
	// Only what hides or scrolls its overflow becomes smaller than its content.
	basis := definite(flex.Basis, in.size[Y])
	if b.Style.Overflow[Y] >= property.Hidden {
		if s.shrink = float64(flex.Shrink); basis != auto && (flex.Grow == 0 || in.size[Y] != auto) {
			s.size = basis
		}
	}
	s.size = max(s.size, basis)
	return s
}

// grid lays out the items of a grid, or the blocks of a multi-column container.
func (e *engine) grid(b *Box, in frame) (height float64) {
	items := e.items(b, in, make([]*Box, 0, 8))
	if len(items) == 0 {
		return 0
	}
	cell := items[0].Style.Grid.Cell
	if first := items[0]; b.Style.Grid.NoFirstColumn && cell[X] == 0 && first.Kind != Text && first.Style.Overflow[X] >= property.Hidden {
		defer func() { first.Rect.Max[X] = first.Rect.Min[X] }()
	}
	oneCell := len(items) == 1 && !b.Style.Grid.ManyColumns ||
		cell[X] != 0 && cell[Y] != 0 && !slices.ContainsFunc(items, func(item *Box) bool { return item.Style.Grid.Cell != cell })
	if !oneCell {
		return e.loosely(items, in)
	}
	for _, item := range items {
		e.item(item, in.space())
		margin := margins(item, in.size[X])
		collapses := item.Kind != Text && (item.Style.Overflow[Y] >= property.Hidden || item.Style.MinSize[Y] == cssvalue.Pixels(0))
		if b.Style.Grid.NoRows && collapses {
			item.Rect.Max[Y] = item.Rect.Min[Y]
		}
		height = max(height, in.size[Y], item.Rect.Size(Y)+margin[property.Top]+margin[property.Bottom])
	}
	for _, item := range items {
		margin := margins(item, in.size[X])
		if item.Kind != Text && item.Style.Size[Y].Kind == cssvalue.Auto && b.Style.Flex.AlignItems == property.Stretch {
			item.Rect.Max[Y] = bounded(&item.Style.Style, Y, height-margin[property.Top]-margin[property.Bottom], in.size[Y], 0)
		}
		placeItem(item, Vector{margin[property.Left], margin[property.Top]}, in)
	}
	return height
}

// loosely lays out items whose places are not known. The compact estimate puts
// each at the top left. The roomy one puts each below the last, and to the right.
func (e *engine) loosely(items []*Box, in frame) (height float64) {
	if e.roomy {
		in.size[X] /= 2
		in.origin[X] += in.size[X]
	}
	for _, item := range items {
		e.item(item, in.space())
		margin, top := margins(item, in.size[X]), 0.0
		if e.roomy {
			top = height
			if item.Rect.Size(Y) == 0 && item.Kind != Text && item.Style.Size[Y].Kind == cssvalue.Auto { // it may be stretched
				item.Rect.Max[Y] = bounded(&item.Style.Style, Y, unknownHeight, in.size[Y], 0)
			}
		}
		placeItem(item, Vector{margin[property.Left], top + margin[property.Top]}, in)
		height = max(height, top+margin[property.Top]+item.Rect.Size(Y)+margin[property.Bottom])
	}
	return height
}
