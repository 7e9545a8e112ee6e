// Package layout estimates where boxes and text lie on a page.
//
// It has no fonts and no images, and knows flexible, grid and table layout only
// roughly. So it offers two estimates that lie on either side of the truth, and
// its callers believe only what both agree on.
package layout

import (
	"example.com/plainview/internal/cascade"
	"example.com/plainview/internal/property"
	"example.com/plainview/internal/view"
)

// Kind is what a box holds.
type Kind uint8

// The kinds of box.
const (
	Element   Kind = iota
	Anonymous      // a part of the element that is its parent, such as the content of <details>
	Text
	Break    // <br>
	Replaced // an image, a frame or a control, which draws itself
	Drawing  // the <svg> that holds a drawing
	Graphic  // an element within a drawing
)

// Box is an element or a run of text that is not blank.
type Box struct {
	Node *view.Node
	// Style is, for text, that of its parent.
	Style *cascade.Computed
	// FirstLine is the style of ::first-line, if there is one.
	FirstLine *cascade.Computed

	Parent, FirstChild, Next *Box

	// Rect is the border box, or the bounds of the text, from the corner of the
	// parent's Rect and before transforms.
	Rect Rect

	Kind Kind
	// Display is the type of box that is made, or would be if it were displayed.
	Display property.Display
	// NotRendered is true for what a browser never draws, whatever its style.
	NotRendered bool
	// Unstyled is true if the node's children have no boxes.
	Unstyled bool
}

// Rect is a rectangle. It is empty if Min is not below Max on both axes.
type Rect struct{ Min, Max [2]float32 }
