package snapshot

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/model/view"
)

// fake is a node as Chromium would report it. One without a box is not laid out.
type fake struct {
	name, text string
	styles     string // name:value pairs, with semicolons between
	box        Rect
	attributes []string
	children   []fake
}

var firstLine = Rect{8, 8, 200, 18}

func el(name string, box Rect, styles string, children ...fake) fake {
	return fake{name: name, box: box, styles: styles, children: children}
}

func txt(text string, box Rect) fake { return fake{text: text, box: box} }

// paragraph holds "word" on one line.
func paragraph(box Rect, styles string) fake { return el("p", box, styles, txt("word", box)) }

func (f fake) with(attributes ...string) fake {
	f.attributes = attributes
	return f
}

var initialStyles = parseStyles(`display:block; visibility:visible; content-visibility:visible; opacity:1; position:static; overflow-x:visible;
	overflow-y:visible; font-size:16px; font-family:serif; -webkit-text-fill-color:rgb(0, 0, 0); outline-style:none; direction:ltr; writing-mode:horizontal-tb`)

func parseStyles(text string) map[string]string {
	styles := map[string]string{}
	for declaration := range strings.SplitSeq(text, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(declaration), ":")
		styles[name] = value
	}
	return styles
}

// snapshotBuilder writes the columns of DOMSnapshot.captureSnapshot.
type snapshotBuilder struct {
	Snapshot
	unboxed map[int][]string
}

func (b *snapshotBuilder) intern(text string) int {
	b.Strings = append(b.Strings, text)
	return len(b.Strings) - 1
}

func (b *snapshotBuilder) add(f fake, parent, kind int) {
	doc := &b.Documents[0]
	nodes, index := &doc.Nodes, len(doc.Nodes.NodeType)
	var attributes, styles []int
	for _, text := range f.attributes {
		attributes = append(attributes, b.intern(text))
	}
	nodes.ParentIndex, nodes.NodeType, nodes.BackendNodeID = append(nodes.ParentIndex, parent), append(nodes.NodeType, kind), append(nodes.BackendNodeID, index+1)
	nodes.NodeName, nodes.NodeValue = append(nodes.NodeName, b.intern(strings.ToUpper(f.name))), append(nodes.NodeValue, b.intern(f.text))
	nodes.Attributes = append(nodes.Attributes, attributes)
	own := parseStyles(f.styles)
	for _, name := range Properties() {
		value, isSet := own[name]
		if !isSet {
			value = initialStyles[name]
		}
		styles, b.unboxed[index+1] = append(styles, b.intern(value)), append(b.unboxed[index+1], value)
	}
	if f.box != (Rect{}) {
		layout, bounds := &doc.Layout, [4]float64{f.box.X, f.box.Y, f.box.W, f.box.H}
		if boxes := &doc.TextBoxes; kind == textNode {
			boxes.LayoutIndex, boxes.Bounds = append(boxes.LayoutIndex, len(layout.NodeIndex)), append(boxes.Bounds, bounds)
			boxes.Start, boxes.Length = append(boxes.Start, 0), append(boxes.Length, len(f.text))
		}
		layout.NodeIndex, layout.Text, layout.PaintOrders = append(layout.NodeIndex, index), append(layout.Text, -1), append(layout.PaintOrders, 0)
		layout.Styles, layout.Bounds = append(layout.Styles, styles), append(layout.Bounds, bounds)
	}
	for _, child := range f.children {
		if child.name == "" {
			b.add(child, index, textNode)
		} else {
			b.add(child, index, elementNode)
		}
	}
}

// classify returns the tree of a page with this body, and the words that only pixels can decide.
func classify(t *testing.T, body ...fake) (*Tree, []*Word) {
	t.Helper()
	b := snapshotBuilder{Snapshot{Documents: make([]document, 1)}, map[int][]string{}}
	b.add(fake{children: []fake{el("html", Viewport(), "", el("body", Viewport(), "", body...))}}, -1, documentNode)
	tree, err := Build(&b.Snapshot)
	if err != nil {
		t.Fatal(err)
	}
	styles := map[int][]string{}
	for _, ref := range tree.Unstyled() {
		styles[ref.ID] = b.unboxed[ref.ID]
	}
	tree.SetStyles(styles)
	return tree, tree.Classify(false)
}

// describe lists each run of text with its causes, innermost first.
func describe(tree *Tree) string {
	var runs []string
	var visit func(n *view.Node)
	visit = func(n *view.Node) {
		if n.Source.Type == html.TextNode {
			var reasons []string
			for cause := n.Hidden; cause != nil; cause = cause.Outer {
				reasons = append(reasons, string(cause.Reason))
			}
			runs = append(runs, fmt.Sprintf("%s(%s)", strings.TrimSpace(n.Source.Data), strings.Join(reasons, ", ")))
		}
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			visit(child)
		}
	}
	visit(tree.Document().Root)
	return strings.Join(runs, " ")
}
