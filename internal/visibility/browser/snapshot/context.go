package snapshot

import (
	"slices"
	"strings"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility"
)

// farAway is the offset, in pixels, that takes a box without layout off the screen.
const farAway = -999

// context is what an element hands down to its content.
type context struct {
	// subtreeCauses are the causes that no descendant can undo.
	subtreeCauses *view.Cause
	// doubt is the innermost effect whose result only pixels can tell.
	doubt suspicion
	// styled is the nearest element with known styles.
	styled *node
	// The elements that set the inherited values.
	invisibleAt, sizeAt, colourAt *node
	// stencil is the element whose background shows through the glyphs.
	stencil *node

	alpha      float64
	background colour
	// hasThickDecoration is true under a decoration line that is as thick as letters.
	hasThickDecoration bool
	// scaled is true where text may be drawn at another size than that of its font.
	scaled bool
	// isTurned is true under a transform that does more than scale and move.
	isTurned bool
	// isScrollDriven is true where scrolling changes styles, so that little is certain.
	isScrollDriven bool
	ports
}

// suspicion is a possible cause. The zero value is none.
type suspicion struct {
	reason page.Reason
	at     *node
}

type causeKey struct {
	suspicion
	outer *view.Cause
}

// cause returns the one Cause for a reason at an element, within outer.
func (t *Tree) cause(reason page.Reason, at *node, outer *view.Cause) *view.Cause {
	key := causeKey{suspicion{reason, at}, outer}
	if t.causes[key] == nil {
		t.causes[key] = &view.Cause{Cause: page.Cause{Reason: reason}, At: at.view, Outer: outer}
	}
	return t.causes[key]
}

// enter works out the context of an element or a document from its parent's.
func (t *Tree) enter(n *node) {
	if n.parent == nil {
		n.context = context{styled: n, sizeAt: n, colourAt: n, alpha: 1, background: colour{1, 1, 1, 1}}
	} else {
		n.context = n.parent.context
		n.subtreeCauses = t.causesFromParent(n)
	}
	if n.isDocument() {
		n.enterViewport()
		if n.framed() {
			n.doubt = suspicion{page.Overflowing, n.parent}
			n.subtreeCauses = n.parent.view.Hidden
		}
		return
	}
	_, open := n.view.Attr("open")
	n.isClosedDetails = n.is("details") && !open && !n.opensAnyway()
	if list := n.dropDown(); list != nil { // which paints the option in its own styles
		n.context, n.style = list.context, slices.Clone(list.style)
		n.style[display] = "contents"
	}
	s := n.style
	if s == nil {
		if n.subtreeCauses == nil && n.pseudo == "" {
			n.subtreeCauses = t.cause(unrenderedReason(n), n, nil)
		}
		return
	}
	if s.get(overlay) == "auto" && n.boxed { // the top layer escapes its ancestors' effects
		n.subtreeCauses, n.alpha = nil, 1
	}
	if n.isSVG() && n.is("mask", "clipPath", "pattern", "marker") { // its text can show in what refers to it
		n.doubt = suspicion{page.NotRendered, n}
		if n.parent.is("defs") {
			n.subtreeCauses = n.parent.parent.subtreeCauses
		}
	}
	n.isScrollDriven = n.isScrollDriven || s.followsScrolling()
	n.inherit()
	if s.get(display) == "contents" {
		return
	}
	n.enterPorts()
	n.enterEffects()
	for _, reason := range n.subtreeReasons() {
		n.subtreeCauses = t.cause(reason, n, n.subtreeCauses)
	}
}

func unrenderedReason(n *node) page.Reason {
	if n.isMachinery() {
		return page.NotDisplayed
	}
	return page.NotRendered
}

// causesFromParent returns the causes that n's parent puts on it.
func (t *Tree) causesFromParent(n *node) *view.Cause {
	parent := n.parent
	switch {
	case parent.isClosedDetails && !n.is("summary") && n.pseudo == "":
		return t.cause(page.ClosedDetails, parent, parent.subtreeCauses)
	case parent.style.get(contentVisibility) == "hidden" && parent.canClip():
		return t.cause(page.ContentSkipped, parent, parent.subtreeCauses)
	}
	return parent.subtreeCauses
}

// opensAnyway reports whether styles make room for the content of a closed <details>.
func (n *node) opensAnyway() bool {
	for _, child := range n.children {
		if child.boxed && child.box.H > 0 && !child.is("summary") && child.pseudo == "" && n.box.Intersect(child.box).H > child.box.H/2 {
			return true
		}
	}
	return false
}

// inherit notes where inherited values change.
func (n *node) inherit() {
	s, outer := n.style, n.styled.style
	n.styled = n
	if s.get(visibilityProperty) == "visible" || n.isScrollDriven && n.boxed {
		n.invisibleAt = nil
	} else if n.invisibleAt == nil {
		n.invisibleAt = n
	}
	if s.get(fontSize) != outer.get(fontSize) || s.has(transform, scale) || s.number(zoom, 1) != 1 {
		n.sizeAt = n
	}
	n.scaled = n.scaled || s.has(transform, scale, translate) || s.number(zoom, 1) != 1 || n.isSVG()
	n.isTurned = n.isTurned || s.has(rotate, offsetPath) || s.has(transform) && !isUpright(s.get(transform))
	if s.get(fillColor) != outer.get(fillColor) {
		n.colourAt = n
	}
}

// isUpright reports whether a computed transform is a matrix(a, 0, 0, d, e, f).
func isUpright(transform string) bool {
	terms := strings.Split(transform, ", ")
	return len(terms) == 6 && terms[1] == "0" && terms[2] == "0"
}

// enterEffects follows the background, and whatever alters how content is painted.
func (n *node) enterEffects() {
	s := n.style
	switch fill := s.colour(backgroundColor); {
	case s.get(backgroundClip) == "text":
		n.stencil = n
	case s.mentions(backgroundClip, "text"):
		n.stencil, n.background = n, unknownColour()
	case s.has(backgroundImage, backdropFilter) || s.mentions(boxShadow, "inset"):
		n.background = unknownColour()
	case fill[3] != 0:
		n.background, n.colourAt = fill.over(n.background), n
	}
	if s.has(decorationLine) {
		thickness := s.number(decorationThickness, s.number(fontSize, 0)/10)
		n.hasThickDecoration = n.hasThickDecoration || thickness > sliver || s.mentions(decorationThickness, "%")
	}
	switch {
	case s.has(lineClamp, columnCount, columnWidth) || s.get(visibilityProperty) == "collapse":
		n.doubt = suspicion{page.Overflowing, n}
	case s.has(clipPath, maskImage, clip):
		n.doubt = suspicion{page.Clipped, n}
	case s.has(filter, mixBlendMode) || s.followsScrolling():
		n.doubt = suspicion{page.Transparent, n}
	case n.doubt.at == nil && (s.has(rotate, scale) || s.has(transform) && !strings.HasPrefix(s.get(transform), "matrix(1, 0, 0, 1,")):
		n.doubt = suspicion{page.TooSmall, n}
	case n.doubt.at == nil && (n.hasThickDecoration || n.isSVG() || n.is("details")): // with parts that a snapshot leaves out
		n.doubt = suspicion{page.LowContrast, n}
	}
}

// subtreeReasons lists the ways in which n hides all its content.
func (n *node) subtreeReasons() []page.Reason {
	s := n.style
	var reasons []page.Reason
	if s.get(display) == "none" {
		reasons = append(reasons, page.NotDisplayed)
	}
	if n.isSVG() && (n.is("defs") || n.is("symbol") && !n.parent.is("use")) {
		reasons = append(reasons, page.NotRendered)
	}
	if n.isScrollDriven {
		return reasons
	}
	n.alpha *= s.number(opacity, 1)
	if n.alpha < visibility.MinOpacity || s.mentions(filter, "opacity(0)") {
		reasons = append(reasons, page.Transparent)
		n.alpha = 1 // what is transparent for a second reason gets a second cause
	}
	if s.clipsAll() {
		reasons = append(reasons, page.Clipped)
	}
	if !n.boxed && n.subtreeCauses != nil {
		reasons = append(reasons, s.reasonsWithoutLayout()...)
	}
	return reasons
}

func (s style) followsScrolling() bool {
	return s.has(animationTimeline) || s.mentions(containerType, "scroll-state")
}

// clipsAll knows the usual ways to clip everything. Pixels find the others.
func (s style) clipsAll() bool {
	if edges := s.lengths(clip); len(edges) == 4 && (s.get(position) == "absolute" || s.get(position) == "fixed") &&
		min(edges[1]-edges[3], edges[2]-edges[0]) <= sliver {
		return true
	}
	path := s.get(clipPath)
	return path == "inset(50%)" || path == "inset(100%)" || strings.HasPrefix(path, "circle(0px") || strings.HasPrefix(path, "circle(0%")
}

// reasonsWithoutLayout guesses what geometry would say once a closed panel is
// opened. It errs on the side of withholding.
func (s style) reasonsWithoutLayout() []page.Reason {
	var reasons []page.Reason
	moved := s.get(position) != "static" && min(s.number(left, 0), s.number(top, 0)) <= farAway
	if moved || s.number(textIndent, 0) <= farAway {
		reasons = append(reasons, page.OffScreen)
	}
	if s.get(overflowY) != "visible" && min(s.number(width, Width), s.number(height, Height)) <= sliver {
		reasons = append(reasons, page.Overflowing)
	}
	if s.has(clipPath, maskImage) {
		reasons = append(reasons, page.Clipped)
	}
	if s.get(scale) == "0" || strings.HasPrefix(s.get(transform), "matrix(0, 0,") {
		reasons = append(reasons, page.TooSmall)
	}
	return reasons
}
