package sight

import (
	"math"
	"slices"

	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/property"
)

// probe paints two pixels out through a run's layers, one on a letter and one
// beside it. The run stands out if they end up different. Where a background has
// several colours, it is enough that they do on one.
type probe struct {
	*scene
	run *run
	// anywhere is true if backgrounds count wherever they lie.
	anywhere bool
}

// pixels is the pair, as painted so far.
type pixels struct {
	on, off cssvalue.Color
	// blend is how they are to be painted onto the next backdrop.
	blend cssvalue.BlendMode
	// blendFrom is the order of the first box whose backdrop they blend with.
	blendFrom int32
}

// standsOut reports whether a run differs from its ancestors' backgrounds, with
// an optional underlay among them.
func (s *scene) standsOut(r *run, style *property.Inherited, underlay *layer, anywhere bool) bool {
	p := probe{s, r, anywhere}
	try := func(on, off cssvalue.Color) bool { return p.through(r.layer, underlay, pixels{on: on, off: off}) }
	fill := style.TextFill.Resolve(style.Color)
	stroke := style.TextStroke.Resolve(style.Color).Faded(float32(min(style.TextStrokeWidth, 1)))
	if isSVGText(r.box) {
		fill, stroke = cssvalue.Color{}, cssvalue.Color{}
		for _, ink := range s.svgInks(style) {
			if try(ink, cssvalue.Color{}) {
				return true
			}
		}
	}
	if try(fill, cssvalue.Color{}) || stroke.A > 0 && try(stroke, cssvalue.Color{}) {
		return true
	}
	if style.TextShadows != nil {
		for _, shadow := range *style.TextShadows {
			if on, off := shadowed(fill, shadow, style.FontPx()); try(on, off) {
				return true
			}
		}
	}
	return false
}

// shadowed returns the pixels that a shadow gives letters.
func shadowed(fill cssvalue.Color, shadow cssvalue.Shadow, size float64) (on, off cssvalue.Color) {
	const haloDensity = 0.3
	switch distance := math.Hypot(shadow.X, shadow.Y); {
	case distance > cssvalue.ViewportHeight:
		return fill, off
	case shadow.Blur/2 > blurriest*size: // only a haze, against which the letters may show
		haze := shadow.Color.Faded(haloDensity)
		return fill.Over(haze), haze
	case distance == 0 && shadow.Blur == 0:
		return fill.Over(shadow.Color), off
	}
	return shadow.Color, off
}

func (p *probe) through(l, underlay *layer, px pixels) bool {
	if l != nil && (l.box == nil || l.turn.order < px.blendFrom) {
		px.blend = "" // it reaches no further than its stacking context
	}
	differ := px.on.Over(cssvalue.Gray(0)).Distance(px.off.Over(cssvalue.Gray(0))) >= faintest
	if l == nil || px.on.A == 1 && px.off.A == 1 && l.plain && px.blend == "" {
		return differ
	}
	if !p.Budget.Spend(8) {
		return true
	}
	if underlay != nil && l.encloses(underlay.turn.order) {
		opacity := min(1, underlay.total/max(l.total, 1e-6))
		return p.onto(underlay, opacity, px, func(px pixels) bool { return p.through(l, nil, px) })
	}
	next := func(px pixels) bool { return p.effects(l, underlay, px) }
	if l.backdrop == nil || !p.liesBehind(l) {
		return next(px)
	}
	return p.onto(l, 1, px, next)
}

// liesBehind reports whether an ancestor's background is where the run is.
func (p *probe) liesBehind(l *layer) bool {
	r := p.run
	if l.box == nil || l.box == p.Root || l.backdrop.InText {
		return true
	}
	if r.displaced && p.after(l.turn, r.turn()) {
		return false
	}
	return p.anywhere || l.closed != r.closed || l.rect.Overlaps(r.rect) ||
		l.scroller != r.clip.scroller && (r.clip.scroller == nil || !r.clip.scroller.fixed)
}

// onto paints the pixels onto each colour that a background may have there,
// until next reports that they stand out.
func (p *probe) onto(l *layer, opacity float32, px pixels, next func(pixels) bool) bool {
	b := l.backdrop
	try := func(c cssvalue.Color) bool {
		painted := pixels{on: px.blend.Over(px.on, c.Faded(opacity)), off: px.off}
		if !b.InText {
			painted.off = px.blend.Over(px.off, c.Faded(opacity))
		}
		return next(painted)
	}
	if b.BorderFill != nil {
		return p.anyColor(b.BorderFill, false, b.Color, try)
	}
	images := p.atRun(l, &b.Layers)
	if b.Extent() == property.Nothing {
		images = nil
	}
	return p.anyColor(images, b.Extent() == property.Partial, b.Color, try) || b.Shadow.A > 0 && try(b.Shadow.Over(b.Color))
}

func hasRamp(l *property.Layers) bool {
	return l.FitsBox() && slices.ContainsFunc(l.Images, func(i cssvalue.Image) bool { return i.Ramp != nil })
}

// atRun returns some images of a layer, with gradients cut down to the part where the run is.
func (p *probe) atRun(l *layer, layers *property.Layers) []cssvalue.Image {
	r := p.run
	if p.anywhere || !l.upright || !hasRamp(layers) || l.box == p.Root || l.box.IsInline() || l.box.Kind == layout.Graphic ||
		l.box.IsTransformed() || l.scroller != r.clip.scroller || l.closed != r.closed || l.box.Style.Overflow[y] == property.Scrolls {
		return layers.Images
	}
	images := slices.Clone(layers.Images)
	for i, image := range images {
		if image.Ramp != nil && p.Budget.Spend(64+24*len(image.Colors)) {
			axis := image.Ramp.Axis
			start := l.rect.Min[axis]
			images[i] = image.Between(r.rect.Min[axis]-start, r.rect.Max[axis]-start, l.rect.Size(axis))
		}
	}
	return images
}

// anyColor tries the colours of a stack of images over a base, from the bottom image up.
func (p *probe) anyColor(images []cssvalue.Image, partial bool, base cssvalue.Color, try func(cssvalue.Color) bool) bool {
	if len(images) == 0 || !p.Budget.Spend(8) {
		return try(base)
	}
	image, above := images[len(images)-1], images[:len(images)-1]
	colors := image.Colors
	if image.Unknown {
		colors = []cssvalue.Color{cssvalue.Gray(0), cssvalue.Gray(1)}
	}
	for _, c := range colors {
		if p.anyColor(above, partial, c.Over(base), try) {
			return true
		}
	}
	return (partial || len(colors) == 0) && p.anyColor(above, partial, base, try)
}

// effects applies a layer's filter, opacity and blending, and goes on outwards.
func (p *probe) effects(l, underlay *layer, px pixels) bool {
	if l.box == nil || l.plain {
		return p.through(l.outer, underlay, px)
	}
	style := l.box.Style
	if filter := style.Filter; filter != nil && (!l.revealed || filter.Opacity == 1) && p.Budget.Spend(8*filter.Size()) {
		px.on, px.off = filter.Apply(px.on), filter.Apply(px.off)
		for _, shadow := range filter.Shadows {
			on, off := shadowed(px.on, shadow, p.run.box.Style.FontPx())
			if px.off.A == 0 && p.through(l.outer, underlay, pixels{on: on.Faded(px.on.A * l.opacity), off: off.Faded(px.on.A * l.opacity)}) {
				return true
			}
		}
	}
	opacity := l.opacity
	if hasRamp(&style.Mask.Layers) && !l.revealed {
		opacity = style.Opacity * p.maskOpacity(l.box, p.atRun(l, &style.Mask.Layers))
	}
	px.on, px.off = px.on.Faded(opacity), px.off.Faded(opacity)
	if style.Blend != "" {
		px.blend, px.blendFrom = style.Blend, l.context
	}
	return p.through(l.outer, underlay, px)
}
