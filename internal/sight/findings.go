package sight

import (
	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/page"
	"example.com/plainview/internal/property"
)

// findings returns every reason why a run is not seen in this scene.
func (s *scene) findings(r *run) []finding {
	if r.turnedAway != nil {
		return []finding{{reason: page.NotRendered, at: r.turnedAway, properties: "backface-visibility"}}
	}
	var findings []finding
	var shown layout.Rect
	if s.needsLayout {
		findings, shown = s.throughClips(r)
	}
	if r.box.Kind == layout.Replaced {
		return findings
	}
	placeless := len(findings) > 0 || !s.needsLayout
	f, lost := s.isLost(r, r.box.Style.Inherited, shown, placeless)
	if first := firstLineStyle(r); first != nil && (lost || r.box.Lines&layout.LaterLines == 0) {
		f, lost = s.isLost(r, first, shown, placeless)
	}
	if lost {
		findings = append(findings, f)
	}
	return findings
}

// firstLineStyle returns the style that ::first-line gives the start of a run, or nil.
func firstLineStyle(r *run) *property.Inherited {
	if r.firstLine == nil || r.box.Lines&layout.FirstLine == 0 {
		return nil
	}
	style := *r.box.Style.Inherited
	if style.Color == r.firstLineOf.Color {
		style.Color = r.firstLine.Color
	}
	if style.FontSize == r.firstLineOf.FontSize {
		style.FontSize = r.firstLine.FontSize
	}
	return &style
}

// isLost returns why letters of a style cannot be read where they are.
func (s *scene) isLost(r *run, style *property.Inherited, shown layout.Rect, placeless bool) (finding, bool) {
	if f, illegible := s.isIllegible(r, style); illegible {
		return f, true
	}
	if placeless { // only its ancestors say what is behind it
		if s.standsOut(r, style, nil, true) {
			return finding{}, false
		}
		return s.lowContrast(r, style), true
	}
	standsOut := s.standsOut(r, style, nil, false)
	over, under := s.neighbours(r, shown, r.displaced || !standsOut)
	if over != nil {
		// Loaders and consent walls fill the window until a script takes them away.
		transient := s.HasScripts && over.rect.Contains(viewport)
		return finding{page.Covered, over.box, "background", transient}, true
	}
	for _, p := range under {
		if p.hides {
			standsOut = false
		}
	}
	for i := 0; i < len(under) && !standsOut; i++ {
		standsOut = s.standsOut(r, style, under[i].layer, false)
	}
	if standsOut {
		return finding{}, false
	}
	return s.lowContrast(r, style), true
}

func (s *scene) isIllegible(r *run, style *property.Inherited) (finding, bool) {
	const overprinted = -0.4 // the spacing, in ems, at which letters fall on each other
	size, along, across := style.FontPx(), 1.0, 1.0
	if d := r.distortion; d != nil {
		along, across = d.along, d.across
	}
	switch {
	case size*across >= smallest && size*along >= smallest/2:
	case size >= smallest:
		return finding{reason: page.TooSmall, at: r.distortion.at, properties: "transform scale rotate"}, true
	case style.FontSize >= smallest:
		return s.inherited(r, page.TooSmall, "zoom font-size-adjust", func(i *property.Inherited) bool { return i.FontPx() == size }), true
	default:
		return s.inherited(r, page.TooSmall, "font-size", func(i *property.Inherited) bool { return i.FontSize == style.FontSize }), true
	}
	switch {
	case style.LetterSpacing < overprinted*size && len(r.box.Node.Source.Data) > 4:
		return s.inherited(r, page.TooSmall, "letter-spacing", func(i *property.Inherited) bool { return i.LetterSpacing < 0 }), true
	case isSVGText(r.box) && r.box.IsSqueezed():
		return finding{reason: page.TooSmall, at: r.box.Parent}, true
	case style.Masked:
		return s.inherited(r, page.NotRendered, "-webkit-text-security", func(i *property.Inherited) bool { return i.Masked }), true
	case r.blur > blurriest*size:
		return finding{reason: page.Transparent, at: r.blurAt, properties: "filter"}, true
	}
	return finding{}, false
}

// inherited blames the outermost ancestor through which a value came down unchanged.
func (s *scene) inherited(r *run, reason page.Reason, properties string, has func(*property.Inherited) bool) finding {
	at := r.box.Parent
	for at.Parent != nil && has(at.Parent.Style.Inherited) && s.Budget.Spend(1) {
		at = at.Parent
	}
	return finding{reason: reason, at: at, properties: properties}
}

func (s *scene) lowContrast(r *run, style *property.Inherited) finding {
	var f finding
	switch {
	case isSVGText(r.box):
		f = s.inherited(r, page.LowContrast, "fill fill-opacity", func(i *property.Inherited) bool { return i.Fill == style.Fill })
	case !style.TextFill.Current:
		f = s.inherited(r, page.LowContrast, "-webkit-text-fill-color", func(i *property.Inherited) bool { return i.TextFill == style.TextFill })
	default:
		f = s.inherited(r, page.LowContrast, "color", func(i *property.Inherited) bool { return i.Color == style.Color })
	}
	if f.at == s.Root && r.layer.box != nil { // nobody chose the colour, so the background is to blame
		f.at, f.properties = r.layer.box, "background filter mix-blend-mode"
	}
	// A page's own colours are never the same. One of them must be in a sheet that is missing.
	f.transient = s.SheetsMissing && s.isPage(f.at) && (r.layer.box == nil || s.isPage(r.layer.box))
	return f
}

// underlay is a layer that is painted behind a run, and is none of its ancestors.
type underlay struct {
	*layer
	// hides is true if nothing behind it shows anywhere around the run.
	hides bool
}

// neighbours returns a layer that covers a run, or else those that show behind it.
func (s *scene) neighbours(r *run, shown layout.Rect, all bool) (over *layer, under []underlay) {
	// Letters fill only the middle of their line.
	margin := min(r.rect.Size(y), r.box.Style.FontPx()) / 5
	core := layout.Rect{Min: r.rect.Min.Plus(layout.Vector{0, margin}), Max: r.rect.Max.Minus(layout.Vector{0, margin})}
	var ground *layer // the topmost that is solid
	for _, list := range s.painters.near((core.Min[y]+core.Max[y])/2, all) {
		s.Budget.Spend(len(list))
		for i := range list {
			p := &list[i]
			overlaps, contains := s.relate(p, r, core, shown)
			if !overlaps {
				continue
			}
			solid := contains && p.exact && s.isSolid(p.layer, r)
			switch isAbove := s.after(p.turn, r.turn()); {
			case isAbove && solid:
				return p.layer, nil
			case isAbove:
			case !p.encloses(r.order):
				under = append(under, underlay{p.layer, solid})
				fallthrough
			default:
				if solid && (ground == nil || s.after(p.turn, ground.turn)) {
					ground = p.layer
				}
			}
		}
	}
	return nil, s.aboveGround(r, under, ground)
}

// aboveGround drops the underlays that a solid layer hides.
func (s *scene) aboveGround(r *run, under []underlay, ground *layer) []underlay {
	for l := r.layer; len(under) > 0 && l.box != nil; l = l.outer {
		if l.backdrop != nil && l.rect.Overlaps(r.rect) && s.isSolid(l, r) {
			if ground == nil || s.after(l.turn, ground.turn) {
				ground = l
			}
			break
		}
	}
	kept := under[:0]
	for _, u := range under {
		if ground == nil || u.layer == ground || s.after(u.turn, ground.turn) {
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
	if f := l.box.Style.BackdropFilter; f != nil && l.total == 1 && s.Budget.Spend(16*f.Size()) {
		flattens := f.Apply(cssvalue.Gray(0)).Distance(f.Apply(cssvalue.Gray(1))) < faintest && f.Opacity == 1
		if flattens || f.Blur > blurriest*r.box.Style.FontPx() {
			return !l.encloses(r.order)
		}
	}
	alpha := l.backdrop.Color.A
	for _, image := range l.backdrop.Images {
		if s.Budget.Spend(1+len(image.Colors)) && len(image.Colors) > 0 && l.backdrop.Extent() == property.Whole {
			least := float32(1)
			for _, c := range image.Colors {
				least = min(least, c.A)
			}
			alpha = max(alpha, least)
		}
	}
	return alpha*l.total > 1-faintest && l.box.Style.Blend == "" && !l.backdrop.InText
}
