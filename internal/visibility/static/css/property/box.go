package property

import (
	"strings"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// defineBox defines what kind of box an element makes.
func (t *table) defineBox() {
	longhand(t, "display", func(s *Style) *Display { return &s.Display }, displayReader())
	longhand(t, "position", func(s *Style) *Position { return &s.Position },
		keywords[Position]("static", "relative", "sticky", "absolute", "fixed"))
	longhand(t, "float", func(s *Style) *Float { return &s.Float }, keywords[Float]("none", "left inline-start", "right inline-end"))
	longhand(t, "clear", func(s *Style) *bool { return &s.Clears }, toggle("none", "left right both inline-start inline-end"))
	longhand(t, "z-index", func(s *Style) *ZIndex { return &s.ZIndex }, one((*Builder).zIndex))
	longhand(t, "zoom", func(s *Style) *float64 { return &s.ownZoom }, one((*Builder).zoom))
	longhand(t, "content", func(s *Style) **Content { return &s.Content }, (*Builder).content)

	overflow := keywords[Overflow]("visible", "clip", "hidden", "auto scroll overlay")
	longhand(t, "overflow-x", func(s *Style) *Overflow { return &s.Overflow[X] }, overflow)
	longhand(t, "overflow-y", func(s *Style) *Overflow { return &s.Overflow[Y] }, overflow)
	t.sides("overflow", "overflow-x overflow-y")
	t.axes("overflow-inline", "overflow-block", "overflow-x", "overflow-y")
	longhand(t, "overflow-clip-margin", func(s *Style) *float32 { return &s.ClipMargin }, func(b *Builder, value []css.Token) (float32, bool) {
		l, ok := b.nonNegativeLength(&value[len(value)-1])
		return l.Px, ok || strings.HasSuffix(css.Keyword(value), "-box")
	})
	longhand(t, "vertical-align", func(s *Style) *VerticalAlign { return &s.VerticalAlign }, one((*Builder).verticalAlign))
	longhand(t, "user-select", func(s *Style) *bool { return &s.Unselectable }, toggle("auto text all", "none"))
	t.prefixed("user-select")
	longhand(t, "table-layout", func(s *Style) *bool { return &s.FixedTable }, toggle("auto", "fixed"))
	longhand(t, "-webkit-line-clamp", func(s *Style) *int32 { return &s.LineClamp }, one((*Builder).lineClamp))

	longhand(t, "content-visibility", func(s *Style) *contentVisibility { return &s.contentVisibility },
		keywords[contentVisibility]("visible", "auto", "hidden"))
	longhand(t, "contain", func(s *Style) *Containment { return &s.contain }, readContainment)
	longhand(t, "will-change", func(s *Style) *Promise { return &s.Promised }, readPromise)
	longhand(t, "container-type", func(s *Style) *[2]bool { return &s.Container.Sized }, readContainerType)
	longhand(t, "container-name", func(s *Style) **[]string { return &s.Container.Names }, readNames)
	t.shorthand("container", "container-name container-type", func(b *Builder, into *Style, value []css.Token) (ok bool) {
		names, kind, _ := css.Cut(value, '/')
		into.Container.Sized, _ = readContainerType(b, kind)
		into.Container.Names, ok = readNames(b, names)
		return ok
	})
}

func (b *Builder) zIndex(t *css.Token) (ZIndex, bool) {
	level, ok := b.integer(t)
	return ZIndex{level, ok}, ok || t.Keyword() == "auto"
}

func (b *Builder) verticalAlign(t *css.Token) (VerticalAlign, bool) {
	switch t.Keyword() {
	case "baseline", "sub", "super", "text-top", "text-bottom", "middle", "top", "bottom", "-webkit-baseline-middle":
		return VerticalAlign{KeywordEms: float32(view.AlignedDown(t.Keyword()))}, true
	}
	l, ok := b.length(t)
	return VerticalAlign{Lowered: float32(-l.Of(b.values.LineHeight))}, ok
}

func (b *Builder) zoom(t *css.Token) (float64, bool) {
	factor, ok := b.values.Fraction(t)
	if factor <= 0 {
		factor = 1
	}
	return factor, ok && !cssvalue.IsNegative(t) || t.Keyword() == "normal"
}

func (b *Builder) lineClamp(t *css.Token) (int32, bool) {
	lines, ok := b.integer(t)
	return lines, ok && lines > 0 || t.Keyword() == "none"
}

func readContainment(_ *Builder, value []css.Token) (c Containment, ok bool) {
	for i := range value {
		switch value[i].Keyword() {
		case "strict":
			c = Containment{Size: [2]bool{true, true}, Layout: true, Paint: true}
		case "content":
			c = Containment{Layout: true, Paint: true}
		case "size":
			c.Size = [2]bool{true, true}
		case "inline-size":
			c.Size[X] = true
		case "layout":
			c.Layout = true
		case "paint":
			c.Paint = true
		case "none", "style":
		default:
			return c, false
		}
	}
	return c, true
}

// containment adds to the contain property what others imply.
func (s *Style) containment() Containment {
	c := s.contain
	if s.contentVisibility != contentShown {
		c.Layout, c.Paint = true, true
	}
	for axis, sized := range s.Container.Sized {
		c.Size[axis] = c.Size[axis] || sized || s.SkipsContent()
	}
	return c
}

func readContainerType(_ *Builder, value []css.Token) ([2]bool, bool) {
	both := hasKeyword(value, "size")
	return [2]bool{both || hasKeyword(value, "inline-size"), both}, len(value) > 0 && value[0].Kind == css.Ident
}

func readPromise(_ *Builder, value []css.Token) (p Promise, ok bool) {
	for i := range value {
		switch value[i].Keyword() {
		case "transform", "translate", "rotate", "scale", "perspective", "filter", "backdrop-filter", "contain", "transform-style", "offset-path":
			p = Promise{Stacks: true, HoldsFixed: true}
		case "opacity", "clip-path", "mask", "isolation", "mix-blend-mode":
			p.Stacks = true
		}
	}
	return p, value[0].Kind == css.Ident
}

func readNames(_ *Builder, value []css.Token) (*[]string, bool) {
	var names []string
	for _, t := range value {
		if t.Kind != css.Ident {
			return nil, false
		}
		names = append(names, t.Text)
	}
	return &names, len(names) > 0
}

func (b *Builder) content(value []css.Token) (*Content, bool) {
	if keyword := css.Keyword(value); keyword == "none" || keyword == "normal" {
		return nil, true
	}
	value, _, _ = css.Cut(value, '/') // what follows is for screen readers
	content := &Content{}
	var text strings.Builder
	for i := range value {
		switch t := &value[i]; {
		case t.Kind == css.String:
			text.WriteString(t.Text)
		case t.IsFunction("counter"), t.IsFunction("counters"), isQuoteKeyword(t.Keyword()):
		default:
			if _, ok := b.values.Image(t); !ok {
				return nil, false
			}
			content.Image = len(value) == 1
		}
	}
	content.Text = text.String()
	return content, len(value) > 0
}

func isQuoteKeyword(keyword string) bool {
	return keyword == "open-quote" || keyword == "close-quote" || keyword == "no-open-quote" || keyword == "no-close-quote"
}
