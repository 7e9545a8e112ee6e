// Package layout estimates where boxes and text lie on a page.
//
// It has no fonts and no images, and knows flexible, grid and table layout only
// roughly. So it offers two estimates that lie on either side of the truth, and
// its callers believe only what both agree on.
package layout

import (
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/property"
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
	// Removed is true if it is not rendered because a script took it out of the document.
	Removed bool
	// Unstyled is true if the node's children have no boxes.
	Unstyled bool
	// Rectangular is true for a path that fills its Rect.
	Rectangular bool
	// Lines tells, for text, which lines of its block it is on.
	Lines Lines

	// What is measured is kept: the text's letters, and the content's width by one estimate.
	letters    int32
	wraps      bool
	measuredAs uint8
	natural    float32 // the width of its content if no line wraps
}

// Lines is a set of a block's lines.
type Lines uint8

// The lines.
const (
	FirstLine Lines = 1 << iota
	LaterLines
)

// IsAbsent reports whether b takes no space. It is laid out all the same, since
// text in a closed tab must be checked as it would be once that is opened.
func (b *Box) IsAbsent() bool {
	return b.NotRendered || b.Kind != Text && b.Style.Display == property.None
}

// IsInline reports whether b is an element that flows with the text around it.
// Sizes, transforms and overflow do not apply to such a one.
func (b *Box) IsInline() bool {
	return b.Kind <= Anonymous && (b.Display == property.Inline || b.Display == property.Contents)
}

// Position returns the positioning scheme that applies to b.
func (b *Box) Position() property.Position {
	if b.Kind == Text || b.Kind == Graphic || b.Display == property.Contents {
		return property.Static
	}
	return b.Style.Position
}

// IsTransformed reports whether a CSS transform applies to b.
func (b *Box) IsTransformed() bool { return b.Style.IsTransformed() && !b.IsInline() }

// HoldsFixed reports whether b is the containing block of fixed descendants.
func (b *Box) HoldsFixed() bool {
	s := b.Style
	if b.IsInline() {
		return b.Display != property.Contents && (s.Filter != nil || s.BackdropFilter != nil)
	}
	return s.IsTransformed() || s.Filter != nil || s.BackdropFilter != nil || s.Contain.Layout || s.Contain.Paint ||
		s.Promised.HoldsFixed || s.Perspective > 0 || s.Preserves3D
}

// HoldsAbsolute reports whether b is the containing block of absolute descendants.
func (b *Box) HoldsAbsolute() bool { return b.Position() != property.Static || b.HoldsFixed() }

// CanContain reports whether overflow and containment apply to b.
func (b *Box) CanContain() bool {
	return !b.IsInline() && b.Display != property.TableRow && b.Display != property.TableRowGroup
}

// SkipsContent reports whether content-visibility hides what is in b.
func (b *Box) SkipsContent() bool {
	return b.Style.SkipsContent() && b.CanContain() && b.Display != property.Table && b.Display != property.InlineTable
}

// Borders returns the width of each side of b's border.
func (b *Box) Borders() [4]float64 {
	if b.Kind == Graphic {
		return [4]float64{}
	}
	sides := &b.Style.Border
	return [4]float64{sides[0].Width(), sides[1].Width(), sides[2].Width(), sides[3].Width()}
}

// Edges returns the border and the padding of each side together, in a containing block of some width.
func (b *Box) Edges(within float64) [4]float64 {
	edges := b.Borders()
	for side := range edges {
		edges[side] += b.Style.Padding[side].Of(within)
	}
	return edges
}

// Area returns one of b's areas, from the corner of its Rect.
func (b *Box) Area(area property.Area) Rect {
	whole := b.Rect.At(Vector{})
	switch area {
	case property.PaddingBox:
		return whole.Inset(b.Borders())
	case property.ContentBox:
		return whole.Inset(b.Edges(whole.Size(X)))
	case property.MarginBox:
		margin := margins(b, whole.Size(X))
		return whole.Inset([4]float64{-margin[0], -margin[1], -margin[2], -margin[3]})
	default:
		return whole
	}
}

func (b *Box) floats() bool {
	return b.Kind != Text && b.Style.Float != property.NoFloat && b.Display != property.Contents
}

// inFlow reports whether b takes space among its siblings, floating or not.
func (b *Box) inFlow() bool { return !b.IsAbsent() && b.Position() < property.Absolute }
