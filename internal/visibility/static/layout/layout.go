package layout

import (
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// Estimate is a way of guessing what layout cannot know.
type Estimate uint8

// The estimates.
const (
	// Roomy has wide letters and large images, and stacks what may stand side by side.
	Roomy Estimate = iota
	// Compact has narrow letters and no images, and lets what may stand side by side overlap.
	Compact
)

// Run gives every box under root its Rect. If sheets are missing, they may be what clears floats.
func Run(root *Box, estimate Estimate, sheetsMissing bool, budget *css.Budget) {
	e := engine{roomy: estimate == Roomy, clearsFloats: estimate == Roomy && sheetsMissing, budget: budget}
	viewport := Vector{cssvalue.ViewportWidth, cssvalue.ViewportHeight}
	margin := margins(root, viewport[X])
	e.block(root, space{within: viewport, width: auto, height: auto})
	root.Rect = root.Rect.At(Vector{margin[property.Left], margin[property.Top]}.Plus(relativeOffset(root, viewport)))
	for i := 0; i < len(e.positioned); i++ { // each may add more
		e.position(e.positioned[i], viewport)
	}
}

type engine struct {
	roomy, clearsFloats bool
	budget              *css.Budget
	// positioned is the absolute and fixed boxes, which wait until their containing blocks have sizes.
	positioned []*Box
	// overhang is how far down the floats of the block last laid out reach, from its top.
	overhang float64
	// anchors holds the last box so far of each anchor-name, and under "" the last of any.
	anchors map[string]*Box
}

// auto is a size that is not known.
const auto = -1

// unknownHeight is what the roomy estimate allows for a box whose height it cannot tell.
const unknownHeight = 400

// space is what a box is laid out in.
type space struct {
	// within is the size of the containing block. Its height may be auto.
	within Vector
	// width and height are those that the parent gives the border box, or auto.
	width, height float64
	// shrinks is true if an automatic width is that of the content.
	shrinks bool
	// marginTaken is true if the top margins of first children have been counted already.
	marginTaken bool
}

func resolve(sides *[4]cssvalue.Length, width float64) [4]float64 {
	return [4]float64{sides[0].Of(width), sides[1].Of(width), sides[2].Of(width), sides[3].Of(width)}
}

func margins(b *Box, width float64) [4]float64 {
	if b.Kind == Text || b.Display == property.Contents || b.Display >= property.TableRowGroup {
		return [4]float64{}
	}
	return resolve(&b.Style.Margin, width)
}

// definite resolves a length, or returns auto.
func definite(l cssvalue.Length, reference float64) float64 {
	if l.Kind != cssvalue.Definite || l.Relative && reference == auto {
		return auto
	}
	return max(0, l.Of(reference))
}

// declared returns the border-box size that a length asks for, or auto.
func declared(s *property.Style, l cssvalue.Length, reference, padding float64) float64 {
	switch size := definite(l, reference); {
	case size == auto:
		return auto
	case s.BorderBox:
		return max(size, padding)
	default:
		return size + padding
	}
}

// bounded keeps a border-box size between its minimum and maximum.
func bounded(s *property.Style, axis int, size, reference, padding float64) float64 {
	if most := declared(s, s.MaxSize[axis], reference, padding); most != auto {
		size = min(size, most)
	}
	return max(size, declared(s, s.MinSize[axis], reference, padding), padding)
}

// block lays out a box and its content, with its corner at zero. It returns
// the bottom margin that its last children leave outside it.
func (e *engine) block(b *Box, in space) (trailing float64) {
	if !e.budget.Spend(css.StepsPerLayout) {
		return 0
	}
	s := &b.Style.Style
	e.noteAnchor(b)
	padding := b.Edges(in.within[X])
	padX, padY := padding[property.Left]+padding[property.Right], padding[property.Top]+padding[property.Bottom]
	width := e.width(b, &in, padX)
	height := in.height
	if height == auto {
		height = declared(s, s.Size[Y], in.within[Y], padY)
	}
	inner := frame{origin: Vector{padding[property.Left], padding[property.Top]}, size: Vector{width - padX, auto}}
	if height != auto {
		inner.size[Y] = bounded(s, Y, height, in.within[Y], padY) - padY
	}

	content, trailing := e.content(b, inner, in.marginTaken)
	if height != auto || padding[property.Bottom] > 0 || isolates(b) {
		content, trailing = content+trailing, 0
	}
	if height == auto {
		height = e.automaticHeight(b, width, content) + padY
	}
	height = bounded(s, Y, height, in.within[Y], padY)
	if isTablePart(b.Display) { // a table grows to hold its content
		height = max(height, content+padY)
	}
	if b.Display == property.TableCell {
		e.lower(b, height-padY-content)
	}
	b.Rect = sized(width, height)
	if b.Kind == Drawing {
		e.drawing(b)
	}
	return trailing
}

// lower moves the content of a cell down by its spare room, in the roomy
// estimate. The compact one leaves it at the top, and it may be anywhere between.
func (e *engine) lower(cell *Box, spare float64) {
	for b := cell.FirstChild; e.roomy && spare > 0 && b != nil; b = b.Next {
		b.Rect = b.Rect.Moved(Vector{0, spare})
	}
}

func (e *engine) width(b *Box, in *space, padding float64) float64 {
	if in.width != auto {
		return max(in.width, padding)
	}
	s := &b.Style.Style
	width := declared(s, s.Size[X], in.within[X], padding)
	// A cell that no row has given a width is in a table of its own.
	isTable := b.Display == property.Table || b.Display == property.InlineTable || b.Display == property.TableCell
	if width == auto || isTable {
		margin := margins(b, in.within[X])
		available := in.within[X] - margin[property.Left] - margin[property.Right]
		switch {
		case width != auto:
			width = max(width, min(e.naturalWidth(b), shortWord))
		case s.Size[X].Kind == cssvalue.FitContent || s.NoWrap && in.shrinks:
			width = e.naturalWidth(b) + padding
		case in.shrinks || isTable || b.Kind >= Replaced:
			natural := e.naturalWidth(b) + padding
			width = min(natural, max(available, min(natural, shortWord)))
		default:
			width = available
		}
	}
	return bounded(s, X, width, in.within[X], padding)
}

// shortWord is the least width that wrapping squeezes text into.
const shortWord = 40

func isTablePart(d property.Display) bool { return d >= property.Table || d == property.InlineTable }

// isolates reports whether b keeps its children's margins and floats inside it.
func isolates(b *Box) bool {
	s := b.Style
	return b.Display != property.Block || s.Overflow[Y] >= property.Hidden || s.Contain.Layout || s.Contain.Paint ||
		b.Parent == nil || s.Position >= property.Absolute || s.Float != property.NoFloat ||
		b.Parent.Display.IsFlex() || b.Parent.Display.IsGrid()
}

func (e *engine) automaticHeight(b *Box, width, content float64) float64 {
	switch s := b.Style; {
	case s.AspectRatio > 0 && s.Overflow[Y] != property.Shown:
		return width / float64(s.AspectRatio)
	case s.AspectRatio > 0:
		return max(content, width/float64(s.AspectRatio))
	case b.Kind >= Replaced:
		return e.replacedHeight(b, width)
	case s.Contain.Size[Y] && !isTablePart(b.Display):
		return float64(s.IntrinsicSize[Y])
	case s.LineClamp > 0 && b.Display == property.FlowRoot:
		return min(content, float64(s.LineClamp)*s.LinePx())
	case e.roomy && s.Size[Y].Share > 0: // of a parent that may be stretched
		return max(content, unknownHeight)
	}
	return content
}

// frame is the content box of a container, from the corner of its border box.
type frame struct {
	origin Vector
	size   Vector // its height may be auto
}

func (f frame) space() space { return space{within: f.size, width: auto, height: auto} }

// content lays out b's children, and returns their height and their last margin.
func (e *engine) content(b *Box, in frame, marginTaken bool) (height, trailing float64) {
	switch s := b.Style; {
	case b.FirstChild == nil || b.Kind == Drawing:
		return 0, 0
	case b.Display.IsGrid():
		return e.grid(b, in), 0
	case s.Columns.IsSet() && !b.Display.IsFlex() && !b.FirstChild.onLine():
		return e.columns(b, in), 0
	case b.Display.IsFlex() && s.Flex.Column:
		return e.column(b, in), 0
	case isRow(b):
		return e.row(b, in), 0
	}
	return e.flow(b, in, marginTaken)
}

func isRow(b *Box) bool {
	return b.Display.IsFlex() && !b.Style.Flex.Column || b.Display == property.TableRow ||
		b.FirstChild != nil && b.FirstChild.Display == property.TableCell
}

// onLine reports whether b sits on a line, rather than stacking.
func (b *Box) onLine() bool {
	return b.Kind == Text || b.Kind == Break || b.Display.IsInlineLevel() || b.Display == property.Contents
}

// setAside handles a box that takes no space, and would have stood at a point.
func (e *engine) setAside(b *Box, at Vector, in frame) {
	switch {
	case b.Position() >= property.Absolute:
		b.Rect = Rect{at, at}
		e.positioned = append(e.positioned, b)
	case b.Kind == Text:
		b.Rect = Rect{at, at}
	default:
		e.item(b, in.space())
		margin := margins(b, in.size[X])
		place(b, at.Plus(Vector{margin[property.Left], margin[property.Top]}), in)
	}
}

// place puts a box at a point, and then where relative positioning moves it.
func place(b *Box, at Vector, in frame) { b.Rect = b.Rect.At(at.Plus(relativeOffset(b, in.size))) }

func relativeOffset(b *Box, within Vector) (offset Vector) {
	if b.Position() != property.Relative {
		return offset
	}
	inset := &b.Style.Inset
	for axis, sides := range sidesOf {
		start, end, reference := inset[sides[0]], inset[sides[1]], max(0, within[axis])
		if end.Kind == cssvalue.Definite && (start.Kind != cssvalue.Definite || axis == X && b.Parent != nil && b.Parent.Style.RTL) {
			offset[axis] = -end.Of(reference)
		} else if start.Kind == cssvalue.Definite {
			offset[axis] = start.Of(reference)
		}
	}
	return offset
}
