package paint

import (
	"cmp"
	"math"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

var viewport = layout.Rect{Max: layout.Vector{cssvalue.ViewportWidth, cssvalue.ViewportHeight}}

// clip is a window that content is seen through, within others.
type clip struct {
	finding
	rect layout.Rect
	// scrolls tells along which axes a person can bring what lies past the end into the window.
	scrolls [2]bool
	// backwards tells along which axes they reach what lies before the start instead.
	backwards [2]bool
	// scroller is the nearest clip, this one included, that moves its content.
	scroller *clip
	outer    *clip
	// shape is what shows of rect, if that is less than all. It is laid out in frame.
	shape *cssvalue.Shape
	frame layout.Rect
	fixed bool // it is the window itself, for boxes that stay put in it
}

// window returns the clip of the page, and that of fixed boxes.
func (s *scene) window() (scrolling, fixed *clip) {
	offScreen := finding{reason: page.OffScreen}
	scrolling, fixed = &clip{finding: offScreen, rect: viewport}, &clip{finding: offScreen, rect: viewport, fixed: true}
	for axis, overflow := range s.onViewport.Style.Overflow {
		// A script lifts the lock that a dialog or a loader puts on a page.
		scrolling.scrolls[axis] = overflow == property.Shown || overflow == property.Scrolls || axis == y && s.HasScripts
	}
	// The body decides the direction of the page.
	principal := cmp.Or(s.body, s.Root).Style
	scrolling.backwards, fixed.scroller = [2]bool{principal.ReadsBackwards(x), principal.ReadsBackwards(y)}, fixed
	return scrolling, fixed
}

// isReachable reports whether the start of r is on the side of the page that scrolls.
func (s *scene) isReachable(r layout.Rect) bool {
	return r.Min[y] >= 0 && r.Min[x] >= 0 && r.Min[x] < viewport.Max[x]
}

func (s *scene) push(c clip, outer *clip) *clip {
	pushed := s.clips.Next()
	*pushed = c
	pushed.outer, pushed.scroller = outer, outer.scroller
	if c.scrolls != [2]bool{} {
		pushed.scroller = pushed
	}
	return pushed
}

// clipShapes applies clip and clip-path, which no descendant escapes.
func (s *scene) clipShapes(b *layout.Box, inner *paintContext, in space) {
	add := func(shape *cssvalue.Shape, area property.Area, name string) {
		s.Budget.Spend(css.StepsPerTest * shape.Size())
		frame := b.Rect
		if !b.IsInline() {
			frame = b.Area(area).Moved(b.Rect.Min)
		}
		left, top, right, bottom := shape.Bounds(frame.Size(x), frame.Size(y))
		r := layout.Rect{Min: layout.Vector{left, top}, Max: layout.Vector{max(left, right), max(top, bottom)}}
		c := clip{finding: finding{reason: page.Clipped, at: b, properties: name}, rect: in.toPage(r.Moved(frame.Min))}
		if !shape.IsBounds() && in.distortion == nil && !b.IsInline() {
			c.shape, c.frame = shape, in.toPage(frame)
		}
		inner.clip, inner.absoluteClip, inner.fixedClip = s.push(c, inner.clip), s.push(c, inner.absoluteClip), s.push(c, inner.fixedClip)
	}
	if b.Style.Clip != nil && b.Position() >= property.Absolute {
		add(b.Style.Clip, property.BorderBox, "clip")
	}
	if mask := &b.Style.Mask; len(mask.Tiles) > 0 && mask.Clip != property.Unclipped && mask.Tiles[0].Fragment == "" && b.CanContain() && b.Kind != layout.Graphic {
		add(cssvalue.Rectangle(cssvalue.Point{}, cssvalue.Point{X: cssvalue.Percent(100), Y: cssvalue.Percent(100)}), mask.Clip, "mask-image")
	}
	// The shapes of a graphic refer to bounds that layout does not give it.
	if path := b.Style.ClipPath.Shape; path != nil && b.Display != property.Contents && (b.Kind != layout.Graphic || path.Fragment != "" && b.Rect == layout.Rect{}) {
		add(s.resolveShape(path), b.Style.ClipPath.Area, "clip-path")
	}
}

// clipOverflow applies overflow and containment, which bind only the descendants
// whose containing block is b or is inside it.
func (s *scene) clipOverflow(b *layout.Box, inner *paintContext, rect layout.Rect, upright bool) {
	style := b.Style
	applies := b.CanContain() && b != s.onViewport && b != s.Root
	if b.Kind == layout.Graphic {
		applies = b.IsViewport() || b.Node.Source.Data == "foreignObject"
	}
	if applies && (style.Overflow != [2]property.Overflow{} || style.Contain.Paint) {
		c := clip{finding: finding{reason: page.Overflowing, at: b, properties: "overflow contain content-visibility"}, rect: rect}
		if inner.distortion == nil {
			c.rect = rect.Inset(b.Borders())
		}
		if max(style.Overflow[x], style.Overflow[y]) <= property.Cut {
			c.rect = c.rect.Grown(float64(style.ClipMargin))
		}
		for axis, overflow := range style.Overflow {
			c.scrolls[axis] = overflow == property.Scrolls && b.Kind < layout.Drawing
			reversed := b.Display.IsFlex() && style.Flex.Reversed && style.Flex.Column == (axis == y)
			c.backwards[axis] = reversed != style.ReadsBackwards(axis)
			if overflow == property.Shown && !style.Contain.Paint || c.scrolls[axis] && (!upright || style.Vertical) {
				c.rect.Min[axis], c.rect.Max[axis] = -math.MaxFloat32, math.MaxFloat32
			}
		}
		// A box as tall as the window is the frame of a page that scripts scroll.
		c.scrolls[y] = c.scrolls[y] || s.HasScripts && rect.Size(y) >= viewport.Size(y) && rect.Size(x) >= viewport.Size(x)/2
		inner.clip = s.push(c, inner.clip)
	}
	if b.HoldsAbsolute() {
		inner.absoluteClip = inner.clip
	}
	if b.HoldsFixed() {
		inner.fixedClip = inner.clip
	}
}

// reach returns where c's content must lie for a person to get to see it.
func (c *clip) reach() layout.Rect {
	r := c.rect
	for axis, scrolls := range c.scrolls {
		switch {
		case !scrolls || r.Size(axis) < visibility.MinStrip:
		case c.backwards[axis]:
			r.Min[axis] = -math.MaxFloat32
		default:
			r.Max[axis] = math.MaxFloat32
		}
	}
	return r
}

// throughClips follows a run out through its clips. It returns why it cannot be
// seen, and the part of the page in which it can.
func (s *scene) throughClips(r *run) (v unseenRun, shown layout.Rect) {
	v.box, shown = r.box, r.rect
	least := leastShown(r)
	for c := r.clip; c != nil && s.Budget.Spend(css.StepsPerTest); c = c.outer {
		part := shown.Intersect(c.reach())
		if part.Size(x) < least[x] || part.Size(y) < least[y] || c.shape != nil && !s.touches(c, part) {
			// Opening this box would make room for it in those outside.
			return unseenRun{box: r.box, findings: []finding{s.blameClip(r, c, shown)}}, shown
		}
		// Past a box that scrolls, the run is no longer where its text says.
		if part != shown && c.at != nil && c.scroller == r.clip.scroller && s.Budget.Spend(len(r.box.Node.Source.Data)) {
			if from := hiddenTail(r, part); from > 0 {
				v = unseenRun{r.box, []finding{c.finding}, from}
			}
		}
		for axis, scrolls := range c.scrolls {
			if scrolls && c.outer != nil {
				part.Min[axis], part.Max[axis] = c.rect.Min[axis], c.rect.Max[axis]
			}
		}
		shown = part
	}
	return v, shown
}

// touches reports whether the shape of a clip holds any of a grid of points over a rectangle.
func (s *scene) touches(c *clip, r layout.Rect) bool {
	const across, down = 12, 5
	r = r.Moved(layout.Vector{}.Minus(c.frame.Min))
	for i := 0; i < across*down && s.Budget.Spend(css.StepsPerItem*c.shape.Size()); i++ {
		px, py := r.Min[x]+r.Size(x)*(float64(i%across)+0.5)/across, r.Min[y]+r.Size(y)*(float64(i/across)+0.5)/down
		if c.shape.Holds(px, py, c.frame.Size(x), c.frame.Size(y)) {
			return true
		}
	}
	return false
}

// leastShown returns how much of a run must show for it to count as seen.
func leastShown(r *run) layout.Vector {
	width, height := r.rect.Size(x), r.rect.Size(y)
	return layout.Vector{min(width/4, r.box.Style.FontPx()), min(height/2, visibility.MinStrip)}
}

func (s *scene) blameClip(r *run, c *clip, rect layout.Rect) finding {
	const far = 2 * cssvalue.ViewportWidth
	isFar := rect.Max[x] < c.rect.Min[x]-far || rect.Min[x] > c.rect.Max[x]+far || rect.Max[y] < c.rect.Min[y]-far
	if c.at != nil && !isFar {
		return c.finding
	}
	if r.unreachable != nil {
		return finding{reason: page.OffScreen, at: r.unreachable, properties: displacingProperties(r.unreachable)}
	}
	if indent := r.box.Style.TextIndent; indent.Px != 0 || indent.Share != 0 {
		return s.inherited(r, page.OffScreen, "text-indent", func(i *property.Inherited) bool { return i.TextIndent == indent })
	}
	at := r.box.Parent
	for at.Parent != nil && (c.fixed && at.Position() != property.Fixed || !c.fixed && at.IsInline()) && s.Budget.Spend(css.StepsPerNode) {
		at = at.Parent
	}
	return finding{reason: page.OffScreen, at: at, properties: "inset margin"}
}

// displacingProperties returns the property that moves a box the farthest.
func displacingProperties(b *layout.Box) string {
	name, farthest := "transform translate", 0.0
	if b.IsTransformed() {
		farthest = 100
	}
	for side, sideName := range [...]string{"top", "right", "bottom", "left"} {
		if d := math.Abs(b.Style.Inset[side].Of(viewport.Max[x])); d > farthest && b.Position() != property.Static {
			name, farthest = sideName, d
		}
		if d := math.Abs(b.Style.Margin[side].Of(viewport.Max[x])); d > farthest {
			name, farthest = "margin-"+sideName, d
		}
	}
	return name
}
