package paint

import (
	"math"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
)

// layer is a box that paints something, or changes the colours of its content.
type layer struct {
	box   *layout.Box
	outer *layer
	// backdrop is what it paints, or nil.
	backdrop   *property.Background
	paintOrder paintOrder
	rect       layout.Rect
	end        int32 // the order of its last descendant
	scroller   *clip
	closed     *layout.Box
	// context is the order of the stacking context that it is painted into.
	context int32

	// opacity is its own, with that of its mask. total includes its ancestors'.
	opacity, total float32
	// plain is true if neither it nor an ancestor changes colours.
	plain bool
	// exact is true if it paints all of rect, and nothing can be seen through its edges.
	exact bool
	// upright is true if it is neither turned nor mirrored.
	upright bool
	// revealed is true if its transparency is set aside.
	revealed bool
	// isDecoration is true for a part of a border, an outline, a shadow or a stroke. Nothing is inside it.
	isDecoration bool
}

// encloses reports whether the box of a given order is l's or is inside it.
func (l *layer) encloses(order int32) bool { return l.paintOrder.order <= order && order <= l.end }

// picture stands for content of any colour.
var picture = property.Background{Layers: property.Layers{Tiles: []property.Tile{{Image: cssvalue.Image{Unknown: true}}}}}

// canvas returns the layer behind everything.
func (s *scene) canvas() *layer {
	everywhere := layout.Rect{Min: layout.Vector{-math.MaxFloat32, -math.MaxFloat32}, Max: layout.Vector{math.MaxFloat32, math.MaxFloat32}}
	l := &layer{rect: everywhere, end: math.MaxInt32, opacity: 1, total: 1, plain: true}
	l.backdrop = &property.Background{Color: cssvalue.Canvas(s.Root.Style.Dark)}
	return l
}

// backdropOf returns what b paints, and whether that fills its rectangle.
func (s *scene) backdropOf(b *layout.Box) (backdrop *property.Background, fills bool) {
	style := b.Style
	switch {
	case b == s.Root && s.onCanvas.Style.HasBackground():
		return &s.onCanvas.Style.Background, true
	case b == s.onCanvas || style.Invisible:
		return nil, false
	case b.Kind == layout.Graphic && b.Node.Source.Data != "foreignObject":
		return s.shapeBackdrop(b)
	case b.Node.Source.DataAtom == atom.Img && !style.HasBackground():
		address, _ := b.Node.Attr("src")
		if image := s.Picture(address); !image.Unknown && !selector.HasAttribute(b.Node.Source, "srcset") {
			return &property.Background{Color: image.Colors[0]}, true
		}
		return &picture, false
	case b.Kind == layout.Replaced && !style.HasBackground(), b.Kind == layout.Drawing && b.Unstyled,
		style.Content != nil && style.Content.Image:
		return &picture, false
	case style.HasBackground() || style.BackdropFilter != nil:
		return &style.Background, isOnePiece(b)
	}
	return s.columns[b].background, true
}

// isOnePiece reports whether b is a rectangle, as an inline box is only on a single line.
func isOnePiece(b *layout.Box) bool {
	only := b.FirstChild
	return !b.IsInline() || only != nil && only.Next == nil && only.Kind == layout.Text && b.Rect.Size(y) <= b.Style.FontPx()+1
}

func (s *scene) shapeBackdrop(b *layout.Box) (backdrop *property.Background, fills bool) {
	switch name, style := b.Node.Source.Data, b.Style.Inherited; name {
	case "image", "use":
		return &picture, false
	case "rect", "circle", "ellipse", "path", "polygon", "polyline":
		return svgBackdrop(s.svgColors(style.Fill, style, style.FillOpacity)), name == "rect" || b.Rectangular
	}
	return nil, false
}

func svgBackdrop(colors []cssvalue.Color) *property.Background {
	if len(colors) == 1 {
		return &property.Background{Color: colors[0]}
	}
	return &property.Background{Layers: property.Layers{Tiles: []property.Tile{{Image: cssvalue.Image{Colors: colors}}}}}
}

// paint adds the layer of b, if it has one.
func (s *scene) paint(b *layout.Box, inner *paintContext, rect layout.Rect, upright bool) *layer {
	style := &b.Style.Style
	backdrop, fills := s.backdropOf(b)
	if backdrop == nil && !style.HasEffects() && !hasDecorations(b) || b.Display == property.Contents {
		return nil
	}
	l := s.layers.Next()
	*l = layer{
		box: b, outer: inner.layer, backdrop: backdrop, paintOrder: s.backgroundOrder(b, inner.group), rect: rect,
		scroller: inner.clip.scroller, closed: inner.closed, opacity: style.Opacity, context: inner.group.groupOrder(),
		plain: inner.layer.plain && !style.HasEffects(), exact: fills && upright && inner.turnedAway == nil, upright: upright,
	}
	if len(style.Mask.Tiles) > 0 {
		l.opacity, l.exact = l.opacity*s.maskOpacity(b, spot{}), false
	}
	l.total = inner.layer.total * l.opacity * opacityOf(style) / max(style.Opacity, 1e-6)
	if cause := b.Node.Hidden; cause != nil && cause.At == b.Node && opacityOf(style) < 1 {
		// It is marked as transparent already. What is in it is checked as it would be once revealed.
		l.opacity, l.total, l.exact, inner.closed = 1, inner.layer.total, false, b
		l.closed, l.revealed = b, true
	}
	inner.layer = l
	if b == s.Root {
		l.rect = l.outer.rect
	} else if backdrop != nil && !backdrop.InLetters() {
		s.addPainter(l, inner, inner.displaced)
	}
	if hasDecorations(b) && !style.Invisible {
		s.paintDecorations(l, inner, upright && inner.turnedAway == nil && !l.revealed)
	}
	return l
}
