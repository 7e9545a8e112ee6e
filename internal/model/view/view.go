// Package view is a document as a browser shows it: the tree that the static
// style engine and Chromium both produce, and that extraction reads.
package view

import (
	"golang.org/x/net/html"

	"example.com/plainview/internal/model/page"
)

// Document is the flat tree of a page: shadow roots are composed, and SVG
// <use> is resolved.
type Document struct {
	Root *Node // the <html> element
	// URL is where a browser ended up, when scripts navigated. Otherwise empty.
	URL string
	// Scripted is true when the page's scripts ran.
	Scripted bool
	// SheetsMissing is true when a linked or imported stylesheet could not be had.
	SheetsMissing bool
	// SheetFailures are those of the missing sheets that a person's browser may well get.
	SheetFailures []SheetFailure
	// ScriptsUnfollowed is true when scripts did not run, and may change what is seen.
	ScriptsUnfollowed bool
}

// SheetFailure is a request for a stylesheet that failed, other than by 404 or 410.
type SheetFailure struct {
	// Own is true if the sheet is on the page's own site.
	Own bool
	// Status is that of the last response. Without one, Err is the loader's error.
	Status int
	Err    error
}

// Node is an element or a run of text. Comments are left out. Unseen nodes stay
// in the tree, <head>, <script>, <template> and <noscript> included, because
// extraction tells collapsed from concealed text and keeps the latter as evidence.
type Node struct {
	// Source gives the type, tag or text, namespace and attributes. Its links
	// to other nodes mean nothing here.
	Source *html.Node

	Parent, FirstChild, LastChild, NextSibling *Node

	// Hidden is why the node is not seen, or nil. On a text node it is the whole
	// answer. On an element it is the answer for the element's own box (an image,
	// a control); its children have their own, since some causes can be undone.
	Hidden *Cause

	Display    Display
	WhiteSpace WhiteSpace
	// Generated marks an element that stands for ::before or ::after.
	Generated bool
	// Entered marks a frame whose content follows it in the tree.
	Entered bool
	// Struck marks an element that draws a line through its text.
	Struck bool
	// Apart tells on which sides, before and after, an inline element keeps words apart.
	Apart [2]bool
	// Numerals is how a list counts, named as in <ol type>: a, A, i or I. Otherwise it is 0.
	Numerals byte
	// Typography is set on elements only.
	Typography
}

// SetRoom sets Apart from the margin and padding on each side of an inline element, in pixels.
func (n *Node) SetRoom(left, right, fontSize float64, rtl bool) {
	const wordSpace = 0.25 // in ems
	if rtl {
		left, right = right, left
	}
	for i, room := range [...]float64{left, right} {
		n.Apart[i] = room > 0 && room >= wordSpace*fontSize
	}
}

// Append makes child the last child of n.
func (n *Node) Append(child *Node) {
	child.Parent = n
	if n.LastChild == nil {
		n.FirstChild = child
	} else {
		n.LastChild.NextSibling = child
	}
	n.LastChild = child
}

// Attr returns an attribute's value, and whether the element has it.
func (n *Node) Attr(name string) (string, bool) {
	for _, a := range n.Source.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// Display is how an element takes part in the flow of text. An element that is
// not displayed has the value that its tag has by default.
type Display uint8

// The ways of taking part.
const (
	Inline      Display = iota // also display: contents
	InlineBlock                // set off from its neighbours, on their line
	Block                      // also list items, table parts, floats, flex and grid items
)

// WhiteSpace is how spaces and line breaks in a node's text are shown.
type WhiteSpace uint8

// The treatments of white space.
const (
	Collapse WhiteSpace = iota
	PreserveBreaks
	Preserve
)

// Cause is one reason for being unseen. All the nodes that it hides share it.
//
// Causes form a chain from the innermost outwards, and styles are computed
// inside undisplayed elements too. Text is collapsed only if opening tabs and
// panels lifts every cause in its chain, so white-on-white text in a closed tab
// stays concealed.
type Cause struct {
	page.Cause
	At    *Node  // the element where the cause applies
	Outer *Cause // the next cause that hides the same nodes, or nil
	// Transient is true if the page has scripts, and the cause is of a kind that
	// they lift unasked: a page held back until it has loaded, a loader over the
	// whole window, content that fades in. It is also true for a whole page's
	// colours when a stylesheet is missing. A page can fake this state.
	Transient bool
	// Openers are the elements on which a click runs a script that may lift the cause.
	// They are known only where a script hid the element as the page loaded.
	Openers []*Node
}
