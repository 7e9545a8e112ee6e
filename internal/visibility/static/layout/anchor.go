package layout

import (
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

func (e *engine) noteAnchor(b *Box) {
	name := b.Style.Anchoring.Name
	if name == nil || b.IsAbsent() || !e.budget.Spend(stepsPerCell+len(*name)) {
		return
	}
	if e.anchors == nil {
		e.anchors = map[string]*Box{}
	}
	e.anchors[*name], e.anchors[""] = b, b
}

// anchorOf returns the box that b takes its place from, or nil.
func (e *engine) anchorOf(b *Box) *Box {
	if target := b.Style.Anchoring.Target; target != nil {
		return e.anchors[*target]
	}
	return e.anchors[""]
}

// insets returns those of an absolute box, with the ones that refer to an anchor
// measured from its containing block: https://www.w3.org/TR/css-anchor-position-1/
func (e *engine) insets(b *Box, block Rect) [4]cssvalue.Length {
	inset, anchoring := b.Style.Inset, b.Style.Anchoring
	anchor := e.anchorOf(b)
	if anchor != nil && anchoring.Beside { // on which side is not kept, so the estimates differ
		inset = [4]cssvalue.Length{property.Left: {Kind: cssvalue.Anchored}, property.Top: {Kind: cssvalue.Anchored, Share: float32(count(e.roomy))}}
	}
	for side, l := range inset {
		if l.Kind != cssvalue.Anchored {
			continue
		}
		if anchor == nil {
			inset[side] = (cssvalue.Length{})
			if l.Relative {
				inset[side] = cssvalue.Pixels(float64(l.Px))
			}
			continue
		}
		axis, r := 1-side%2, anchor.Rect.At(e.corner(anchor).Minus(e.corner(b.Parent)))
		at := r.Min[axis] + float64(l.Share)*r.Size(axis)
		inset[side] = cssvalue.Pixels(at - block.Min[axis])
		if side == sidesOf[axis][1] {
			inset[side] = cssvalue.Pixels(block.Max[axis] - at)
		}
	}
	return inset
}

// corner returns where b is on the page, transforms aside.
func (e *engine) corner(b *Box) (at Vector) {
	for ; b != nil && e.budget.Spend(css.StepsPerBox); b = b.Parent {
		at = at.Plus(b.Rect.Min)
	}
	return at
}
