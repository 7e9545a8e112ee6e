package paint

import (
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// spot is where a run lies within a box that has a background or a mask.
type spot struct {
	box *layout.Box
	// rect is from the corner of the box, in its own pixels.
	rect  layout.Rect
	known bool
}

// spotIn returns where the run is in a layer, if the two cannot move apart.
func (p *probe) spotIn(l *layer) spot {
	r, b := p.run, l.box
	if p.anywhere || b == nil || !l.upright || l.isDecoration || b == p.Root || b.IsInline() || b.Kind == layout.Graphic ||
		l.scroller != r.clip.scroller || l.closed != r.closed || min(l.rect.Size(x), l.rect.Size(y)) <= 0 {
		return spot{}
	}
	rect := r.core().Moved(layout.Vector{}.Minus(l.rect.Min))
	for axis := range rect.Min {
		scale := b.Rect.Size(axis) / l.rect.Size(axis)
		rect.Min[axis], rect.Max[axis] = rect.Min[axis]*scale, rect.Max[axis]*scale
	}
	return spot{b, rect, true}
}

func (s spot) extentOf(painted layout.Rect) property.Extent {
	switch {
	case !painted.Overlaps(s.rect):
		return property.Nothing
	case painted.Contains(s.rect):
		return property.Whole
	}
	return property.Partial
}

// within returns how much of the run lies in an area of the box.
func (s spot) within(area property.Area) property.Extent {
	switch {
	case area == property.BorderArea:
		return property.Nothing
	case !s.known || area != property.PaddingBox && area != property.ContentBox:
		return property.Whole
	}
	return s.extentOf(s.box.Area(area))
}

// under returns the part of a tile that lies at the run, and how much of the run that fills.
func (s spot) under(tile *property.Tile) (cssvalue.Image, property.Extent) {
	image, extent := tile.Image, tile.Extent()
	if !s.known || extent == property.Nothing {
		return image, extent
	}
	area, painted := s.box.Area(property.PaddingBox), s.rect
	for axis := range painted.Min {
		start, end, known := tile.Span(axis, area.Size(axis))
		if !known {
			return image, min(extent, s.within(tile.Clip))
		}
		start, end = start+area.Min[axis], end+area.Min[axis]
		if tile.Once[axis] {
			painted.Min[axis], painted.Max[axis] = start, end
		}
		from, to := s.rect.Min[axis], s.rect.Max[axis]
		if ramp := tile.Ramp; ramp != nil && ramp.Axis == axis && (tile.Once[axis] || end-start >= area.Size(axis) && start <= area.Min[axis] && end >= area.Max[axis]) {
			image = image.Between(from-start, to-start, end-start)
		}
	}
	return image, min(s.extentOf(painted), s.within(tile.Clip))
}

// ground is a pair of pixels of a background, one under a letter and one beside it.
type ground struct{ on, off cssvalue.Color }

func (g ground) with(c cssvalue.Color, clip property.Area, blend cssvalue.BlendMode) ground {
	g.on = blend.Over(c, g.on)
	if clip != property.Letters {
		g.off = blend.Over(c, g.off)
	}
	return g
}

// anyGround tries what a layer's background may be at the run, until try reports that it stands out.
func (p *probe) anyGround(l *layer, try func(ground) bool) bool {
	b := l.backdrop
	var at spot
	if len(b.Tiles) > 0 || b.Clip != property.BorderBox {
		at = p.spotIn(l)
	}
	tiles := b.Tiles
	if b.BorderFill != nil {
		tiles = b.BorderFill
	}
	extent := at.within(b.Clip)
	return extent != property.Nothing && p.anyTile(tiles, at, ground{}.with(b.Color, b.Clip, ""), try) ||
		extent != property.Whole && p.anyTile(tiles, at, ground{}, try)
}

// anyTile tries the colours of a stack of images over a base, from the bottom image up.
func (p *probe) anyTile(tiles []property.Tile, at spot, base ground, try func(ground) bool) bool {
	if len(tiles) == 0 {
		return try(base)
	}
	tile, above := &tiles[len(tiles)-1], tiles[:len(tiles)-1]
	if !p.Budget.Spend(css.StepsPerArea + css.StepsPerColor*len(tile.Colors)) {
		return true
	}
	image, extent := at.under(tile)
	colors := p.colorsOf(image)
	for i := 0; i < len(colors) && extent != property.Nothing; i++ {
		if p.anyTile(above, at, base.with(colors[i], tile.Clip, tile.Blend), try) {
			return true
		}
	}
	return (extent != property.Whole || len(colors) == 0) && p.anyTile(above, at, base, try)
}

// colorsOf returns the colours that an image may have.
func (p *probe) colorsOf(image cssvalue.Image) []cssvalue.Color {
	if image.Link != nil {
		p.metLink = true
		if p.withoutLinks {
			return nil
		}
		if p.follows {
			image = p.LinkedPicture(*image.Link)
		}
	}
	if image.Unknown {
		return anyColor
	}
	return image.Colors
}

// anyColor is the extremes, against one of which all else stands out.
var anyColor = []cssvalue.Color{cssvalue.Gray(0), cssvalue.Gray(1)}
