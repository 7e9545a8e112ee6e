package layout

import (
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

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

// slot is an item's place along the main axis.
type slot struct {
	box          *Box
	size, margin float64
	grow, shrink float64
	before       float64 // what automatic margins put before it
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
		used += s.size + s.margin
		if b.Style.Flex.Wraps && len(line) > 0 && used+gaps(b, X, len(line)+1) > in.size[X]+1 {
			height += e.line(b, line, in, height) + gaps(b, Y, 2)
			line, used = line[:0], s.size+s.margin
		}
		line = append(line, s)
	}
	return height + e.line(b, line, in, height)
}

func (e *engine) rowSlot(b *Box, room float64) slot {
	flex, margin := flexOf(b), margins(b, room)
	s := slot{box: b, margin: margin[property.Left] + margin[property.Right], grow: float64(flex.Grow), shrink: float64(flex.Shrink)}
	s.size = definite(flex.Basis, room)
	switch {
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
	room := in.size[X] - gaps(container, X, len(slots))
	starved := isStarved(slots, room)
	x, between := distribute(container, slots, X, flex(slots, room))
	for _, slot := range slots {
		within := in.space()
		within.width = e.itemWidth(slot, in.size[X], starved)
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
		align := alignmentOf(b, container, Y)
		if b.Kind != Text && align == property.Stretch && b.Style.Size[Y].Kind == cssvalue.Auto {
			b.Rect.Max[Y] = bounded(&b.Style.Style, Y, b.Rect.Size(Y)+spare, in.size[Y], 0)
		}
		x += slot.before
		left, outer := x, b.Rect.Size(X)+slot.margin
		if s.RTL != s.Flex.Reversed {
			left = in.size[X] - x - outer
		}
		placeItem(b, Vector{left + margin[property.Left], top + margin[property.Top] + spare*share(align)}, in)
		x += outer + between
	}
	return height
}

// isStarved reports whether items of fixed sizes take all the room, whatever their content.
func isStarved(slots []slot, room float64) bool {
	for _, s := range slots {
		if s.shrink == 0 && (s.box.Style.Size[X].Kind == cssvalue.Definite || s.box.Style.Flex.Basis.Kind == cssvalue.Definite) {
			room -= s.size + s.margin
		}
	}
	return room < 1
}

// distribute returns where the first slot starts and the room between two, and gives
// automatic margins their share of what is spare.
func distribute(container *Box, slots []slot, axis int, spare float64) (start, between float64) {
	between = gaps(container, axis, 2)
	isAuto := func(s slot, end int) bool {
		return s.box.Kind != Text && container.Display.IsFlex() && s.box.Style.Margin[sidesOf[axis][end]].Kind == cssvalue.Auto
	}
	margins := 0.0
	for _, s := range slots {
		margins += count(isAuto(s, 0)) + count(isAuto(s, 1))
	}
	switch align := container.Style.Alignment.Content[X]; {
	case !container.Display.IsFlex():
	case margins > 0:
		for i, s := range slots {
			slots[i].before = max(0, spare) / margins * (count(isAuto(s, 0)) + count(i > 0 && isAuto(slots[i-1], 1)))
		}
	case align == property.Spread && len(slots) > 1:
		between += max(0, spare) / float64(len(slots)-1)
	default:
		start = spare * share(align)
	}
	return start, between
}

func count(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// itemWidth keeps an item within its bounds. Unless it hides overflow, its content is one of them.
func (e *engine) itemWidth(s slot, room float64, starved bool) float64 {
	if s.box.Kind == Text {
		return max(s.size, min(e.naturalWidth(s.box), shortWord))
	}
	style := &s.box.Style.Style
	squeezed := s.size < shortWord && style.Size[X].Kind == cssvalue.Auto
	mayGetRoom := !starved && (s.box.Display == property.TableCell || s.grow > 0 || style.Flex.Basis.Kind == cssvalue.Auto)
	if squeezed && (style.Overflow[X] == property.Shown || mayGetRoom) {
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
	slots, total := make([]slot, 0, 8), gaps(b, Y, len(items))
	for _, item := range items {
		slots = append(slots, e.columnSlot(item, in, alignmentOf(item, b, X) != property.Stretch))
		total += slots[len(slots)-1].size + slots[len(slots)-1].margin
	}
	room := in.size[Y]
	if room == auto {
		room = max(total, definite(s.MinSize[Y], auto))
	}
	y, between := distribute(b, slots, Y, flex(slots, room-gaps(b, Y, len(items))))
	for _, slot := range slots {
		item, margin := slot.box, margins(slot.box, in.size[X])
		y += slot.before
		top := y
		if s.Flex.Reversed {
			top = room - y - slot.size - slot.margin
		}
		item.Rect.Max[Y] = item.Rect.Min[Y] + slot.size
		spare := max(0, in.size[X]-item.Rect.Size(X)-margin[property.Left]-margin[property.Right])
		placeItem(item, Vector{margin[property.Left] + spare*share(alignmentOf(item, b, X)), top + margin[property.Top]}, in)
		y += slot.size + slot.margin + between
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
		s.shrink = float64(flex.Shrink)
		if basis != auto && (flex.Grow == 0 || in.size[Y] != auto) {
			s.size = basis
		}
	}
	s.size = max(s.size, basis)
	return s
}
