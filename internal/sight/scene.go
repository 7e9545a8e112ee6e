package sight

import (
	"math"

	"example.com/plainview/internal/cascade"
	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/page"
	"example.com/plainview/internal/property"
)

// scene is where everything is painted, by one estimate of the layout.
type scene struct {
	*judge
	order    int32 // of the next box, in tree order
	runs     []run
	painters painterIndex
	scrolls  bool // whether the page is longer than the window
	// onCanvas is the box whose background is painted over the whole canvas, and
	// onViewport the one whose overflow is the window's.
	onCanvas, onViewport *layout.Box
}

// run is a run of text, or an image, in its setting.
type run struct {
	box *layout.Box
	*setting
	rect  layout.Rect // on the page
	order int32
}

// setting is what surrounds the children of a box. Boxes share one for as long as they change nothing.
type setting struct {
	distortion *distortion
	blur       float64
	blurAt     *layout.Box
	// turnedAway is the box that shows its hidden back.
	turnedAway *layout.Box
	// stray is the outermost box that lies where nobody can scroll to.
	stray *layout.Box

	// The clips of boxes in the flow, and of absolute and fixed ones, which escape some.
	clip, absoluteClip, fixedClip *clip
	layer                         *layer
	// group is painted as one. context is the stacking context that it is in, or is.
	group, context *group
	// closed is the innermost box that is not displayed. What is in it is judged
	// as if it were, and has nothing to do with the places of what is outside.
	closed *layout.Box
	// displaced is true inside a box that may overlap others.
	displaced bool
	// firstLine is the style of ::first-line, and firstLineOf the block that has it.
	firstLine, firstLineOf *cascade.Computed
}

// verdict is why one run is not seen.
type verdict struct {
	box      *layout.Box
	findings []finding
}

// examine returns what is not seen by one estimate: of all runs, or only of the suspects.
func (j *judge) examine(estimate layout.Estimate, suspects []verdict) (verdicts []verdict) {
	layout.Run(j.Root, estimate, j.Budget)
	s := newScene(j)
	for i := range s.runs {
		r := &s.runs[i]
		if suspects != nil {
			if len(suspects) == 0 || suspects[0].box != r.box {
				continue
			}
			suspects = suspects[1:]
		}
		if !j.Budget.Spend(8) {
			return nil
		}
		if findings := s.findings(r); len(findings) > 0 && j.Budget.Spend(stepsPerCause) {
			verdicts = append(verdicts, verdict{r.box, findings})
		}
	}
	return verdicts
}

func newScene(j *judge) *scene {
	s := &scene{judge: j, onCanvas: j.Root, onViewport: j.Root, runs: j.spareRuns[:0]}
	if root := j.Root.Style; j.body != nil {
		if !hasBackground(&root.Style) {
			s.onCanvas = j.body
		}
		if root.Overflow == [2]property.Overflow{} {
			s.onViewport = j.body
		}
	}
	top := &group{}
	start := setting{group: top, context: top, layer: s.canvas()}
	start.clip, start.fixedClip = s.window()
	start.absoluteClip = start.clip
	s.visit(j.Root, &start, space{})
	j.spareRuns = s.runs
	return s
}

func (s *scene) visit(b *layout.Box, outer *setting, in space) {
	if s.order++; !s.Budget.Spend(8) || isSettled(b) {
		return
	}
	if b.Kind == layout.Text {
		s.addRun(b, outer, in.toPage(b.Rect))
		return
	}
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
	if inner != *outer && s.Budget.Spend(stepsPerSetting) {
		outer = s.settings.Next()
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

// stepsPerSetting is about the bytes that one takes, with its layer and clips.
const stepsPerSetting = 150

// isSettled reports whether b is hidden for a reason that no click or script is taken to lift.
func isSettled(b *layout.Box) bool {
	cause := b.Node.Hidden
	return b.NotRendered || b.Unstyled && b.Kind != layout.Drawing || cause != nil && cause.Reason == page.Clipped
}

func (s *scene) addRun(b *layout.Box, in *setting, rect layout.Rect) {
	s.runs = append(s.runs, run{b, in, rect, s.order})
	s.scrolls = s.scrolls || rect.Max[y] > viewport.Max[y] && in.closed == nil
}

// open enters a box that is not displayed. Nothing outside has made room for it, so nothing outside clips it.
func (s *scene) open(b *layout.Box, inner *setting) {
	inner.closed = b
	inner.clip, _ = s.window()
	inner.clip.scrolls = [2]bool{true, true}
	inner.absoluteClip = inner.clip
}

func (s *scene) transform(b *layout.Box, inner *setting, in space) space {
	style := b.Style
	keepsDepth := b.Parent != nil && b.Parent.Style.Preserves3D && in.distortion != nil
	if b.Kind != layout.Graphic && !style.IsTransformed() && !keepsDepth {
		return in
	}
	m, transformed := b.Transform(s.Budget)
	if transformed && s.Budget.Spend(400) {
		in = in.transformed(m, b, keepsDepth)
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
func (s *scene) position(b *layout.Box, inner *setting, rect layout.Rect) {
	style := b.Style
	switch b.Position() {
	case property.Absolute:
		inner.clip, inner.displaced = inner.absoluteClip, true
	case property.Fixed:
		inner.clip, inner.displaced = inner.fixedClip, true
	default:
		inner.displaced = inner.displaced || isDisplaced(b)
	}
	if s.isReachable(rect) {
		inner.stray = nil
	} else if inner.stray == nil {
		inner.stray = b
	}
	if style.Filter != nil && style.Filter.Blur > 0 && b.Display != property.Contents {
		inner.blur, inner.blurAt = math.Hypot(inner.blur, style.Filter.Blur), b
	}
	s.stack(b, inner)
}

// isDisplaced reports whether a box in the flow may overlap its neighbours.
func isDisplaced(b *layout.Box) bool {
	s := b.Style
	if b.Kind == layout.Graphic || s.Grid.Cell[y] != 0 || s.ZIndex.Level < 0 {
		return true
	}
	for side, margin := range &s.Margin {
		if inset := s.Inset[side]; margin.Px < 0 || margin.Share < 0 || s.Position == property.Relative && (inset.Px != 0 || inset.Share != 0) {
			return true
		}
	}
	return false
}
