package snapshot

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/view"
)

// Snapshot is the answer to DOMSnapshot.captureSnapshot: columns of indexes,
// with nodes in the order of the flat tree.
type Snapshot struct {
	Documents []document
	Strings   []string
}

type document struct {
	DocumentURL, FrameID         int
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
	return t, t.add(snap.build(0, Frame{}), 0)
}

func (s *Snapshot) text(index int) string {
	if index < 0 {
		return ""
	}
	return s.Strings[index]
}

// build returns one document, with the frames of its own site inside it.
func (s *Snapshot) build(index int, frame Frame) *node {
	doc := &s.Documents[index]
	nodes := make([]*node, len(doc.Nodes.NodeType))
	for i := range nodes {
		nodes[i] = &node{id: doc.Nodes.BackendNodeID[i], frame: frame}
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
	for i, at := range doc.Nodes.ContentDocumentIndex.Index {
		inner := doc.Nodes.ContentDocumentIndex.Value[i]
		if inner > index && isOwn(s.text(s.Documents[0].DocumentURL), s.text(s.Documents[inner].DocumentURL)) {
			nodes[at].children = append(nodes[at].children, s.build(inner, Frame{s.text(s.Documents[inner].FrameID), nodes[at].id}))
		}
	}
	nodes[0].box = Rect{doc.ScrollOffsetX, doc.ScrollOffsetY, Width, Height}
	return nodes[0]
}

// isOwn reports whether the page, and not another site, supplied a frame's document.
func isOwn(top, frame string) bool {
	scheme, _, _ := strings.Cut(frame, ":")
	if scheme == "about" || scheme == "data" || scheme == "blob" {
		return true
	}
	a, errA := url.Parse(top)
	b, errB := url.Parse(frame)
	return errA == nil && errB == nil && a.Scheme == b.Scheme && a.Host == b.Host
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
			if n.isOneRow() {
				n.style[overflowX], n.style[overflowY] = "hidden", "hidden"
			}
		}
	}
	boxes := &doc.TextBoxes
	for i, at := range boxes.LayoutIndex {
		if n := owners[at]; n.isText() {
			n.lines = append(n.lines, &line{box: rect(boxes.Bounds[i]), start: boxes.Start[i], end: boxes.Start[i] + boxes.Length[i]})
		}
	}
	for _, n := range nodes {
		slices.SortStableFunc(n.lines, func(a, b *line) int { return cmp.Compare(a.end, b.end) })
	}
}

func rect(b [4]float64) Rect { return Rect{b[0], b[1], b[2], b[3]} }
