package layout

import (
	"math"

	"example.com/plainview/internal/visibility/static/css/property"
)

// columns lays out the blocks of a multi-column container. Only if its height is
// fixed can they run past its side, so only then are their places worked out.
func (e *engine) columns(b *Box, in frame) float64 {
	items, columns := e.items(b, in, make([]*Box, 0, 8)), b.Style.Columns
	if in.size[Y] == auto || b.Style.RTL {
		return e.loosely(items, in)
	}
	gap := max(gaps(b, X, 2), b.Style.FontPx())
	count := float64(columns.Count)
	if fitting := max(1, math.Floor((in.size[X]+gap)/(float64(columns.Width)+gap))); columns.Width > 0 && (count == 0 || fitting < count) {
		count = fitting
	}
	width := max(0, (in.size[X]+gap)/count-gap)
	var at Vector
	for _, item := range items {
		e.item(item, space{within: Vector{width, in.size[Y]}, width: auto, height: auto})
		margin, height := margins(item, width), item.Rect.Size(Y)
		if startsOne := item.Kind != Text && item.Style.Columns.StartsOne; at[Y] > 0 && (startsOne || at[Y]+item.Style.LinePx() > in.size[Y]) {
			at = Vector{at[X] + width + gap, 0}
		}
		top := at[Y] + margin[property.Top]
		if top+height > in.size[Y] && !e.roomy { // it goes on at the top of the next column
			top = 0
		}
		placeItem(item, Vector{at[X] + margin[property.Left], top}, in)
		at[Y] += margin[property.Top] + height
	}
	return in.size[Y]
}
