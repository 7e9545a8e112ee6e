package paint

import (
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// hasDecorations reports whether b draws a line or a shadow that could cover letters, or lie behind them.
func hasDecorations(b *layout.Box) bool {
	const wide = 6
	if s := b.Style; b.Kind == layout.Graphic {
		return b.FirstChild == nil && s.StrokeWidth >= wide && s.Stroke != property.Paint{}
	}
	return b.Style.HasWideDecorations()
}

// The order in which the parts of one box are painted.
const (
	outerShadowStep = iota - 1
	backgroundStep
	innerShadowStep
	borderStep
)

// stepsPerDecoration is about the bytes that one takes, as a layer of its own.
const stepsPerDecoration = 4 * stepsPerContext

// decorator adds the parts that are drawn around a layer's box.
type decorator struct {
	*scene
	of    *layer
	in    *paintContext
	exact bool
}

func (s *scene) paintDecorations(l *layer, in *paintContext, exact bool) {
	t, b := decorator{s, l, in, exact && isOnePiece(l.box)}, l.box
	whole, style, borders := b.Rect.At(layout.Vector{}), b.Style, b.Borders()
	if b.Kind == layout.Graphic {
		isStraight := b.Rect.Size(x) == 0 || b.Rect.Size(y) == 0
		_, isDashed := b.Node.Attr("stroke-dasharray")
		backdrop := svgBackdrop(s.svgColors(style.Stroke, style.Inherited, style.StrokeOpacity))
		t.add(whole.Grown(style.StrokeWidth/2), backdrop, t.step(borderStep), isStraight && !isDashed)
		return
	}
	if b.IsInline() { // its rectangle is that of its content
		edges := b.Edges(0)
		whole = whole.Inset([4]float64{-edges[0], -edges[1], -edges[2], -edges[3]})
	}
	inside := whole.Inset(borders)
	for _, shadow := range style.Shadows {
		offset := layout.Vector{shadow.X, shadow.Y}
		if shadow.Inset { // its blurred edge may lie behind text, but hides none
			hole := inside.Moved(offset).Grown(-shadow.Spread)
			t.ring(inside, hole.Grown(shadow.Blur), shadow.Color, t.step(innerShadowStep), true)
			t.ring(inside, hole.Grown(-shadow.Blur), shadow.Color, t.step(innerShadowStep), false)
		} else {
			cast := whole.Moved(offset).Grown(shadow.Spread)
			t.ring(cast.Grown(-shadow.Blur), whole, shadow.Color, t.step(outerShadowStep), true)
			t.ring(cast, whole, shadow.Color, t.step(outerShadowStep), false)
		}
	}
	for side := range style.Border {
		if line := &style.Border[side]; line.IsWide() {
			var alone [4]float64
			alone[side] = borders[side]
			t.ring(whole, whole.Inset(alone), line.Resolve(style.Color), t.step(borderStep), line.IsSolid())
		}
	}
	if line := &style.Outline; line.IsWide() {
		// An outline never shrinks past the middle of its box.
		hole := whole.Grown(float64(style.OutlineOffset.Px)).Union(layout.Rect{Min: whole.Centre(), Max: whole.Centre()})
		when := paintOrder{group: l.paintOrder.group, phase: outlines, order: l.paintOrder.order}
		t.ring(hole.Grown(line.Width()), hole, line.Resolve(style.Color), when, line.IsSolid())
	}
}

func (t decorator) step(step int8) paintOrder {
	when := t.of.paintOrder
	when.step = step
	return when
}

func (t decorator) ring(outer, hole layout.Rect, color cssvalue.Color, when paintOrder, solid bool) {
	if color.A > 0 {
		for _, part := range outer.Without(hole) {
			t.add(part, &property.Background{Color: color}, when, solid)
		}
	}
}

// add takes a rectangle from the corner of the box, in its own pixels.
func (t decorator) add(r layout.Rect, backdrop *property.Background, when paintOrder, solid bool) {
	if !t.Budget.Spend(stepsPerDecoration) {
		return
	}
	for axis := range r.Min {
		scale := 1.0
		if own := t.of.box.Rect.Size(axis); own > 0 {
			scale = t.of.rect.Size(axis) / own
		}
		r.Min[axis], r.Max[axis] = r.Min[axis]*scale, r.Max[axis]*scale
	}
	l := t.layers.Next()
	*l = *t.of
	l.rect, l.backdrop, l.paintOrder, l.end, l.isDecoration = r.Moved(t.of.rect.Min), backdrop, when, -1, true
	l.exact = solid && t.exact && len(l.box.Style.Mask.Tiles) == 0
	t.addPainter(l, t.in, true)
}
