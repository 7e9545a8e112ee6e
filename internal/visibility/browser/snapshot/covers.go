package snapshot

import "example.com/plainview/internal/model/page"

const (
	rowHeight = 128 // of the rows by which painted boxes are found, in pixels
	maxRows   = 32  // a box that spans more is compared with every line
	// maxNeighbours bounds the comparisons for one line. With more it is doubtful.
	maxNeighbours = 1000
)

// mark is something painted.
type mark struct {
	box Rect
	by  *node
}

// marks finds what is painted near a line.
type marks struct {
	rows map[int][]mark
	tall []mark
}

func (m *marks) add(box Rect, by *node) {
	if box.H > rowHeight*maxRows {
		m.tall = append(m.tall, mark{box, by})
		return
	}
	for row := int(box.Y / rowHeight); row <= int(box.bottom()/rowHeight); row++ {
		m.rows[row] = append(m.rows[row], mark{box, by})
	}
}

// suspectCovers casts doubt on the lines that share their place with anything
// but their ancestors' plain backgrounds.
func (t *Tree) suspectCovers() {
	m := marks{rows: map[int][]mark{}}
	for _, n := range t.nodes {
		if box, ok := n.painted(); ok && !n.framed() && t.inherited(n) == nil {
			m.add(box, n)
		}
	}
	for _, n := range t.nodes {
		for _, l := range n.lines {
			if l.hidden != nil || n.framed() {
				continue
			}
			if found := m.over(n, l); found.reason == page.Covered && !l.faint && l.doubt.reason != page.Clipped {
				l.doubt = found
			} else {
				l.suspect(found)
			}
			if !(n.contrast() >= clearContrast) { // which is also so when it is unknown
				l.suspect(n.contrastDoubt())
			}
		}
	}
}

// over returns the doubt that other marks cast on a line of n.
func (m *marks) over(n *node, l *line) suspicion {
	var found suspicion
	for _, list := range [][]mark{m.rows[int((l.box.Y+l.box.H/2)/rowHeight)], m.tall} {
		if len(list) > maxNeighbours {
			return suspicion{page.Covered, n.styled}
		}
		for _, other := range list {
			shared := other.box.Intersect(l.box)
			if shared.W <= sliver || shared.H <= l.box.H/3 {
				continue
			}
			switch isAncestor := other.by.contains(n); {
			case other.by.paint > n.paint && !other.by.is("html", "body") || !isAncestor && other.by.paint == n.paint && other.by.first > n.first:
				return suspicion{page.Covered, other.by}
			case !isAncestor || other.by.box.Intersect(l.box).H < l.box.H/2:
				found = suspicion{page.LowContrast, n.colourAt}
			}
		}
	}
	return found
}

// painted returns the area that an element may paint, its content aside.
func (n *node) painted() (Rect, bool) {
	s := n.style
	if !n.boxed || s == nil {
		return Rect{}, false
	}
	reach := s.reach(boxShadow)
	if s.get(outlineStyle) != "none" {
		reach += s.reach(outlineWidth)
	}
	if s.has(borderImage) || s.mentions(filter, "drop-shadow") {
		reach += Height // these can paint anywhere
	}
	// Thin borders, outlines and shadows cannot cover a line.
	thick := reach+s.reach(borderWidth) > minLine
	isReplaced := n.is("img", "svg", "video", "canvas", "iframe", "object", "embed", "input", "textarea", "select")
	if !thick && !isReplaced && s.colour(backgroundColor)[3] == 0 && !s.has(backgroundImage, backdropFilter) {
		return Rect{}, false
	}
	box := n.box.grow(reach)
	// What stays in place over most of the screen meets every line in its column.
	if box.H > Height/2 && (n.pinned() || s.get(position) == "sticky") {
		const endless = 1 << 30
		box.Y, box.H = -endless, 2*endless
	}
	return box, true
}

// pinned reports whether n keeps its place on the screen when the page scrolls.
func (n *node) pinned() bool { return n.around != nil && n.around.fixed }
