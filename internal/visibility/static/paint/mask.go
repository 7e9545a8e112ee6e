package paint

import (
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// maskOpacity returns the most that b's mask lets through at a spot, or anywhere if that is not known.
func (a *analysis) maskOpacity(b *layout.Box, at spot) float32 {
	tiles := b.Style.Mask.Tiles
	least, most := a.alphaRange(b, &tiles[len(tiles)-1], at)
	for i := len(tiles) - 2; i >= 0; i-- {
		// Each operator is linear in both layers, so its extremes lie at theirs.
		low, high := a.alphaRange(b, &tiles[i], at)
		join := func(above, below float32) float32 { return composite(tiles[i].Composite, above, below) }
		corners := []float32{join(low, least), join(low, most), join(high, least), join(high, most)}
		least, most = slices.Min(corners), slices.Max(corners)
	}
	return most
}

// alphaRange returns the least and the most that one image of b's mask lets through.
func (a *analysis) alphaRange(b *layout.Box, tile *property.Tile, at spot) (least, most float32) {
	a.Budget.Spend(css.StepsPerArea + css.StepsPerColor*len(tile.Colors))
	image, extent := at.under(tile)
	if image.Link != nil && a.LinkedPicture != nil && !a.showsNoText(b) {
		image = a.LinkedPicture(*image.Link)
	}
	switch {
	case extent == property.Nothing:
		return 0, 0
	case image.Unknown || image.Fragment != "" && a.maskShows(image.Fragment, b):
		return 0, 1
	case extent == property.Whole && len(image.Colors) > 0:
		least = 1
	}
	for _, c := range image.Colors {
		if tile.ByLuminance {
			c.A *= max(c.R, c.G, c.B)
		}
		least, most = min(least, c.A), max(most, c.A)
	}
	return least, most
}

// showsNoText reports whether b is an icon, whose mask is not worth a request.
func (a *analysis) showsNoText(b *layout.Box) bool {
	for child := b.FirstChild; child != nil && a.Budget.Spend(css.StepsPerBox); child = child.Next {
		if !child.IsAbsent() && (child.Kind == layout.Text || !a.showsNoText(child)) {
			return false
		}
	}
	return true
}

// composite follows https://www.w3.org/TR/css-masking-1/#the-mask-composite
func composite(operator property.Composite, above, below float32) float32 {
	switch operator {
	case property.Subtract:
		return above * (1 - below)
	case property.Intersect:
		return above * below
	case property.Exclude:
		return above*(1-below) + below*(1-above)
	case property.Clear:
		return 0
	case property.Replace:
		return above
	case property.Keep:
		return below
	case property.Erase:
		return below * (1 - above)
	default:
		return above + below*(1-above)
	}
}
