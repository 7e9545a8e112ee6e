package snapshot

import (
	"slices"
	"strings"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
)

// sliver is the thickness, in pixels, up to which a strip of text cannot be read.
const sliver = visibility.MinStrip - 1

// port is a box that content shows through: the viewport, or an element that
// scrolls or hides its overflow.
type port struct {
	at    *node
	x, y  overflow
	outer *port
	// backwards is true where scrolling may start at the right or the bottom.
	backwards bool
	// fixed is true for the viewport as boxes with position: fixed meet it.
	fixed bool
	// blame is the element whose overflow property made the viewport what it is.
	blame *node
}

type overflow uint8

const (
	spills overflow = iota
	scrolls
	hides
)

// ports are the innermost ports for content of each kind of position, since
// boxes escape the ports between them and their containing blocks.
type ports struct{ flow, absolute, fixed *port }

func overflowOf(value string) overflow {
	switch value {
	case "auto", "scroll":
		return scrolls
	case "hidden", "clip":
		return hides
	}
	return spills
}

// enterViewport makes a document's port, which takes its overflow from <html>
// or else from <body>.
func (n *node) enterViewport() {
	viewport := &port{at: n, x: scrolls, y: scrolls, outer: n.flow}
	root := n.child("html")
	for _, e := range []*node{root, root.child("body")} {
		if e == nil {
			continue
		}
		s := e.style
		viewport.backwards = viewport.backwards || s.get(direction) == "rtl" || s.get(writingMode) != "horizontal-tb"
		if x, y := overflowOf(s.get(overflowX)), overflowOf(s.get(overflowY)); viewport.blame == nil && x+y != spills {
			viewport.x, viewport.y, viewport.blame = max(x, scrolls), max(y, scrolls), e
		}
	}
	if n.framed() {
		if scrolling, _ := n.parent.view.Attr("scrolling"); slices.Contains([]string{"no", "off", "noscroll"}, strings.ToLower(scrolling)) {
			viewport.x, viewport.y = hides, hides
		}
	}
	n.ports = ports{flow: viewport, absolute: viewport, fixed: &port{at: n, x: hides, y: hides, outer: viewport.outer, fixed: true}}
}

// canClip is false for the boxes that overflow and containment do not apply to.
func (n *node) canClip() bool {
	d := n.style.get(display)
	if n.is("svg") {
		return !n.parent.isSVG()
	}
	return d != "inline" && d != "contents" && !strings.HasPrefix(d, "ruby") && !n.isSVG() &&
		(!strings.HasPrefix(d, "table-") || d == "table-cell" || d == "table-caption")
}

func (n *node) enterPorts() {
	s := n.style
	if s.get(overlay) == "auto" {
		n.ports = n.document().ports
	}
	switch s.get(position) {
	case "absolute":
		n.flow = n.absolute
	case "fixed":
		n.flow = n.fixed
		if n.flow.fixed && s.has(positionAnchor) { // it scrolls with its anchor
			n.flow = n.document().flow
		}
	}
	n.around = n.flow

	own := port{at: n, x: overflowOf(s.get(overflowX)), y: overflowOf(s.get(overflowY)), outer: n.flow, backwards: true}
	if s.mentions(contain, "paint", "strict", "content") && own.x+own.y == spills {
		own.x, own.y = hides, hides
	}
	isViewports := n.flow.blame == n
	if own.x+own.y != spills && n.boxed && n.canClip() && !isViewports {
		n.flow = &own
	}

	if n.holdsFixedBoxes() {
		n.absolute, n.fixed = n.flow, n.flow
	} else if s.get(position) != "static" {
		n.absolute = n.flow
	}
}

// holdsFixedBoxes reports whether n is the containing block of descendants with
// position: fixed. See https://drafts.csswg.org/css-position/#def-cb.
func (n *node) holdsFixedBoxes() bool {
	s := n.style
	if s.has(filter, backdropFilter) || s.mentions(willChange, "filter") || n.is("foreignObject") {
		return true
	}
	return s.get(display) != "inline" && (s.has(transform, translate, rotate, scale, perspective, offsetPath) ||
		s.get(transformStyle) == "preserve-3d" || s.mentions(contain, "layout", "paint", "strict", "content") ||
		s.mentions(willChange, "transform", "translate", "rotate", "scale", "perspective", "offset", "contain"))
}

func (n *node) document() *node {
	for !n.isDocument() {
		n = n.parent
	}
	return n
}

// pass follows a box out through a port and those around it. It returns what
// hides the box for certain, or else what may hide some of it.
func (p *port) pass(box Rect) (hidden, doubt suspicion) {
	for ; p != nil; p = p.outer {
		why := p.suspicion()
		frame := p.at.box.grow(p.at.style.reach(overflowClipMargin))
		if p.at.isDocument() && p.at.framed() {
			return suspicion{}, why
		}
		x, cutX := p.through(p.x, span{box.X, box.W}, span{frame.X, frame.W})
		y, cutY := p.through(p.y, span{box.Y, box.H}, span{frame.Y, frame.H})
		if cutX && x.size <= sliver || cutY && y.size <= sliver {
			return why, doubt
		}
		if (cutX || cutY) && doubt.at == nil {
			doubt = why
		}
		box = Rect{x.start, y.start, x.size, y.size}
	}
	return suspicion{}, doubt
}

func (p *port) suspicion() suspicion {
	switch {
	case !p.at.isDocument():
		return suspicion{page.Overflowing, p.at}
	case p.blame != nil && p.y == hides:
		return suspicion{page.Overflowing, p.blame}
	}
	return suspicion{page.OffScreen, p.at}
}

// span is a box's extent along one axis.
type span struct{ start, size float64 }

// through returns where s can show within frame, and whether any may be cut off.
func (p *port) through(how overflow, s, frame span) (shown span, cut bool) {
	const slack = 1 // for rounding
	end, frameEnd := s.start+s.size, frame.start+frame.size
	switch {
	case how == spills || s.start >= frame.start-slack && end <= frameEnd+slack:
		return s, false
	case how == hides:
		start := max(s.start, frame.start)
		return span{start, min(end, frameEnd) - start}, true
	case p.at.isDocument() && !p.backwards && s.start < 0:
		return span{0, end}, true
	}
	// Scrolling brings it anywhere in the frame, unless it lies before the start.
	return frame, s.start < frame.start-slack || frame.size < 4*sliver
}

// Scroller is a port that a person can scroll along the given axes.
type Scroller struct {
	Ref
	X bool `json:"x"`
	Y bool `json:"y"`
	// Page is true for the page itself.
	Page bool `json:"-"`
}
