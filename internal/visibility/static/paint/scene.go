package paint

import (
	"math"
	"sync"

	"example.com/plainview/internal/base/slab"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// scene is where everything is painted, by one estimate of the layout.
type scene struct {
	*analysis
	order int32 // of the next box, in tree order
	*parts
	scrolls bool // whether the page is longer than the window
	// wholePage clips only what no scrolling could reach.
	wholePage *clip
	// onCanvas is the box whose background is painted over the whole canvas, and
	// onViewport the one whose overflow is the window's.
	onCanvas, onViewport *layout.Box
}

// parts is the memory of a scene, which the next one uses again.
type parts struct {
	runs     slab.Of[run]
	contexts slab.Of[paintContext]
	layers   slab.Of[layer]
	clips    slab.Of[clip]
	groups   slab.Of[group]
	painters painterIndex
}

var spareParts sync.Pool

func newParts() *parts {
	if p, ok := spareParts.Get().(*parts); ok {
		return p
	}
	return new(parts)
}

func (p *parts) release() {
	p.runs.Reset()
	p.contexts.Reset()
	p.layers.Reset()
	p.clips.Reset()
	p.groups.Reset()
	p.painters = painterIndex{}
	spareParts.Put(p)
}

// run is a run of text, or an image, in its paint context.
type run struct {
	box *layout.Box
	*paintContext
	rect  layout.Rect // on the page
	order int32
}

// core returns the part of the run's line that its letters fill.
func (r *run) core() layout.Rect {
	margin := min(r.rect.Size(y), r.box.Style.FontPx()) / 5
	return r.rect.Inset([4]float64{property.Top: margin, property.Bottom: margin})
}

// paintContext is what surrounds the children of a box. Boxes share one for as long as they change nothing.
type paintContext struct {
	distortion *distortion
	blur       float64
	blurAt     *layout.Box
	// turnedAway is the box that shows its hidden back.
	turnedAway *layout.Box
	// unreachable is the outermost box that lies where nobody can scroll to.
	unreachable *layout.Box

	// The clips of boxes in the flow, and of absolute and fixed ones, which escape some.
	clip, absoluteClip, fixedClip *clip
	layer                         *layer
	// group is painted as one. context is the stacking context that it is in, or is.
	group, context *group
	// closed is the innermost box that is not displayed. What is in it is checked
	// as if it were, and has nothing to do with the places of what is outside.
	closed *layout.Box
	// displaced is true inside a box that may overlap others.
	displaced bool
	// firstLine is the style of ::first-line, and firstLineOf the block that has it.
	firstLine, firstLineOf *cascade.Computed
}

func newScene(a *analysis) *scene {
	s := &scene{analysis: a, onCanvas: a.Root, onViewport: a.Root, parts: newParts()}
	if root := a.Root.Style; a.body != nil {
		if !root.HasBackground() {
			s.onCanvas = a.body
		}
		if root.Overflow == [2]property.Overflow{} {
			s.onViewport = a.body
		}
	}
	top := &group{}
	start := paintContext{group: top, context: top, layer: s.canvas()}
	start.clip, start.fixedClip = s.window()
	start.absoluteClip, s.wholePage = start.clip, new(*start.clip)
	s.wholePage.scrolls = [2]bool{true, true}
	s.scrolls = a.Root.Rect.Max[y] > viewport.Max[y]
	s.visit(a.Root, &start, space{})
	return s
}

func (s *scene) visit(b *layout.Box, outer *paintContext, in space) {
	s.order++
	if !s.Budget.Spend(css.StepsPerItem) || isSettled(b) {
		return
	}
	switch {
	case b.Kind == layout.Text:
		s.addRun(b, outer, in.toPage(b.Rect))
	case s.changesNothing(b, outer):
		in.offset = in.offset.Plus(b.Rect.Min)
		for child := b.FirstChild; child != nil; child = child.Next {
			s.visit(child, outer, in)
		}
	default:
		s.enter(b, outer, in)
	}
}

// changesNothing reports whether the children of b have the paint context that b has, as most do.
func (s *scene) changesNothing(b *layout.Box, outer *paintContext) bool {
	return b.Style.Plain && b.Kind <= layout.Break && b.Parent != nil && b.FirstLine == nil && outer.firstLine == nil &&
		(b.Display == property.Inline || !b.Display.IsInlineLevel()) && !b.Parent.Display.IsFlex() && !b.Parent.Display.IsGrid() &&
		(b.Display != property.TableCell || s.columns == nil)
}

func (s *scene) enter(b *layout.Box, outer *paintContext, in space) {
	inner := *outer
	if b.IsAbsent() {
		s.open(b, &inner)
	}
	in = s.transform(b, &inner, in)
	rect := in.toPage(b.Rect)
	s.position(b, &inner, rect)
	s.clipShapes(b, &inner, in)
	own := s.paint(b, &inner, rect, in.isUpright())
	s.clipOverflow(b, &inner, rect, in.isUpright())
	if b.SkipsContent() {
		s.open(b, &inner)
	}
	if b.FirstLine != nil {
		inner.firstLine, inner.firstLineOf = b.FirstLine, b.Style
	} else if inner.firstLine != nil && !b.IsInline() && b != b.Parent.FirstChild {
		inner.firstLine, inner.firstLineOf = nil, nil
	}

	in.offset = in.offset.Plus(b.Rect.Min)
	if b.FirstChild != nil && b.IsViewport() {
		if m, ok := b.ViewBoxTransform(); ok {
			in = in.transformed(m, b, false)
			inner.distortion = in.distortion
		}
	}
	if inner != *outer && s.Budget.Spend(stepsPerContext) {
		outer = s.contexts.Next()
		*outer = inner
	}
	if b.Kind == layout.Replaced {
		s.addRun(b, outer, rect)
	}
	for child := b.FirstChild; child != nil; child = child.Next {
		s.visit(child, outer, in)
	}
	if own != nil {
		own.end = s.order
	}
}

// stepsPerContext is about the bytes that one takes, with its layer and clips.
const stepsPerContext = 150

// isSettled reports whether b is hidden for a reason that no click or script is taken to lift.
func isSettled(b *layout.Box) bool {
	cause := b.Node.Hidden
	return b.NotRendered || b.Unstyled && b.Kind != layout.Drawing || cause != nil && cause.Reason == page.Clipped
}

func (s *scene) addRun(b *layout.Box, in *paintContext, rect layout.Rect) {
	*s.runs.Next() = run{b, in, rect, s.order}
	s.scrolls = s.scrolls || rect.Max[y] > viewport.Max[y] && in.closed == nil
}

// open enters a box that is not displayed. Nothing outside has made room for it, so nothing outside clips it.
func (s *scene) open(b *layout.Box, inner *paintContext) {
	inner.closed = b
	inner.clip, inner.absoluteClip = s.wholePage, s.wholePage
}

func (s *scene) transform(b *layout.Box, inner *paintContext, in space) space {
	style := b.Style
	keepsDepth := b.Parent != nil && b.Parent.Style.Preserves3D && in.distortion != nil
	if b.Kind != layout.Graphic && !style.IsTransformed() && !keepsDepth {
		return in
	}
	m, transformed := b.Transform(s.Budget)
	if transformed && s.Budget.Spend(css.StepsPerTransform) {
		in = in.transformed(b.Perspective().Times(m), b, keepsDepth)
		inner.distortion, inner.displaced = in.distortion, true
	}
	if keepsDepth {
		m = in.distortion.matrix
	}
	if style.HidesBackface && (transformed || keepsDepth) && m.FacesAway() {
		inner.turnedAway = b
	}
	return in
}

// position notes where a box is, and which clips and which order of painting follow from that.
func (s *scene) position(b *layout.Box, inner *paintContext, rect layout.Rect) {
	style := b.Style
	switch b.Position() {
	case property.Absolute:
		inner.clip, inner.displaced = inner.absoluteClip, true
	case property.Fixed:
		inner.clip, inner.displaced = inner.fixedClip, true
	default:
		inner.displaced = inner.displaced || b.Kind == layout.Graphic || style.IsDisplaced()
	}
	if s.isReachable(rect) {
		inner.unreachable = nil
	} else if inner.unreachable == nil {
		inner.unreachable = b
	}
	if style.Filter != nil && style.Filter.Blur > 0 && b.Display != property.Contents {
		inner.blur, inner.blurAt = math.Hypot(inner.blur, style.Filter.Blur), b
	}
	s.stack(b, inner)
}
