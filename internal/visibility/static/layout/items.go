package layout

import (
	"cmp"
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// items returns the children of a flex or grid container that take space, and sets the others aside.
func (e *engine) items(b *Box, in frame, items []*Box) []*Box {
	for child := b.FirstChild; child != nil && e.budget.Spend(css.StepsPerItem); child = child.Next {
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
	if slices.ContainsFunc(items, isReordered) && e.budget.Spend(css.StepsPerArea*len(items)) {
		slices.SortStableFunc(items, func(a, b *Box) int { return cmp.Compare(flexOf(a).Order, flexOf(b).Order) })
	}
	return items
}

func isReordered(b *Box) bool { return flexOf(b).Order != 0 }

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

// alignmentOf returns where an item sits in its line or its cell, along an axis of the page.
func alignmentOf(item, container *Box, axis int) property.Align {
	named := axis // of the property, which in a flex container is always an align- one
	if !container.Display.IsGrid() {
		named = Y
	}
	align := container.Style.Alignment.Items[named]
	if item.Kind != Text {
		align = cmp.Or(item.Style.Alignment.Self[named], align)
		margin, sides := &item.Style.Margin, sidesOf[axis]
		switch start, end := margin[sides[0]].Kind == cssvalue.Auto, margin[sides[1]].Kind == cssvalue.Auto; {
		case start && end:
			return property.Center
		case start:
			return property.End
		case end:
			return property.Start
		}
	}
	return cmp.Or(align, property.Stretch)
}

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

// gaps returns the room between some items of a container, along an axis.
func gaps(container *Box, axis, items int) float64 {
	return float64(container.Style.Alignment.Gap[axis].Px) * float64(max(0, items-1))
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
