package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/view"
)

// This file is about the shadow trees that the browser builds itself, which a
// snapshot leaves out: the copy within an SVG <use>, and the text of a control.

const (
	// ShadowDepth is how many levels of such a tree are read.
	ShadowDepth = 32
	// maxShadowHosts is how many are read. Other copies are left out, and other
	// controls checked as a whole.
	maxShadowHosts = 200
)

// Subtree is a node as DOM.describeNode gives it.
type Subtree struct {
	BackendNodeID, NodeType int
	LocalName, NodeValue    string
	Children, ShadowRoots   []Subtree
}

// ShadowHosts returns the ids of the elements that [Tree.AddShadows] needs.
func (t *Tree) ShadowHosts() []int {
	lettered := t.letteredIDs()
	var ids []int
	for _, n := range t.nodes {
		if !n.boxed || len(ids) == maxShadowHosts {
			continue
		}
		cuts := overflowOf(n.style.get(overflowX)) == hides || overflowOf(n.style.get(overflowY)) == hides
		if n.is("select") { // one with a button of its own shows that instead
			cuts = n.child("button") == nil
		}
		if n.is("use") && lettered[n.href()] || cuts && n.holder() != nil {
			ids = append(ids, n.id)
		}
	}
	return ids
}

// holder returns the element whose one child is the text that the control n shows, or nil.
func (n *node) holder() (holder *node) {
	if n.is("input", "textarea", "select") {
		n.walk(func(m *node) {
			if m.isText() && len(m.parent.children) == 1 && m.hasText() && m.control() == n {
				holder = m.parent
			}
		})
	}
	return holder
}

func (n *node) href() string {
	href, _ := n.view.Attr("href")
	legacy, _ := n.view.Attr("xlink:href")
	_, id, _ := strings.Cut(cmp.Or(href, legacy), "#")
	return id
}

// letteredIDs returns the ids of the SVG elements that may draw text, which most icons do not.
func (t *Tree) letteredIDs() map[string]bool {
	ids, marked := map[string]bool{}, map[*node]bool{}
	for _, n := range t.nodes {
		for e := n; n.is("text", "use") && e.isSVG() && !marked[e]; e = e.parent {
			marked[e] = true
			if id, ok := e.view.Attr("id"); ok {
				ids[id] = true
			}
		}
	}
	return ids
}

// AddShadows gives each of [Tree.ShadowHosts] the text nodes of its shadow tree.
// It returns a *limit.Error if that makes the page too large.
func (t *Tree) AddShadows(hosts []Subtree) error {
	if len(hosts) == 0 {
		return nil
	}
	roots := map[int][]Subtree{}
	for _, host := range hosts {
		roots[host.BackendNodeID] = host.ShadowRoots
	}
	for _, n := range t.nodes {
		for _, root := range roots[n.id] {
			if n.is("use") {
				n.children = append(n.children, root.copies(n)...)
			} else if shown := root.find(n.holder().children[0].view.Source.Data); shown != nil {
				n.holder().children = shown.texts(n)
			}
		}
	}
	top := t.nodes[0]
	t.nodes = nil
	if err := t.add(top, 0); err != nil || len(t.nodes) <= limit.BrowserNodes {
		return err
	}
	return TooManyNodes()
}

// node returns s alone, as a part of host.
func (s Subtree) node(host *node) *node {
	n := &node{id: s.BackendNodeID, frame: host.frame, inner: true, paint: host.paint}
	source := &html.Node{Type: html.ElementNode, Data: s.LocalName, Namespace: "svg"}
	if s.NodeType != elementNode {
		source = &html.Node{Type: html.TextNode, Data: s.NodeValue}
		n.lines = []*line{{box: host.box, end: len(s.NodeValue)}}
	}
	n.view = &view.Node{Source: source}
	return n
}

// copies returns the SVG within s, without the shapes.
func (s Subtree) copies(use *node) []*node {
	var nodes []*node
	for _, child := range slices.Concat(s.Children, s.ShadowRoots) {
		switch n := child.node(use); {
		case child.NodeType == textNode:
			nodes = append(nodes, n)
		case child.NodeType != elementNode:
			nodes = append(nodes, child.copies(use)...)
		case !n.is("title", "desc", "metadata"):
			n.children = child.copies(use)
			if n.hasText() {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// texts returns the text nodes and line breaks within s.
func (s Subtree) texts(control *node) []*node {
	if s.LocalName == "br" {
		s = Subtree{NodeType: textNode, NodeValue: "\n"}
	}
	if s.NodeType == textNode {
		return []*node{s.node(control)}
	}
	var nodes []*node
	for _, child := range s.Children {
		nodes = append(nodes, child.texts(control)...)
	}
	return nodes
}

func (s Subtree) text() string {
	text := s.NodeValue
	for _, child := range s.Children {
		text += child.text()
	}
	return text
}

// find returns the last child of s that shows value, which a placeholder precedes.
func (s Subtree) find(value string) *Subtree {
	unspaced := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for _, child := range slices.Backward(s.Children) {
		if unspaced(child.text()) == unspaced(value) {
			return &child
		}
	}
	return nil
}
