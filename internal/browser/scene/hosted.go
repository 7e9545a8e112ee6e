package scene

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/view"
)

// This file is about text that has no text node of its own on the screen: that
// of form controls, of pseudo-elements and of SVG <use>. It is judged as a whole,
// within the box of the element that hosts it.

const (
	// maxUsedText is the most bytes that a <use> repeats, which bounds their sum.
	maxUsedText = 256
	// longestBullet is the most bytes of a list marker that is only a bullet or number.
	longestBullet = 12
)

func (n *node) addText(text string) *node {
	child := &node{framed: n.framed, view: &view.Node{Source: &html.Node{Type: html.TextNode, Data: text}}}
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

// resolveUses gives each SVG <use> of a piece of text a copy of it. A snapshot
// has no boxes inside a <use>, so text among other shapes cannot be judged.
func resolveUses(nodes []*node) {
	byID := map[string]*node{}
	for _, n := range slices.Backward(nodes) {
		if id, ok := n.view.Attr("id"); ok {
			byID["#"+id] = n
		}
	}
	for _, n := range nodes {
		if !n.is("use") || !n.boxed {
			continue
		}
		href, _ := n.view.Attr("href")
		legacy, _ := n.view.Attr("xlink:href")
		target := byID[cmp.Or(href, legacy)]
		for target.is("symbol", "g", "text") && len(target.children) == 1 {
			inText := target.is("text")
			if target = target.children[0]; inText && target.isText() && len(target.view.Source.Data) <= maxUsedText {
				n.addText(target.view.Source.Data)
			}
		}
	}
}

// control returns the form control or <use> that shows the text node n.
func (n *node) control() *node {
	e := n.parent
	if e.is("option") {
		if label, _ := e.view.Attr("label"); label != "" {
			return nil
		}
		if _, selected := e.view.Attr("selected"); selected && !e.boxed {
			if e = e.parent; e.is("optgroup") {
				e = e.parent
			}
		}
	} else if e.is("select") {
		return nil
	}
	if e.boxed && e.is("input", "textarea", "select", "option", "use") {
		return e
	}
	return nil
}

// host returns the element that stands for the text node n, if no range can reach it.
func (n *node) host() *node {
	if n.parent.pseudo != "" {
		return n.parent.parent
	}
	return n.control()
}
