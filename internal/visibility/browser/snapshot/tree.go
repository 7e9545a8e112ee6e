// Package snapshot turns Chromium's snapshot of a page into a [view.Document].
//
// It rules out what styles and boxes plainly hide, and hands back every other
// word for its pixels to be checked. It does no I/O.
package snapshot

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/view"
)

// Frame is a document within the page. The zero value is the page itself.
type Frame struct {
	ID    string
	Owner int // the element that shows it
}

// Ref names a node to a script in its frame.
type Ref struct {
	ID    int   `json:"id"`
	Frame Frame `json:"-"`
}

// Node returns r, for the types that embed it.
func (r Ref) Node() Ref { return r }

// Tree is a rendered page.
type Tree struct {
	nodes  []*node // in document order, starting with the document itself
	causes map[causeKey]*view.Cause
}

// node is a document, an element, a pseudo-element or a text node.
type node struct {
	id       int
	view     *view.Node
	parent   *node
	children []*node
	// first and last bound the indexes of the node and its descendants.
	first, last int

	pseudo          string
	closed          bool // in a closed shadow root
	isClosedDetails bool // a closed <details>
	// inner is true in a shadow tree of the browser's own, where no box is known.
	inner bool
	frame Frame // boxes are measured from its origin

	style style
	boxed bool
	box   Rect
	paint int
	lines []*line

	context
	around *port // the innermost port around the node's own box
	words  []*Word
}

// line is the part of a text node on one line.
type line struct {
	box        Rect
	start, end int // in UTF-16 code units
	// hidden is certain. A doubt is the cause to give if pixels show nothing.
	hidden *view.Cause
	doubt  suspicion
	faint  bool
}

func (n *node) isText() bool     { return n.view.Source.Type == html.TextNode }
func (n *node) isDocument() bool { return n.view.Source.Type == html.DocumentNode }

func (n *node) is(tags ...string) bool {
	return n != nil && n.view.Source.Type == html.ElementNode && slices.Contains(tags, n.view.Source.Data)
}

func (n *node) isSVG() bool { return n.view.Source.Namespace == "svg" }

// isMachinery is true for the elements whose text is not meant to be read.
func (n *node) isMachinery() bool { return n.is("head", "script", "style", "template") }

func (n *node) framed() bool { return n.frame != Frame{} }
func (n *node) ref() Ref     { return Ref{n.id, n.frame} }

// hasText reports whether n holds any text that is meant to be read.
func (n *node) hasText() bool {
	if n.isText() {
		return strings.TrimFunc(n.view.Source.Data, isBlank) != ""
	}
	return !n.isMachinery() && slices.ContainsFunc(n.children, (*node).hasText)
}

func (n *node) child(tags ...string) *node {
	if n != nil {
		for _, child := range n.children {
			if child.is(tags...) {
				return child
			}
		}
	}
	return nil
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

func (n *node) contains(m *node) bool { return n.first <= m.first && m.first <= n.last }

// TooManyNodes is the error for a page past [limit.BrowserNodes].
func TooManyNodes() error { return limit.Exceeded("nodes in a rendered page", limit.BrowserNodes) }

// add numbers a subtree.
func (t *Tree) add(n *node, depth int) error {
	if depth > limit.BrowserDepth {
		return limit.Exceeded("nested elements in a rendered page", limit.BrowserDepth)
	}
	n.first = len(t.nodes)
	t.nodes = append(t.nodes, n)
	// A snapshot lists ::after before the children.
	place := map[string]int{"after": 1}
	slices.SortStableFunc(n.children, func(a, b *node) int { return place[a.pseudo] - place[b.pseudo] })
	for _, child := range n.children {
		child.parent = n
		if err := t.add(child, depth+1); err != nil {
			return err
		}
	}
	n.last = len(t.nodes) - 1
	return nil
}

// Scrolled returns the part of the page that is in the viewport.
func (t *Tree) Scrolled() Rect { return t.nodes[0].box }

// ClosedRootNodes returns the elements that lie in closed shadow roots, and one node of
// each frame that has text.
func (t *Tree) ClosedRootNodes() []Ref {
	var refs []Ref
	for _, n := range t.nodes {
		if n.closed && !n.isText() && n.pseudo == "" || n.isDocument() && n.framed() && n.hasText() {
			refs = append(refs, n.ref())
		}
	}
	return refs
}

// Unstyled returns the elements that have no box, whose styles [Tree.SetStyles] needs.
func (t *Tree) Unstyled() []Ref {
	var refs []Ref
	for i := 0; i < len(t.nodes); i++ {
		switch n := t.nodes[i]; {
		case n.isDocument() && n.framed() && !n.hasText():
			i = n.last
		case n.boxed || n.isText() || n.isDocument() || n.pseudo != "":
		case n.isMachinery(), n.isSVG() && len(n.children) == 0:
			i = n.last
		default:
			refs = append(refs, n.ref())
		}
	}
	return refs
}

// SetStyles takes the values of [Properties] for [Tree.Unstyled], by id.
func (t *Tree) SetStyles(styles map[int][]string) {
	for _, n := range t.nodes {
		if s := styles[n.id]; len(s) == int(propertyCount) && s[display] != "" {
			n.style = s
		}
	}
}
