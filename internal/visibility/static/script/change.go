package script

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css/selector"
)

// edit is a change that a script asks for.
type edit struct {
	node *html.Node // nil if it is not known
	// aspect names what is changed, such as an attribute or one property of a style.
	aspect string
	// isUnknown is true if the new value is not known.
	isUnknown bool
	// hides is true if the change can only hide.
	hides bool
	// isMinor is true if the change seldom bears on what is seen.
	isMinor bool
	apply   func() (undo func())
}

type aspect struct {
	node *html.Node
	name string
}

// history is what has been done to the document.
type history struct {
	version  int                 // grows with each change
	skipped  int                 // how many changes were asked for and not made
	undo     map[aspect]func()   // restores an aspect to what the markup says
	changed  map[*html.Node]bool // elements with a change that is not minor
	created  map[*html.Node]bool
	wrapped  map[*html.Node]bool // nodes that were moved to a place that is not known
	removals []removal
}

func (h *history) init() {
	h.undo, h.changed, h.created = map[aspect]func(){}, map[*html.Node]bool{}, map[*html.Node]bool{}
	h.wrapped = map[*html.Node]bool{}
}

// change is the one place that decides what becomes of an edit. It is made only if it
// certainly happens. One that may happen is not followed, and if it may show what an
// earlier edit hid, that one is taken back.
func (e *evaluator) change(c edit) {
	key := aspect{c.node, c.aspect}
	switch {
	case !e.spend(stepsPerChange):
	case c.node == nil:
		if !c.isMinor {
			e.noteUnfollowed()
		}
	case e.created[c.node] && c.node.Parent == nil && !c.isUnknown:
		c.apply() // it is not part of the page yet
	case e.control != nil:
		e.skipped++
		if !c.hides && !c.isMinor {
			e.noteOpener(c.node)
		}
	case e.doubt != 0 || c.isUnknown:
		e.skipped++
		if undo := e.undo[key]; undo != nil && !c.hides {
			undo()
			delete(e.undo, key)
			e.version++
		}
		if !c.isMinor && e.holdsText(c.node) {
			e.noteUnfollowed()
		}
	default:
		if undo := c.apply(); e.undo[key] == nil {
			e.undo[key] = undo
		}
		e.version++
		if c.isMinor || c.node.DataAtom == atom.Script {
			e.result.Changed = e.result.Changed || c.node.DataAtom == atom.Link || c.node.DataAtom == atom.Style
			return
		}
		e.changed[c.node], e.result.Changed = true, true
	}
}

// bearsOnVisibility reports whether an attribute of this name often hides or shows text.
func bearsOnVisibility(name value) bool {
	return name == "class" || name == "style" || name == "hidden" || name == "open" || isUnknown(name)
}

// setAttribute sets an attribute to a string, or removes it for nil.
func (e *evaluator) setAttribute(n *html.Node, name string, v value) {
	text, isText := v.(string)
	if n != nil && (n.Type != html.ElementNode || !e.spend(len(n.Attr)+len(text)/bytesPerStep)) {
		return
	}
	isUnknown := !isText && v != nil || n != nil && name == "class" && e.awaitsOtherScripts(n, text)
	e.change(edit{node: n, aspect: name, isUnknown: isUnknown, hides: name == "hidden" && isText, isMinor: !bearsOnVisibility(name), apply: func() func() {
		var old value
		if text, had := selector.Attribute(n, name); had {
			old = text
		}
		e.writeAttribute(n, name, v)
		return func() { e.writeAttribute(n, name, old) }
	}})
}

// setFlag sets a boolean attribute.
func (e *evaluator) setFlag(n *html.Node, name string, v value) {
	switch truth, known := toBool(v); {
	case !known:
		e.setAttribute(n, name, unknown{})
	case truth:
		e.setAttribute(n, name, "")
	default:
		e.setAttribute(n, name, nil)
	}
}

func (e *evaluator) writeAttribute(n *html.Node, name string, v value) {
	n.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool { return a.Key == name })
	text, isSet := v.(string)
	if isSet {
		n.Attr = append(n.Attr, html.Attribute{Key: name, Val: text})
	}
	switch name {
	case "id":
		e.ids[text] = firstWithID{}
	case "style":
		e.result.Restyled[n] = true
	}
}
