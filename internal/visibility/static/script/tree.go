package script

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
)

// removal is where a node was when it left the tree.
type removal struct{ node, parent, next *html.Node }

// putBack returns a node to its place, unless it has found another.
func (r removal) putBack() bool {
	if r.node.Parent != nil {
		return false
	}
	for ancestor := r.parent; ancestor != nil; ancestor = ancestor.Parent {
		if ancestor == r.node {
			return false
		}
	}
	if r.next != nil && r.next.Parent != r.parent {
		r.next = nil
	}
	r.parent.InsertBefore(r.node, r.next)
	return true
}

// detach takes n out of the tree, and returns the way to undo that.
func (e *evaluator) detach(n *html.Node) (undo func()) {
	if e.wrapped[n] {
		return func() {}
	}
	r := removal{n, n.Parent, n.NextSibling}
	n.Parent.RemoveChild(n)
	e.removals = append(e.removals, r)
	return func() { r.putBack() }
}

// finish puts the removed nodes back, so that their text can be kept as evidence.
func (e *evaluator) finish() {
	for _, r := range slices.Backward(e.removals) {
		if !e.created[r.node] && r.putBack() {
			e.result.Removed[r.node] = true
		}
	}
}

func (e *evaluator) remove(n *html.Node) {
	if n.Parent != nil && n.Parent != e.Document {
		e.change(edit{node: n, aspect: "place", hides: true, apply: func() func() { return e.detach(n) }})
	}
}

func (e *evaluator) create(tag string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	e.created[n] = e.spend(stepsPerChange)
	return n
}

func (e *evaluator) createText(text string) *html.Node {
	n := &html.Node{Type: html.TextNode, Data: text}
	e.created[n] = e.spend(stepsPerChange + len(text))
	return n
}

// setContent replaces all that is in n with text. Markup counts only where it replaces text, and is short.
func (e *evaluator) setContent(n *html.Node, v value, isMarkup bool) {
	text, known := toString(v)
	if v == (null{}) {
		text = ""
	}
	if n.Type == html.TextNode {
		if known {
			e.insert(n.Parent, text, n)
			e.remove(n)
		}
		return
	}
	if n.Type != html.ElementNode || n.DataAtom == atom.Script {
		return
	}
	content := []*html.Node{e.createText(text)}
	if isMarkup && known && n.DataAtom != atom.Style && strings.ContainsAny(text, "<&") {
		content, known = e.parseMarkup(text, n)
	}
	e.hasUnknown = e.hasUnknown || isMarkup && !known
	e.change(edit{node: n, aspect: "content", isUnknown: !known, hides: known && v == "", apply: func() func() {
		var undos []func()
		for _, child := range e.childNodes(n) {
			undos = append(undos, e.detach(child))
		}
		for _, child := range slices.Backward(content) {
			n.InsertBefore(child, n.FirstChild)
		}
		return func() {
			for _, child := range e.childNodes(n) {
				if e.created[child] {
					n.RemoveChild(child)
				}
			}
			for _, undo := range slices.Backward(undos) {
				undo()
			}
		}
	}})
}

// parseMarkup returns the nodes that markup makes within n, if they are to be followed.
func (e *evaluator) parseMarkup(markup string, n *html.Node) (nodes []*html.Node, known bool) {
	tags := strings.Count(markup, "<")
	// Unclosed tags can be copied once for each tag that follows.
	const mostTags = 100
	if tags > mostTags || tags > 0 && !e.holdsText(n) || e.doubt != 0 || !e.spend((1+tags)*len(markup)+stepsPerItem*tags*tags) {
		return nil, false
	}
	nodes, err := html.ParseFragment(strings.NewReader(markup), &html.Node{Type: n.Type, Data: n.Data, DataAtom: n.DataAtom, Namespace: n.Namespace})
	for _, node := range nodes {
		e.created[node] = true
	}
	return nodes, err == nil
}

// insert adds text, a new <style> or one of the page's own nodes to parent. Other new
// elements are left out, since other scripts go on to fill or remove them.
func (e *evaluator) insert(parent *html.Node, child value, before *html.Node) {
	if text, isText := child.(string); isText {
		child = e.createText(text)
	}
	n, isNode := child.(*html.Node)
	switch {
	case isNode && !e.created[n] && (parent == nil || e.created[parent] || !e.isAttached(parent)):
		e.keep(n) // it goes into something that is not followed
	case parent == nil || parent.Type != html.ElementNode:
	case !isNode, e.created[n] && n.Type == html.ElementNode && n.DataAtom != atom.Style:
		// If it takes the place of content that was cleared, that is likely to be the same text.
		e.hasUnknown = true
		e.change(edit{node: parent, aspect: "content", isUnknown: true, isMinor: e.undo[aspect{parent, "content"}] == nil})
	case e.isFlickerGuardSheet(n), n == before || n.Type == html.DocumentNode || e.contains(n, parent):
	case e.doubt != 0 && !e.created[parent]:
		e.keep(n)
		e.change(edit{node: parent, aspect: "content", isMinor: n.DataAtom != atom.Style})
	default:
		e.move(n, parent, before)
	}
}

// restore takes back the removal of n, or of the element that it left the tree in.
func (e *evaluator) restore(n *html.Node) {
	for n.Parent != nil && e.spend(stepsPerNode) {
		n = n.Parent
	}
	if n == e.Document || e.created[n] || e.control != nil {
		return
	}
	for _, r := range slices.Backward(e.removals) {
		if !e.spend(stepsPerNode) || r.node == n && r.putBack() {
			break
		}
	}
	e.version++
}

// keep is for a node that moves to a place that is not known. It stays where the markup has it.
func (e *evaluator) keep(n *html.Node) {
	if e.control == nil {
		e.restore(n)
		e.wrapped[n] = !e.created[n]
		e.skipped++
	}
}

func (e *evaluator) move(n, parent, before *html.Node) {
	depth := 0
	for at := parent; at != nil && e.spend(stepsPerNode); at = at.Parent {
		depth++
	}
	if depth > limit.Depth {
		e.giveUp()
	}
	e.change(edit{node: parent, aspect: "children", apply: func() func() {
		if n.Parent != nil {
			n.Parent.RemoveChild(n)
		}
		if before == nil || before.Parent != parent { // the end of what has been parsed
			before = parent.FirstChild
			if children := e.childNodes(parent); len(children) > 0 {
				before = children[len(children)-1].NextSibling
			}
		}
		parent.InsertBefore(n, before)
		return nil
	}})
}

var styleMarkup = lazy.Regexp(`(?is)^\s*<style[^>]*>(.*?)(?:</style>\s*)?$`)

// styleFrom returns the <style> that markup stands for, or nil if it is anything else.
func (e *evaluator) styleFrom(markup string) *html.Node {
	if !e.spend(stepsPerItem * len(markup)) {
		return nil
	}
	match := styleMarkup().FindStringSubmatch(markup)
	if match == nil {
		return nil
	}
	style := e.create("style")
	style.AppendChild(e.createText(match[1]))
	return style
}

func (e *evaluator) insertMarkup(parent *html.Node, v value) {
	markup, _ := toString(v)
	if style := e.styleFrom(markup); style != nil {
		e.insert(parent, style, nil)
		return
	}
	if strings.Contains(markup, "none") || strings.Contains(markup, "hidden") || strings.Contains(markup, "<style") {
		e.noteUnfollowed() // an element that is left open may take in what follows
	}
	e.insert(parent, unknown{}, nil)
}

// insertRule adds CSS to the sheet of a <style> or a <link>.
func (e *evaluator) insertRule(sheet *html.Node, v value) {
	rule, known := toString(v)
	switch {
	case !known:
		e.noteUnfollowed()
	case sheet.Parent == nil:
		e.insert(sheet, rule, nil)
	default:
		style := e.create("style")
		style.AppendChild(e.createText(rule))
		e.insert(sheet.Parent, style, sheet.NextSibling)
	}
}
