package layout

import (
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// grid lays out the items of a grid: https://www.w3.org/TR/css-grid-2/#layout-algorithm
func (e *engine) grid(b *Box, in frame) (height float64) {
	items, g := e.orderedItems(b, in), &b.Style.Grid
	var listed [2][]property.Track
	var explicit [2]int
	for axis, template := range g.Template {
		if template != nil && template.Unknown || g.Auto[axis] != nil && g.Auto[axis].Unknown {
			return e.loosely(items, in)
		}
		listed[axis] = expand(template, in.size[axis], gaps(b, axis, 2), len(items))
		explicit[axis] = max(len(listed[axis]), e.areaLines(g.Areas, axis))
	}
	cells := e.placeCells(items, g, explicit)
	if cells == nil {
		return e.loosely(items, in)
	}

	columns := e.sizeTracks(b, X, listed[X], cells, in.size[X], e.outerWidth)
	for _, c := range cells {
		within := Vector{columns.extent(c, X), rowHeight(listed[Y], c, in.size[Y])}
		e.item(c.box, space{within: within, width: auto, height: auto, shrinks: alignmentOf(c.box, b, X) != property.Stretch})
	}
	rows := e.sizeTracks(b, Y, listed[Y], cells, in.size[Y], outerHeight)
	for _, c := range cells {
		area := sized(columns.extent(c, X), rows.extent(c, Y)).At(Vector{columns.lines[c.start[X]], rows.lines[c.start[Y]]})
		if b.Style.RTL {
			area = area.At(Vector{in.size[X] - area.Max[X], area.Min[Y]})
		}
		placeInArea(c.box, b, area, in)
	}
	return max(0, rows.lines[len(rows.lines)-1]-rows.gap)
}

func hasManyColumns(g *property.Grid) bool {
	columns := g.Template[X]
	return g.ByColumn || g.Areas != nil || columns != nil && (len(columns.List) != 1 || columns.Fills)
}

func (e *engine) areaLines(areas *property.Areas, axis int) (lines int) {
	if areas != nil && e.budget.Spend(css.StepsPerItem*len(*areas)) {
		for _, area := range *areas {
			lines = max(lines, area[axis][1])
		}
	}
	return lines
}

// expand repeats a list of tracks that fills its container, though no further than items reach.
func expand(template *property.Tracks, room, gap float64, items int) []property.Track {
	if template == nil {
		return nil
	}
	if !template.Fills || room == auto {
		return template.List
	}
	length := 0.0
	for _, t := range template.List {
		length += max(definite(t.Min, room), definite(t.Max, room), 1) + gap
	}
	return slices.Repeat(template.List, max(1, min(int((room+gap)/length), items, mostLines/len(template.List))))
}

// rowHeight returns the height of an item's area if that does not depend on content, or auto.
func rowHeight(listed []property.Track, c cell, room float64) float64 {
	switch row := c.start[Y]; {
	case len(listed) <= 1 && row == 0 && room != auto && (len(listed) == 0 || listed[0].Fraction >= 1):
		return room
	case c.span[Y] == 1 && row < len(listed):
		return definite(listed[row].Max, room)
	}
	return auto
}

func outerHeight(b *Box) float64 {
	margin := margins(b, 0)
	return b.Rect.Size(Y) + margin[property.Top] + margin[property.Bottom]
}

func placeInArea(item, container *Box, area Rect, in frame) {
	area = area.Inset(margins(item, area.Size(X)))
	at := area.Min
	for axis := range at {
		switch align := alignmentOf(item, container, axis); {
		case item.Kind == Text && axis == X:
		case align != property.Stretch || item.Kind == Text:
			at[axis] += (area.Size(axis) - item.Rect.Size(axis)) * share(align)
		case axis == Y && item.Style.Size[Y].Kind == cssvalue.Auto && item.Kind < Replaced:
			item.Rect.Max[Y] = item.Rect.Min[Y] + bounded(&item.Style.Style, Y, area.Size(Y), area.Size(Y), 0)
		}
	}
	placeItem(item, at, in)
}

// ruler holds where each track starts, and last where one more would.
type ruler struct {
	lines []float64
	gap   float64
}

func (r ruler) extent(c cell, axis int) float64 {
	return max(0, r.lines[c.start[axis]+c.span[axis]]-r.lines[c.start[axis]]-r.gap)
}

// track is a column or a row as it grows from its least size towards its most.
type track struct {
	property.Track
	size, most float64
}

// sizeTracks gives tracks their sizes. wanted returns the size that an item would like.
func (e *engine) sizeTracks(b *Box, axis int, listed []property.Track, cells []cell, room float64, wanted func(*Box) float64) ruler {
	length := len(listed)
	for _, c := range cells {
		length = max(length, c.start[axis]+c.span[axis])
	}
	e.budget.Spend(stepsPerCell * length)
	tracks := make([]track, length)
	for i := range tracks {
		t := &tracks[i]
		if added := b.Style.Grid.Auto[axis]; i < len(listed) {
			t.Track = listed[i]
		} else if added != nil {
			t.Track = added.List[(i-len(listed))%len(added.List)]
		}
		t.size, t.most = max(0, definite(t.Min, room)), max(0, definite(t.Max, room))
	}
	for _, c := range cells {
		if e.budget.Spend(css.StepsPerItem * c.span[axis]) {
			contribute(tracks[c.start[axis]:][:c.span[axis]], c.box, axis, wanted(c.box), room)
		}
	}
	spare, align := room, b.Style.Alignment.Content[axis]
	if room != auto {
		spare = max(0, room-gaps(b, axis, length))
	}
	spare = grow(tracks, spare, align == property.Normal || align == property.Stretch)

	r := ruler{append(make([]float64, 0, length+1), spare*share(align)), gaps(b, axis, 2)}
	for i, t := range tracks {
		r.lines = append(r.lines, r.lines[i]+t.size+r.gap)
	}
	return r
}

// contribute makes room for an item in those of its tracks that depend on content.
func contribute(spanned []track, item *Box, axis int, wanted, room float64) {
	elastic := 0.0
	for _, t := range spanned {
		if size := definite(t.Max, room); size == auto {
			elastic++
		} else {
			wanted -= size
		}
	}
	wanted = max(0, wanted) / max(elastic, 1)
	least := wanted
	if s := item.Style; item.Kind != Text && s.Size[axis].Kind != cssvalue.Definite && (s.Overflow[axis] >= property.Hidden || s.MinSize[axis].Kind == cssvalue.Definite) {
		least = s.MinSize[axis].Of(0)
	} else if axis == X {
		least = min(wanted, max(shortWord, float64(s.Size[X].Px)*count(item.Kind != Text)))
	}
	for i := range spanned {
		t := &spanned[i]
		if definite(t.Min, room) == auto {
			t.size = max(t.size, least)
		}
		if definite(t.Max, room) == auto {
			t.most = max(t.most, wanted)
		}
	}
}

// grow shares out the room, which may be auto, and returns what is left of it.
func grow(tracks []track, room float64, stretches bool) (spare float64) {
	var wanted, fractions, perFraction, elastic float64
	spare = room
	for _, t := range tracks {
		spare -= t.size
		if t.Flexible {
			fractions, perFraction = fractions+float64(t.Fraction), max(perFraction, t.most/max(float64(t.Fraction), 1))
		} else {
			wanted, elastic = wanted+max(0, t.most-t.size), elastic+count(t.Max.Kind == cssvalue.Auto)
		}
	}
	granted := 1.0
	if room != auto {
		granted = max(0, min(spare/max(wanted, 1e-6), 1))
		spare = max(0, spare-wanted)
		flexible := spare
		for _, t := range tracks {
			flexible += t.size * count(t.Flexible)
		}
		perFraction = flexible / max(fractions, 1)
	}
	fills := room != auto && (fractions > 0 || stretches && elastic > 0)
	for i := range tracks {
		switch t := &tracks[i]; {
		case t.Flexible:
			t.size = max(t.size, perFraction*float64(t.Fraction))
		case fills && fractions == 0 && t.Max.Kind == cssvalue.Auto:
			t.size += granted*max(0, t.most-t.size) + spare/elastic
		default:
			t.size += granted * max(0, t.most-t.size)
		}
	}
	return max(0, spare) * count(room != auto && !fills)
}
