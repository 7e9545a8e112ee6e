package paint

import (
	"cmp"

	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// probe paints two pixels out through a run's layers, one on a letter and one
// beside it. The run stands out if they end up different. Where a background has
// several colours, it is enough that they do on one.
type probe struct {
	*scene
	run *run
	// anywhere is true if backgrounds count wherever they lie.
	anywhere bool
	// withoutLinks leaves out the pictures that would have to be fetched, and follows
	// fetches them. With neither, they may be of any colour.
	withoutLinks, follows bool
	metLink               bool
}

// pixels is the pair, as painted so far.
type pixels struct {
	on, off cssvalue.Color
	// blend is how they are to be painted onto the next backdrop.
	blend cssvalue.BlendMode
	// blendFrom is the order of the first box whose backdrop they blend with.
	blendFrom int32
	// screen is the backdrop-filter through which all that lies further back is seen.
	screen *cssvalue.Filter
}

// standsOut reports whether a run differs from its ancestors' backgrounds, with
// an optional underlay among them.
func (s *scene) standsOut(r *run, style *property.Inherited, underlay *layer, anywhere bool) bool {
	p := probe{scene: s, run: r, anywhere: anywhere}
	paint := func() bool {
		return s.anyInk(r, style, func(on, off cssvalue.Color) bool { return p.through(r.layer, underlay, pixels{on: on, off: off}) })
	}
	standsOut := paint()
	if !standsOut || !p.metLink || s.LinkedPicture == nil || r.closed != nil {
		return standsOut
	}
	// A picture is fetched only for text that would be lost without it.
	p.withoutLinks = true
	if paint() {
		return true
	}
	p.withoutLinks, p.follows = false, true
	return paint()
}

func (p *probe) through(l, underlay *layer, px pixels) bool {
	if l != nil && (l.box == nil || l.paintOrder.order < px.blendFrom) {
		px.blend = "" // it reaches no further than its stacking context
	}
	differ := px.on.Over(cssvalue.Gray(0)).Distance(px.off.Over(cssvalue.Gray(0))) >= visibility.MinContrast
	if l == nil || px.on.A == 1 && px.off.A == 1 && l.plain && px.blend == "" {
		return differ
	}
	if !p.Budget.Spend(css.StepsPerItem) {
		return true
	}
	if underlay != nil && l.encloses(underlay.paintOrder.order) {
		opacity := min(1, underlay.total/max(l.total, 1e-6))
		return p.onto(underlay, opacity, px, func(px pixels) bool { return p.through(l, nil, px) })
	}
	next := func(px pixels) bool { return p.effects(l, underlay, px) }
	if l.backdrop == nil || !p.liesBehind(l) {
		return next(px)
	}
	if l.box != nil && l.box != p.Root && p.interrupts(p.run, l.box) {
		px.screen = cmp.Or(l.box.Style.BackdropFilter, px.screen) // which does reach behind the block
		return next(px)
	}
	return p.onto(l, 1, px, next)
}

// liesBehind reports whether an ancestor's background is where the run is.
func (p *probe) liesBehind(l *layer) bool {
	r := p.run
	if l.box == nil || l.box == p.Root || l.backdrop.InLetters() {
		return true
	}
	if r.displaced && p.after(l.paintOrder, r.paintOrder()) {
		return false
	}
	return p.anywhere || l.closed != r.closed || l.rect.Overlaps(r.rect) ||
		l.scroller != r.clip.scroller && (r.clip.scroller == nil || !r.clip.scroller.fixed)
}

// interrupts reports whether a run is in a block within an inline ancestor. Such an
// ancestor paints only on its own lines, before and after the block.
func (s *scene) interrupts(r *run, ancestor *layout.Box) bool {
	if !ancestor.IsInline() {
		return false
	}
	inBlock := false
	for b := r.box.Parent; b != ancestor; b = b.Parent {
		if b == nil || !s.Budget.Spend(css.StepsPerNode) {
			return false
		}
		// The outermost decides. Loose parts of a table get an inline one around them.
		if !b.IsInline() {
			inBlock = b.Display >= property.Block && b.Display <= property.Table && b.Position() < property.Absolute
		}
	}
	return inBlock
}

// onto paints the pixels onto each colour that a background may have there,
// until next reports that they stand out.
func (p *probe) onto(l *layer, opacity float32, px pixels, next func(pixels) bool) bool {
	return p.anyGround(l, func(g ground) bool {
		painted := pixels{screen: px.screen}
		if px.screen != nil && p.Budget.Spend(css.StepsPerPoint*px.screen.Size()) {
			g = ground{px.screen.Apply(g.on).Over(g.on), px.screen.Apply(g.off).Over(g.off)}
		}
		painted.on, painted.off = px.blend.Over(px.on, g.on.Faded(opacity)), px.blend.Over(px.off, g.off.Faded(opacity))
		if l.box != nil && !l.isDecoration && l.box.Style.BackdropFilter != nil {
			painted.screen = l.box.Style.BackdropFilter
		}
		if g.on.A == 0 { // there was nothing here to blend with
			painted.blend, painted.blendFrom = px.blend, px.blendFrom
		}
		return next(painted)
	})
}

// effects applies a layer's filter, opacity and blending, and goes on outwards.
func (p *probe) effects(l, underlay *layer, px pixels) bool {
	if l.box == nil || l.plain {
		return p.through(l.outer, underlay, px)
	}
	style := l.box.Style
	if filter := style.Filter; filter != nil && (!l.revealed || filter.Opacity == 1) && p.Budget.Spend(css.StepsPerItem*filter.Size()) {
		px.on, px.off = filter.Apply(px.on), filter.Apply(px.off)
		if filter.Fragment != "" {
			for _, halo := range p.halos(filter.Fragment) {
				if px.off.A == 0 && p.through(l.outer, underlay, pixels{on: halo.Faded(px.on.A * l.opacity)}) {
					return true
				}
			}
			px.on, px.off = p.recolored(filter.Fragment, px.on), p.recolored(filter.Fragment, px.off)
		}
		for _, shadow := range filter.Shadows {
			on, off := shadowed(px.on, shadow, p.run.box.Style.FontPx())
			if px.off.A == 0 && p.through(l.outer, underlay, pixels{on: on.Faded(px.on.A * l.opacity), off: off.Faded(px.on.A * l.opacity)}) {
				return true
			}
		}
	}
	opacity := l.opacity
	if style.Mask.DependsOnPlace() && !l.revealed {
		opacity = style.Opacity * p.maskOpacity(l.box, p.spotIn(l))
	}
	px.on, px.off = px.on.Faded(opacity), px.off.Faded(opacity)
	if style.Blend != "" {
		px.blend, px.blendFrom = style.Blend, l.context
	}
	return p.through(l.outer, underlay, px)
}
