package sight

import (
	"math"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/property"
)

// layer is a box that paints something, or changes the colours of its content.
type layer struct {
	box   *layout.Box
	outer *layer
	// backdrop is what it paints, or nil.
	backdrop *property.Background
	turn     turn
	rect     layout.Rect
	end      int32 // the order of its last descendant
	scroller *clip
	closed   *layout.Box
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
}

// encloses reports whether the box of a given order is l's or is inside it.
func (l *layer) encloses(order int32) bool { return l.turn.order <= order && order <= l.end }

// picture stands for content of any colour.
var picture = property.Background{Layers: property.Layers{Images: []cssvalue.Image{{Unknown: true}}}}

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
	case b.Kind == layout.Graphic:
		return shapeBackdrop(b)
	case b.Node.Source.DataAtom == atom.Img && !style.HasBackground():
		address, _ := b.Node.Attr("src")
		if image := s.Picture(address); !image.Unknown && !hasAttribute(b.Node.Source, "srcset") {
			return &property.Background{Color: image.Colors[0]}, true
		}
		return &picture, false
	case b.Kind == layout.Replaced && !style.HasBackground(), b.Kind == layout.Drawing && b.Unstyled,
		style.Content != nil && style.Content.Image:
		return &picture, false
	case style.HasBackground() || style.BackdropFilter != nil:
		return &style.Background, !b.IsInline()
	}
	return nil, false
}

func shapeBackdrop(b *layout.Box) (backdrop *property.Background, fills bool) {
	switch name, s := b.Node.Source.Data, b.Style; name {
	case "image", "use":
		return &picture, false
	case "rect", "circle", "ellipse", "path", "polygon", "polyline":
		if s.Fill.Server != "" {
			return &picture, false
		}
		return &property.Background{Color: s.Fill.Resolve(s.Color).Faded(s.FillOpacity)}, name == "rect" || b.Rectangular
	}
	return nil, false
}

// paint adds the layer of b, if it has one.
func (s *scene) paint(b *layout.Box, inner *setting, rect layout.Rect, upright bool) *layer {
	style := &b.Style.Style
	backdrop, fills := s.backdropOf(b)
	if backdrop == nil && !style.HasEffects() || b.Display == property.Contents {
		return nil
	}
	l := s.layers.Next()
	*l = layer{
		box: b, outer: inner.layer, backdrop: backdrop, turn: s.backgroundTurn(b, inner.group), rect: rect,
		scroller: inner.clip.scroller, closed: inner.closed, opacity: style.Opacity, context: inner.group.groupOrder(),
		plain: inner.layer.plain && !style.HasEffects(), exact: fills && upright && inner.turnedAway == nil, upright: upright,
	}
	if len(style.Mask.Images) > 0 {
		l.opacity, l.exact = l.opacity*s.maskOpacity(b, style.Mask.Images), false
	}
	l.total = inner.layer.total * l.opacity * opacityOf(style) / max(style.Opacity, 1e-6)
	if cause := b.Node.Hidden; cause != nil && cause.At == b.Node && opacityOf(style) < 1 {
		// It is marked as transparent already. What is in it is judged as it would be once revealed.
		l.opacity, l.total, l.exact, inner.closed = 1, inner.layer.total, false, b
		l.closed, l.revealed = b, true
	}
	if inner.layer = l; b == s.Root {
		l.rect = l.outer.rect
	} else if backdrop != nil && !backdrop.InText {
		s.addPainter(l, inner)
	}
	return l
}

// painterIndex finds the layers that paint near a run, by bands of the page.
type painterIndex struct {
	all, displaced bands
	// pending is those not yet filed under all, which most pages never ask.
	pending []painter
}

type painter struct {
	*layer
	shown layout.Rect // the part of its rectangle that is not clipped
}

type bands struct {
	byBand map[int][]painter
	tall   []painter
}

const (
	bandHeight = 512
	mostBands  = 8 // that one painter is filed under
)

func bandOf(top float64) int { return int(max(-1, min(top/bandHeight, math.MaxInt32))) }

func (s *scene) addPainter(l *layer, in *setting) {
	p := painter{l, l.rect}
	for c := in.clip; c != nil && c.outer != nil && c != l.scroller && s.Budget.Spend(2); c = c.outer {
		p.shown = p.shown.Intersect(c.rect)
		l.exact = l.exact && c.properties != "clip-path"
	}
	if p.shown.Size(x) < thinnest || p.shown.Size(y) < thinnest {
		return
	}
	s.painters.pending = append(s.painters.pending, p)
	if in.displaced {
		s.painters.displaced.add(p)
	}
}

func (b *bands) add(p painter) {
	first, last := bandOf(p.shown.Min[y]), bandOf(p.shown.Max[y])
	if last-first >= mostBands || p.scroller != nil && p.scroller.fixed {
		b.tall = append(b.tall, p)
		return
	}
	if b.byBand == nil {
		b.byBand = map[int][]painter{}
	}
	for band := first; band <= last; band++ {
		b.byBand[band] = append(b.byBand[band], p)
	}
}

// near returns two lists, which hold the painters that may lie at a height:
// the displaced ones, or all.
func (i *painterIndex) near(height float64, all bool) [2][]painter {
	b := &i.displaced
	if all {
		for _, p := range i.pending {
			i.all.add(p)
		}
		b, i.pending = &i.all, nil
	}
	return [2][]painter{b.tall, b.byBand[bandOf(height)]}
}
