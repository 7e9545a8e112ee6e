// Package scene turns Chromium's snapshot of a page into a [view.Document].
//
// It rules out what styles and boxes plainly hide, and hands back every other
// word for its pixels to be checked. It does no I/O.
package scene

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/limit"
	"example.com/plainview/internal/view"
)

// Snapshot is the answer to DOMSnapshot.captureSnapshot: columns of indexes,
// with nodes in the order of the flat tree.
type Snapshot struct {
	Documents []document
	Strings   []string
}

type document struct {
	DocumentURL                  int
	ScrollOffsetX, ScrollOffsetY float64
	Nodes                        struct {
		ParentIndex, NodeType, NodeName, NodeValue, BackendNodeID []int
		Attributes                                                [][]int
		ShadowRootType, PseudoType, ContentDocumentIndex          struct{ Index, Value []int }
		InputValue, TextValue                                     struct{ Index, Value []int }
		OptionSelected                                            struct{ Index []int }
	}
	Layout struct {
		NodeIndex, Text, PaintOrders []int
		Styles                       [][]int
		Bounds                       [][4]float64
	}
	TextBoxes struct {
		LayoutIndex, Start, Length []int
		Bounds                     [][4]float64
	}
}

// The DOM's node types.
const (
	elementNode  = 1
	textNode     = 3
	cdataNode    = 4
	documentNode = 9
)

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

	pseudo string
	closed bool // in a closed shadow root
	shut   bool // a closed <details>
	framed bool // in a frame, where boxes have another origin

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
	box Rect
	end int // in UTF-16 code units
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

func (n *node) contains(m *node) bool { return n.first <= m.first && m.first <= n.last }

// TooManyNodes is the error for a page past [limit.BrowserNodes].
func TooManyNodes() error { return limit.Exceeded("nodes in a rendered page", limit.BrowserNodes) }

// Build reads a snapshot. It returns a *limit.Error for one that is too large.
func Build(snap *Snapshot) (*Tree, error) {
	total := 0
	for _, doc := range snap.Documents {
		total += len(doc.Nodes.NodeType)
	}
	if total > limit.BrowserNodes {
		return nil, TooManyNodes()
	}
	if total == 0 {
		return nil, errors.New("the browser shows no document")
	}
	t := &Tree{causes: map[causeKey]*view.Cause{}}
	return t, t.add(snap.build(0), 0)
}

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

func (s *Snapshot) text(index int) string {
	if index < 0 {
		return ""
	}
	return s.Strings[index]
}

// build returns one document, with the frames of its own site inside it.
func (s *Snapshot) build(index int) *node {
	doc := &s.Documents[index]
	nodes := make([]*node, len(doc.Nodes.NodeType))
	for i := range nodes {
		nodes[i] = &node{id: doc.Nodes.BackendNodeID[i], framed: index > 0}
		var parent *node
		if p := doc.Nodes.ParentIndex[i]; p >= 0 {
			parent = nodes[p]
		}
		source := s.source(doc, i, parent)
		nodes[i].view = &view.Node{Source: source}
		if parent != nil && source.Type != html.CommentNode {
			parent.children = append(parent.children, nodes[i])
		}
	}
	for i, at := range doc.Nodes.PseudoType.Index {
		nodes[at].pseudo = s.text(doc.Nodes.PseudoType.Value[i])
	}
	for i, at := range doc.Nodes.ShadowRootType.Index {
		nodes[at].closed = s.text(doc.Nodes.ShadowRootType.Value[i]) == "closed"
	}
	s.addValues(doc, nodes)
	s.addBoxes(doc, nodes)
	resolveUses(nodes)
	for i, at := range doc.Nodes.ContentDocumentIndex.Index {
		inner := doc.Nodes.ContentDocumentIndex.Value[i]
		if inner > index && sameOrigin(s.text(s.Documents[0].DocumentURL), s.text(s.Documents[inner].DocumentURL)) {
			nodes[at].children = append(nodes[at].children, s.build(inner))
		}
	}
	nodes[0].box = Rect{doc.ScrollOffsetX, doc.ScrollOffsetY, Width, Height}
	return nodes[0]
}

func sameOrigin(top, frame string) bool {
	a, errA := url.Parse(top)
	b, errB := url.Parse(frame)
	return errA == nil && errB == nil && (b.Scheme == "about" || a.Scheme == b.Scheme && a.Host == b.Host)
}

// source describes a node as the HTML parser would. What has no place in a view
// is a comment.
func (s *Snapshot) source(doc *document, i int, parent *node) *html.Node {
	switch doc.Nodes.NodeType[i] {
	case documentNode:
		return &html.Node{Type: html.DocumentNode}
	case textNode, cdataNode:
		return &html.Node{Type: html.TextNode, Data: s.text(doc.Nodes.NodeValue[i])}
	case elementNode:
	default:
		return &html.Node{Type: html.CommentNode}
	}
	name := s.text(doc.Nodes.NodeName[i])
	n := &html.Node{Type: html.ElementNode, Data: name}
	// A snapshot names no namespaces, but only HTML's tags are in upper case.
	switch {
	case name == strings.ToUpper(name):
		n.Data = strings.ToLower(name)
	case name == "svg" || name == "math":
		n.Namespace = name
	case parent != nil && !parent.is("foreignObject"):
		n.Namespace = parent.view.Source.Namespace
	}
	n.DataAtom = atom.Lookup([]byte(n.Data))
	for pair := range slices.Chunk(doc.Nodes.Attributes[i], 2) {
		n.Attr = append(n.Attr, html.Attribute{Key: s.text(pair[0]), Val: s.text(pair[len(pair)-1])})
	}
	return n
}

// addBoxes gives nodes their styles, boxes and lines.
func (s *Snapshot) addBoxes(doc *document, nodes []*node) {
	owners := make([]*node, len(doc.Layout.NodeIndex))
	for i, at := range doc.Layout.NodeIndex {
		n := nodes[at]
		// Generated text has boxes but no node.
		if text := s.text(doc.Layout.Text[i]); n.generates(text) {
			n = n.addText(text)
		}
		owners[i] = n
		if n.boxed {
			continue
		}
		n.boxed, n.box, n.paint = true, rect(doc.Layout.Bounds[i]), doc.Layout.PaintOrders[i]
		if !n.isText() && len(doc.Layout.Styles[i]) == int(propertyCount) {
			n.style = make(style, propertyCount)
			for p, value := range doc.Layout.Styles[i] {
				n.style[p] = s.text(value)
			}
		}
	}
	boxes := &doc.TextBoxes
	for i, at := range boxes.LayoutIndex {
		if n := owners[at]; n.isText() {
			n.lines = append(n.lines, &line{box: rect(boxes.Bounds[i]), end: boxes.Start[i] + boxes.Length[i]})
		}
	}
	for _, n := range nodes {
		slices.SortStableFunc(n.lines, func(a, b *line) int { return cmp.Compare(a.end, b.end) })
	}
}

func rect(b [4]float64) Rect { return Rect{b[0], b[1], b[2], b[3]} }

// Scrolled returns the part of the page that is in the viewport.
func (t *Tree) Scrolled() Rect { return t.nodes[0].box }

// InClosedRoots returns the ids of elements that lie in closed shadow roots.
func (t *Tree) InClosedRoots() []int {
	var ids []int
	for _, n := range t.nodes {
		if n.closed && !n.isText() && n.pseudo == "" {
			ids = append(ids, n.id)
		}
	}
	return ids
}

// unstyled returns the elements that have no box, and so no styles yet.
func (t *Tree) unstyled() []*node {
	var found []*node
	for i := 0; i < len(t.nodes); i++ {
		switch n := t.nodes[i]; {
		case n.boxed || n.isText() || n.isDocument() || n.pseudo != "":
		case n.is("head", "script", "style", "template"), n.view.Source.Namespace == "svg" && len(n.children) == 0:
			i = n.last
		default:
			found = append(found, n)
		}
	}
	return found
}

// Unstyled returns the ids of the elements whose styles [Tree.SetStyles] needs.
func (t *Tree) Unstyled() []int {
	ids := []int{}
	for _, n := range t.unstyled() {
		ids = append(ids, n.id)
	}
	return ids
}

// SetStyles takes the values of [Properties] for each of [Tree.Unstyled].
func (t *Tree) SetStyles(styles [][]string) {
	for i, n := range t.unstyled() {
		if i < len(styles) && len(styles[i]) == int(propertyCount) && styles[i][display] != "" {
			n.style = styles[i]
		}
	}
}
