package paint

import (
	"cmp"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// phase is a step in painting a group: https://www.w3.org/TR/CSS22/zindex.html
type phase uint8

const (
	ownBackground phase = iota
	belowFlow           // a negative z-index
	blockBackgrounds
	floats
	inlineContent
	outlines
	aboveFlow
)

// paintOrder is when something is painted.
type paintOrder struct {
	group *group
	phase phase
	level int32
	rank  int32 // of a flex or grid item, by the order property
	order int32
	step  int8 // among the parts of one box
}

func (t paintOrder) groupOrder() int32 {
	if t.group == nil {
		return 0
	}
	return t.group.order
}

// group is a stacking context, or a box that is painted as if it were one.
type group struct {
	paintOrder // within its parent
	box        *layout.Box
	depth      int
}

// after reports whether a is painted over b.
func (s *scene) after(a, b paintOrder) bool {
	for a.group != b.group && s.Budget.Spend(css.StepsPerNode) {
		if a.group.depth >= b.group.depth {
			a = a.group.paintOrder
		} else {
			b = b.group.paintOrder
		}
	}
	return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.level, b.level), cmp.Compare(a.rank, b.rank),
		cmp.Compare(a.order, b.order), cmp.Compare(a.step, b.step)) > 0
}

// stack starts a group if b is painted as one.
func (s *scene) stack(b *layout.Box, inner *paintContext) {
	style := b.Style
	if b.Parent == nil || b.Display == property.Contents {
		return
	}
	isItem := b.Parent.Display.IsFlex() || b.Parent.Display.IsGrid()
	hasLevel := style.ZIndex.Set && (b.Position() != property.Static || isItem)
	isContext := hasLevel || style.HasEffects() || style.ClipPath.Shape != nil || style.Isolates || style.Promised.Stacks || b.HoldsFixed() ||
		b.Position() == property.Fixed || b.Position() == property.Sticky
	t := paintOrder{group: inner.group, phase: inlineContent, order: s.order}
	if isItem && b.Position() == property.Static && !isContext {
		t.rank = style.Flex.Order
	}
	depth := 0.0
	if b.Parent.Style.Preserves3D && b.IsTransformed() {
		depth = style.Transform.For(0, 0)[2][3] + style.Translate.For(0, 0)[2][3]
	}
	switch {
	case b.Kind == layout.Graphic:
		return
	case depth != 0: // in a scene with depth, what is nearer is painted later
		t.group, t.phase, t.level = inner.context, aboveFlow, int32(max(-1<<30, min(depth*(1<<16), 1<<30)))
		if depth < 0 {
			t.phase = belowFlow
		}
	case hasLevel && style.ZIndex.Level < 0:
		t.group, t.phase, t.level = inner.context, belowFlow, style.ZIndex.Level
	case hasLevel:
		t.group, t.phase, t.level = inner.context, aboveFlow, style.ZIndex.Level
	case isContext || b.Position() != property.Static:
		t.group, t.phase = inner.context, aboveFlow
	case style.Float != property.NoFloat && !isItem:
		t.phase = floats
	case b.IsInline() || !isItem && !b.Display.IsInlineLevel():
		return
	}
	inner.group = s.groups.Next()
	*inner.group = (group{t, b, t.group.depth + 1})
	if isContext {
		inner.context = inner.group
	}
}

// backgroundOrder returns when the background of b is painted.
func (s *scene) backgroundOrder(b *layout.Box, g *group) paintOrder {
	t := paintOrder{group: g, phase: blockBackgrounds, order: s.order}
	switch {
	case g.box == b || b == s.Root:
		t.phase = ownBackground
	case b.IsInline() || b.Kind >= layout.Replaced:
		t.phase = inlineContent
	}
	return t
}

func (r *run) paintOrder() paintOrder {
	return paintOrder{group: r.group, phase: inlineContent, order: r.order}
}
