package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility"
)

// This file is about text that has no text node of its own on the screen: that
// of form controls and of pseudo-elements. It is checked within the box of the
// element that hosts it.

// longestBullet is the most bytes of a list marker that is only a bullet or number.
const longestBullet = 12

// newText returns a text node for a place among n's children.
func (n *node) newText(text string) *node {
	return &node{parent: n, frame: n.frame, context: n.context, view: &view.Node{Source: &html.Node{Type: html.TextNode, Data: text}}}
}

func (n *node) addText(text string) *node {
	child := n.newText(text)
	n.children = append(n.children, child)
	return child
}

func (n *node) removeAttr(name string) {
	n.view.Source.Attr = slices.DeleteFunc(n.view.Source.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func (n *node) setAttr(name, value string) {
	n.removeAttr(name)
	n.view.Source.Attr = append(n.view.Source.Attr, html.Attribute{Key: name, Val: value})
}

// generates reports whether n is a pseudo-element, and text is content of its own.
func (n *node) generates(text string) bool {
	return text != "" && (n.pseudo == "before" || n.pseudo == "after") || n.pseudo == "marker" && len(text) > longestBullet
}

// addValues puts the present state of form controls in place of their markup's.
func (s *Snapshot) addValues(doc *document, nodes []*node) {
	for _, n := range nodes {
		if n.is("option") {
			n.removeAttr("selected")
		}
	}
	for _, at := range doc.Nodes.OptionSelected.Index {
		nodes[at].setAttr("selected", "")
	}
	for i, at := range doc.Nodes.TextValue.Index {
		nodes[at].children = nil
		nodes[at].addText(s.text(doc.Nodes.TextValue.Value[i]))
	}
	for i, at := range doc.Nodes.InputValue.Index {
		n, value := nodes[at], s.text(doc.Nodes.InputValue.Value[i])
		kind, _ := n.view.Attr("type")
		n.setAttr("value", value)
		if !slices.Contains([]string{"hidden", "checkbox", "radio", "file", "image", "range", "color"}, strings.ToLower(kind)) {
			n.children = nil
			n.addText(value)
		}
	}
}

// isOneRow reports whether n is a <textarea> that shows a single line.
func (n *node) isOneRow() bool {
	if !n.is("textarea") {
		return false
	}
	room := n.style.number(height, n.box.H)
	if rows, _ := n.view.Attr("rows"); strings.TrimSpace(rows) == "1" {
		room /= 2 // the rest may be padding
	}
	return visibility.IsOneRow(room, n.style.number(fontSize, 0))
}

// dropDown returns the closed <select> that shows n as its chosen option, or nil.
func (n *node) dropDown() *node {
	if !n.is("option") || n.boxed {
		return nil
	}
	list := n.parent
	if list.is("optgroup") {
		list = list.parent
	}
	if _, selected := n.view.Attr("selected"); selected && list.is("select") && list.boxed && list.style != nil && !list.isListBox() {
		return list
	}
	return nil
}

func (n *node) isListBox() bool {
	_, multiple := n.view.Attr("multiple")
	size, _ := n.view.Attr("size")
	rows, _ := strconv.Atoi(size)
	return multiple || rows > 1
}

// control returns the form control that shows the text node n.
func (n *node) control() *node {
	e := n.parent
	if label, _ := e.view.Attr("label"); label != "" && e.is("option") {
		return nil
	}
	if e.boxed && e.is("input", "textarea", "option") {
		return e
	}
	return e.dropDown()
}

// host returns the element that stands for the text node n, if no range can reach it.
func (n *node) host() *node {
	if n.inner {
		return nil
	}
	if n.parent.pseudo != "" {
		return n.parent.parent
	}
	return n.control()
}
