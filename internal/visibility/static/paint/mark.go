package paint

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// marking is what a box takes from its ancestors.
type marking struct {
	// chain holds the causes that nothing inside can undo.
	chain *view.Cause
	// invisible is the element that set visibility: hidden, while that holds.
	invisible *layout.Box
	// opacity is the product of those since the last one that hid everything.
	opacity float32
}

// mark finds the causes that need no layout, for a box and all that is in it.
func (a *analysis) mark(b *layout.Box, m marking) {
	if !a.Budget.Spend(css.StepsPerTest) {
		return
	}
	if b.Removed {
		m.chain = a.cause(finding{reason: page.Removed, at: b}, m.chain)
	} else if b.NotRendered {
		m.chain = a.sharedCause(finding{reason: page.NotRendered, at: b.Parent}, m.chain)
	}
	if b.Kind == layout.Text {
		b.Node.Hidden = a.withVisibility(&m)
		return
	}
	a.markElement(b, &m)
	a.needsLayout = a.needsLayout || (m.chain == nil || m.chain.Reason != page.Clipped) && canMisplace(b, a.SheetsMissing)
	own := a.withVisibility(&m)
	if b.Kind != layout.Anonymous {
		b.Node.Hidden = own
	}

	inside := own
	if f, hides := hidesContent(b, m.chain); hides {
		m.chain = a.cause(f, m.chain)
		inside = a.withVisibility(&m)
	}
	if inside != nil {
		a.markUnboxed(b, inside)
	}
	for child := b.FirstChild; child != nil; child = child.Next {
		a.mark(child, m)
	}
}

func (a *analysis) markElement(b *layout.Box, m *marking) {
	s := b.Style
	if !s.Invisible {
		m.invisible = nil
	} else if m.invisible == nil {
		m.invisible = b
	}
	a.markTablePart(b, m)
	if source := b.Node.Source; source.Namespace == "" && (source.DataAtom == atom.Input || source.DataAtom == atom.Textarea) {
		a.fields = append(a.fields, b)
	}
	if s.Plain {
		return
	}
	if s.Display == property.None {
		m.chain = a.cause(finding{page.NotDisplayed, b, "display", a.isPageGuard(b)}, m.chain)
	}
	if b.Display == property.Contents {
		return
	}
	m.opacity *= opacityOf(&s.Style)
	if m.opacity < visibility.MinOpacity {
		m.chain = a.cause(finding{page.Transparent, b, opacityProperty(&s.Style), a.isPageGuard(b) || a.fadesIn(b)}, m.chain)
		m.opacity = 1
	}
	if s.Filter != nil && s.Filter.Fragment != "" && a.filterErases(s.Filter.Fragment, b) {
		m.chain = a.cause(finding{reason: page.Transparent, at: b, properties: "filter"}, m.chain)
	}
	if name := a.clipsAll(b); name != "" {
		m.chain = a.cause(finding{reason: page.Clipped, at: b, properties: name}, m.chain)
	}
}

// markTablePart hides collapsed rows and columns, whatever the visibility of their content.
func (a *analysis) markTablePart(b *layout.Box, m *marking) {
	by := a.columns[b].collapsedBy
	switch {
	case b.Display == property.Table || b.Display == property.InlineTable:
		a.findColumns(b)
	case b.Style.Collapsed && (b.Display == property.TableRow || b.Display == property.TableRowGroup):
		by = b
	}
	if by != nil {
		m.chain = a.cause(finding{reason: page.Invisible, at: by, properties: "visibility"}, m.chain)
		m.chain.At, m.invisible = b.Node, nil
	}
}

// canMisplace reports whether b can put text out of sight by where it lies.
func canMisplace(b *layout.Box, sheetsMissing bool) bool {
	s := b.Style
	switch {
	case b.FirstLine != nil || s.TextIndent.Px != 0 || s.TextIndent.Share != 0 || b.Kind == layout.Graphic:
		return true
	case s.Plain:
		return false
	case s.Position >= property.Absolute || s.IsDisplaced() || s.IsTransformed() || s.HasWideDecorations() || s.Float != property.NoFloat && !sheetsMissing,
		s.Background.DependsOnPlace() || s.Background.Clip == property.ContentBox || len(s.Mask.Tiles) > 0:
		return true
	}
	confines := s.Overflow != [2]property.Overflow{} || s.Contain != property.Containment{} || s.ClipPath.Shape != nil ||
		s.Size[y].Kind == cssvalue.Definite || s.MaxSize[y].Kind == cssvalue.Definite
	return confines && b.FirstChild != nil
}

func (a *analysis) withVisibility(m *marking) *view.Cause {
	if m.invisible == nil {
		return m.chain
	}
	return a.sharedCause(finding{page.Invisible, m.invisible, "visibility", a.isPageGuard(m.invisible)}, m.chain)
}

func hidesContent(b *layout.Box, chain *view.Cause) (f finding, hides bool) {
	switch {
	case b.SkipsContent() && b.Kind == layout.Anonymous:
		if _, open := b.Node.Attr("open"); !open {
			return finding{reason: page.ClosedDetails, at: b}, true
		}
		fallthrough
	case b.SkipsContent():
		return finding{reason: page.ContentSkipped, at: b, properties: "content-visibility"}, true
	case b.Unstyled && b.Node.FirstChild != nil && (chain == nil || chain.At != b.Node):
		return finding{reason: page.NotRendered, at: b}, true
	}
	return f, false
}

// markUnboxed marks the children that have no boxes: blank text, and unstyled content.
func (a *analysis) markUnboxed(b *layout.Box, cause *view.Cause) {
	for n := b.Node.FirstChild; n != nil; n = n.NextSibling {
		if b.Unstyled {
			a.hideRest(n, cause)
		} else if n.Source.Type == html.TextNode {
			n.Hidden = cause
		}
	}
}

func opacityOf(s *property.Style) float32 {
	if s.Filter != nil {
		return s.Opacity * s.Filter.Opacity
	}
	return s.Opacity
}

func opacityProperty(s *property.Style) string {
	if s.Filter != nil && s.Filter.Opacity < s.Opacity {
		return "filter"
	}
	return "opacity"
}

func (a *analysis) isPage(b *layout.Box) bool { return b == a.Root || b == a.body }

// fadesIn reports whether a transparent box is dressed as those that a script reveals
// on scrolling: it keeps its place in the flow, and is set up to fade or slide into it.
func (a *analysis) fadesIn(b *layout.Box) bool {
	s := b.Style
	return a.HasScripts && s.Position <= property.Relative && s.Filter == nil && (s.Transition.Fades || s.IsTransformed())
}

// clipsAll returns the property that leaves nothing of b, whatever its size, or "".
func (a *analysis) clipsAll(b *layout.Box) string {
	s := b.Style
	switch {
	case s.Clip != nil && b.Position() >= property.Absolute && a.isAlwaysEmpty(s.Clip):
		return "clip"
	case s.ClipPath.Shape != nil && a.isAlwaysEmpty(a.resolveShape(s.ClipPath.Shape)):
		return "clip-path"
	case len(s.Mask.Tiles) > 0 && a.maskOpacity(b, spot{}) < visibility.MinOpacity:
		return "mask-image"
	}
	return ""
}

func (a *analysis) isAlwaysEmpty(shape *cssvalue.Shape) bool {
	a.Budget.Spend(css.StepsPerTest * shape.Size())
	for _, size := range [...]float64{20, 10_000} {
		if left, top, right, bottom := shape.Bounds(size, size); right-left >= visibility.MinStrip && bottom-top >= visibility.MinStrip {
			return false
		}
	}
	return true
}
