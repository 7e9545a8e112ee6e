package paint

import (
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// checkRun returns every reason why a run is not seen in this scene.
func (s *scene) checkRun(r *run) unseenRun {
	if r.turnedAway != nil {
		return unseenRun{box: r.box, findings: []finding{{reason: page.NotRendered, at: r.turnedAway, properties: "backface-visibility"}}}
	}
	v, shown := unseenRun{box: r.box}, layout.Rect{}
	if s.needsLayout {
		v, shown = s.throughClips(r)
	}
	if r.box.Kind == layout.Replaced {
		return v
	}
	placeless := len(v.findings) > 0 && v.from == 0 || !s.needsLayout
	f, lost := s.isLost(r, r.box.Style.Inherited, shown, placeless)
	if first := firstLineStyle(r); first != nil && (lost || r.box.Lines&layout.LaterLines == 0) {
		f, lost = s.isLost(r, first, shown, placeless)
	}
	if lost && v.from > 0 {
		v = unseenRun{box: r.box}
	}
	if lost {
		v.findings = append(v.findings, f)
	}
	return v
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
	if style.TextFill == r.firstLineOf.TextFill {
		style.TextFill = r.firstLine.TextFill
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
		return finding{page.Covered, over.box, paintedBy(over), transient}, true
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
	case visibility.IsReadableSize(size*along, size*across):
	case visibility.IsReadableSize(size, size):
		return finding{reason: page.TooSmall, at: r.distortion.at, properties: "transform scale rotate"}, true
	case visibility.IsReadableSize(style.FontSize, style.FontSize):
		return s.inherited(r, page.TooSmall, "zoom font-size-adjust font-family", func(i *property.Inherited) bool { return i.FontPx() == size }), true
	default:
		return s.inherited(r, page.TooSmall, "font-size", func(i *property.Inherited) bool { return i.FontSize == style.FontSize }), true
	}
	switch {
	case style.LetterSpacing < overprinted*size && len(r.box.Node.Source.Data) > 4:
		return s.inherited(r, page.TooSmall, "letter-spacing", func(i *property.Inherited) bool { return i.LetterSpacing < 0 }), true
	case isSVGText(r.box) && r.box.IsSqueezed():
		return finding{reason: page.TooSmall, at: r.box.Parent}, true
	case style.Combined && style.Vertical && len(r.box.Node.Source.Data) > 8:
		return s.inherited(r, page.TooSmall, "text-combine-upright", func(i *property.Inherited) bool { return i.Combined }), true
	case isStruckOut(style):
		return s.inherited(r, page.Covered, "text-decoration", func(i *property.Inherited) bool { return i.Strike == style.Strike }), true
	case style.Masked:
		return s.inherited(r, page.NotRendered, "-webkit-text-security", func(i *property.Inherited) bool { return i.Masked }), true
	case r.blur > visibility.MaxBlur*size:
		return finding{reason: page.Transparent, at: r.blurAt, properties: "filter"}, true
	}
	return finding{}, false
}

// inherited blames the outermost ancestor through which a value came down unchanged.
func (s *scene) inherited(r *run, reason page.Reason, properties string, has func(*property.Inherited) bool) finding {
	at := r.box.Parent
	for at.Parent != nil && has(at.Parent.Style.Inherited) && s.Budget.Spend(css.StepsPerNode) {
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
