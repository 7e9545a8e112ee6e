package paint

import (
	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// underlay is a layer that is painted behind a run, and is none of its ancestors.
type underlay struct {
	*layer
	// hides is true if nothing behind it shows anywhere around the run.
	hides bool
}

// neighbours returns a layer that covers a run, or else those that show behind it.
func (s *scene) neighbours(r *run, shown layout.Rect, all bool) (over *layer, under []underlay) {
	core := r.core()
	uncovered := []layout.Rect{core} // by the solid layers above it, of which each may cover a part
	var ground *layer                // the topmost that is solid
	for _, list := range s.painters.near((core.Min[y]+core.Max[y])/2, all) {
		s.Budget.Spend(len(list))
		for i := range list {
			p := &list[i]
			overlaps, contains := s.relate(p, r, core, shown)
			if !overlaps || p.paintOrder.step == innerShadowStep && s.interrupts(r, p.box) {
				continue
			}
			solid := contains && p.exact && s.isSolid(p.layer, r)
			switch isAbove := s.after(p.paintOrder, r.paintOrder()); {
			case isAbove && solid:
				return p.layer, nil
			case isAbove:
				if p.exact && p.closed == r.closed && p.scroller == r.clip.scroller && s.isSolid(p.layer, r) {
					uncovered = s.without(uncovered, p.shown.Grown(1))
					if len(uncovered) == 0 {
						return p.layer, nil
					}
				}
			case !p.encloses(r.order):
				under = append(under, underlay{p.layer, solid})
				fallthrough
			default:
				if solid && (ground == nil || s.after(p.paintOrder, ground.paintOrder)) {
					ground = p.layer
				}
			}
		}
	}
	return nil, s.aboveGround(r, under, ground)
}

// without takes a hole out of some rectangles, unless that makes too many.
func (s *scene) without(parts []layout.Rect, hole layout.Rect) (rest []layout.Rect) {
	const most = 32
	if len(parts) > most || !s.Budget.Spend(css.StepsPerArea*len(parts)) {
		return parts
	}
	for _, part := range parts {
		rest = append(rest, part.Without(hole)...)
	}
	return rest
}

// paintedBy returns the properties that may have painted a layer.
func paintedBy(l *layer) string {
	if l.isDecoration {
		return "border outline box-shadow stroke"
	}
	return "background fill"
}

// aboveGround drops the underlays that a solid layer hides.
func (s *scene) aboveGround(r *run, under []underlay, ground *layer) []underlay {
	for l := r.layer; len(under) > 0 && l.box != nil; l = l.outer {
		if l.backdrop != nil && l.rect.Overlaps(r.rect) && !s.interrupts(r, l.box) && s.isSolid(l, r) {
			if ground == nil || s.after(l.paintOrder, ground.paintOrder) {
				ground = l
			}
			break
		}
	}
	kept := under[:0]
	for _, u := range under {
		if ground == nil || u.layer == ground || s.after(u.paintOrder, ground.paintOrder) {
			kept = append(kept, u)
		}
	}
	return kept
}

// relate tells how a painter lies to a run, wherever a person scrolls.
func (s *scene) relate(p *painter, r *run, core, shown layout.Rect) (overlaps, contains bool) {
	switch {
	case p.closed != r.closed:
		return p.closed == nil && p.shown.Overlaps(core), false
	case p.scroller == r.clip.scroller:
		return p.shown.Overlaps(core), p.shown.Contains(core) || p.scroller == nil && p.shown.Contains(core.Intersect(shown))
	case p.scroller == nil:
		return p.shown.Overlaps(shown), p.shown.Contains(shown) && (!r.clip.scroller.fixed || !s.scrolls)
	case p.scroller.fixed:
		fills := p.shown.Contains(viewport)
		return fills || p.shown.Overlaps(core), fills || !s.scrolls && p.shown.Contains(core)
	}
	return false, false
}

// isSolid reports whether nothing of a run shows through a layer.
func (s *scene) isSolid(l *layer, r *run) bool {
	if f := l.box.Style.BackdropFilter; f != nil && l.total == 1 && !l.isDecoration && s.Budget.Spend(css.StepsPerPoint*f.Size()) {
		flattens := f.Apply(cssvalue.Gray(0)).Distance(f.Apply(cssvalue.Gray(1))) < visibility.MinContrast && f.Opacity == 1
		if flattens || f.Blur > visibility.MaxBlur*r.box.Style.FontPx() {
			return !l.encloses(r.order)
		}
	}
	at := (&probe{scene: s, run: r}).spotIn(l)
	var alpha float32
	if at.within(l.backdrop.Clip) == property.Whole {
		alpha = l.backdrop.Color.A
	}
	for i := range l.backdrop.Tiles {
		tile := &l.backdrop.Tiles[i]
		if !s.Budget.Spend(css.StepsPerArea + css.StepsPerColor*len(tile.Colors)) {
			return false
		}
		if image, extent := at.under(tile); len(image.Colors) > 0 && extent == property.Whole {
			least := float32(1)
			for _, c := range image.Colors {
				least = min(least, c.A)
			}
			alpha = max(alpha, least)
		}
	}
	return alpha*l.total > 1-visibility.MinContrast && l.box.Style.Blend == "" && !l.backdrop.InLetters()
}
