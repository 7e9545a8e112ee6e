package layout

import (
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// containingBlock returns the rectangle that an absolute or fixed box is
// positioned in, from the corner of its parent.
func (e *engine) containingBlock(b *Box, viewport Vector) Rect {
	var corner Vector
	for outer := b.Parent; outer != nil && e.budget.Spend(css.StepsPerBox); outer = outer.Parent {
		if outer.HoldsFixed() || b.Style.Position == property.Absolute && outer.HoldsAbsolute() {
			return outer.Rect.At(corner).Inset(outer.Borders())
		}
		corner = corner.Minus(outer.Rect.Min)
	}
	return Rect{Max: viewport}.At(corner)
}

// The sides at the start and the end of each axis.
var sidesOf = [2][2]int{X: {property.Left, property.Right}, Y: {property.Top, property.Bottom}}

// position lays out a box whose Rect is the point where it would have stood:
// https://www.w3.org/TR/css-position-3/#abspos-layout
func (e *engine) position(b *Box, viewport Vector) {
	block, s := e.containingBlock(b, viewport), &b.Style.Style
	within := Vector{block.Size(X), block.Size(Y)}
	corner, margin := b.Rect.Min, margins(b, within[X])
	inset := e.insets(b, block)

	// between is the room between the insets, where both are set.
	between, size := Vector{auto, auto}, Vector{auto, auto}
	for axis, sides := range sidesOf {
		if start, end := inset[sides[0]], inset[sides[1]]; start.Kind != cssvalue.Auto && end.Kind != cssvalue.Auto {
			between[axis] = max(0, within[axis]-start.Of(within[axis])-end.Of(within[axis])-margin[sides[0]]-margin[sides[1]])
			if s.Size[axis].Kind == cssvalue.Auto && b.Kind < Replaced {
				size[axis] = bounded(s, axis, between[axis], within[axis], 0)
			}
		}
		if s.Size[axis].Kind == cssvalue.Anchored && e.anchorOf(b) != nil {
			size[axis] = e.anchorOf(b).Rect.Size(axis)
		}
	}
	e.block(b, space{within: within, width: size[X], height: size[Y], shrinks: true})

	line := b.Parent // the block in which it would have stood
	for line.IsInline() && line.Parent != nil && e.budget.Spend(css.StepsPerBox) {
		line = line.Parent
	}
	for axis, sides := range sidesOf {
		start, end, own := inset[sides[0]], inset[sides[1]], b.Rect.Size(axis)
		fromEnd := axis == X && line.Style.RTL
		switch {
		case between[axis] != auto && s.Margin[sides[0]].Kind == cssvalue.Auto && s.Margin[sides[1]].Kind == cssvalue.Auto:
			corner[axis] = block.Min[axis] + start.Of(within[axis]) + (between[axis]-own)/2
		case end.Kind != cssvalue.Auto && (start.Kind == cssvalue.Auto || fromEnd):
			corner[axis] = block.Max[axis] - end.Of(within[axis]) - margin[sides[1]] - own
		case start.Kind != cssvalue.Auto:
			corner[axis] = block.Min[axis] + start.Of(within[axis]) + margin[sides[0]]
		case fromEnd:
			corner[axis] = e.corner(line)[X] - e.corner(b.Parent)[X] + line.Rect.Size(X) - margin[sides[1]] - own
		default:
			corner[axis] += margin[sides[0]]
		}
	}
	b.Rect = b.Rect.At(corner)
}
