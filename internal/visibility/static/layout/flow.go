package layout

import (
	"math"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// flow lays out blocks under each other, and text and inline boxes in lines.
// Along a line it counts from the side on which text starts.
type flow struct {
	*engine
	frame
	container *Box

	y           float64 // the top of the current line
	margin      collapsed
	marginTaken bool // until the first content

	x, lineHeight        float64
	lineOpen, afterBreak bool
	lines                Lines // which the current one is

	floatStart, floatEnd  float64 // what floats take of the row, from the left and from the right
	floatTop, floatBottom float64
}

// collapsed is adjoining margins: the largest plus the most negative.
type collapsed struct{ positive, negative float64 }

func (c *collapsed) add(margin float64) {
	c.positive, c.negative = max(c.positive, margin), min(c.negative, margin)
}

func (c collapsed) size() float64 { return c.positive + c.negative }

func (e *engine) flow(b *Box, in frame, marginTaken bool) (height, trailing float64) {
	f := flow{engine: e, frame: in, container: b, marginTaken: marginTaken, lines: FirstLine}
	f.children(b)
	f.closeLine()
	if e.clearsFloats || isolates(b) {
		f.y = max(f.y, f.floatBottom-f.margin.size())
	}
	e.overhang = 0
	if f.floatBottom > 0 {
		e.overhang = in.origin[Y] + f.floatBottom
	}
	return max(f.y, 0), f.margin.size()
}

func (f *flow) children(parent *Box) {
	for b := parent.FirstChild; b != nil && f.budget.Spend(css.StepsPerItem); b = b.Next {
		switch {
		case !b.inFlow():
			f.setAside(b, f.staticPosition(b), f.frame)
		case b.Kind == Text:
			f.text(b)
		case b.Kind == Break:
			f.openLine()
			b.Rect = f.onLine(f.x, 0, 0)
			f.closeLine()
			f.afterBreak = true
			if b.Style.Clears {
				f.y = max(f.y, f.floatBottom)
			}
		case b.IsInline():
			f.inline(b)
		case b.floats():
			f.float(b)
		case b.onLine():
			f.atomic(b)
		default:
			f.stack(b)
		}
	}
}

func (f *flow) staticPosition(b *Box) Vector {
	switch {
	case !f.lineOpen:
		return f.origin.Plus(Vector{0, f.y + f.margin.size()})
	case b.Kind == Text || b.Style.Shown.IsInlineLevel():
		return f.onLine(f.x, 0, 0).Min
	}
	return f.origin.Plus(Vector{0, f.y + f.lineHeight})
}

// settleMargin turns the margins so far into space, since content follows.
func (f *flow) settleMargin() {
	f.y += f.margin.size()
	f.margin, f.marginTaken = collapsed{}, false
}

func (f *flow) openLine() {
	if f.lineOpen {
		return
	}
	f.settleMargin()
	s := f.container.Style
	f.x, f.lineHeight, f.lineOpen = 0, s.LinePx(), true
	if (f.lines == FirstLine || s.TextIndent.EachLine && f.afterBreak) != s.TextIndent.Hanging {
		f.x = s.TextIndent.Of(f.size[X])
	}
	if f.y < f.floatBottom && f.roomy {
		f.x += max(0, min(f.floatStart, f.size[X]-shortWord))
	}
	if share := alignment(s.TextAlign, s.RTL); share > 0 {
		f.x += share * max(0, f.size[X]-f.x-f.naturalWidth(f.container))
	}
}

// alignment returns how much of a line's spare room goes before its text.
func alignment(align property.Align, rtl bool) float64 {
	switch {
	case align == property.Center:
		return 0.5
	case align == property.End && !rtl, align == property.Start && rtl:
		return 1
	}
	return 0
}

func (f *flow) closeLine() {
	if f.lineOpen {
		f.y, f.lineOpen, f.lines = f.y+f.lineHeight, false, LaterLines
	}
}

// onLine returns the rectangle of something that starts at x on the current line.
func (f *flow) onLine(x, width, height float64) Rect {
	if f.container.Style.RTL {
		x = f.size[X] - x - width
	}
	return sized(width, height).Moved(f.origin.Plus(Vector{x, f.y}))
}

// drop returns how far below the top of the line something of a given height
// hangs: in the roomy estimate it sits at the bottom, and in the compact one at the top.
func (f *flow) drop(height float64) float64 {
	if f.roomy {
		return max(0, f.lineHeight-height)
	}
	return 0
}

func (f *flow) text(b *Box) {
	f.openLine()
	s := b.Style
	m := f.measure(b)
	line, start := s.LinePx(), f.x
	f.lineHeight, b.Lines = max(f.lineHeight, line), f.lines
	extraLines := float64(m.breaks)
	width, end := m.width, f.x+m.width
	if room := max(f.size[X], shortWord); !s.NoWrap && end > room && m.wraps {
		extraLines += max(1, math.Floor((min(f.x, room)+m.width)/room))
		width, end = room, math.Mod(min(f.x, room)+m.width, room)
	}
	if extraLines > 0 {
		start, width = min(start, 0), width-min(start, 0)
		b.Lines |= LaterLines
	}
	// Letters keep their height whatever the line's is, and are centred on it.
	letters := s.FontPx()
	b.Rect = f.onLine(start, width, letters+extraLines*line).Moved(Vector{0, (line-letters)/2 + f.drop(line)})
	if s.Vertical {
		b.Rect = b.Rect.Union(f.onLine(0, f.size[X], m.width))
	}
	f.x = end + letters/4
	if extraLines > 0 {
		f.y, f.lineHeight, f.lines = f.y+f.lineHeight+(extraLines-1)*line, line, LaterLines
		if m.breaks > 0 {
			f.x = 0
		}
	}
}

// inline lays out the children of an inline element where it stands, and gives it their bounds.
func (f *flow) inline(b *Box) {
	var start, end float64
	if b.Display == property.Inline {
		f.noteAnchor(b)
		margin, padding := resolve(&b.Style.Margin, f.size[X]), b.Edges(f.size[X])
		start, end = margin[property.Left]+padding[property.Left], margin[property.Right]+padding[property.Right]
		if f.container.Style.RTL {
			start, end = end, start
		}
	}
	if start != 0 {
		f.openLine()
		f.x += start
	}
	corner := f.staticPosition(b)
	bounds, found := Rect{corner, corner}, false
	f.children(b)
	for child := b.FirstChild; child != nil; child = child.Next {
		if !child.inFlow() {
			continue
		}
		unmoved := child.Rect.Moved(Vector{}.Minus(relativeOffset(child, f.size)))
		if !found {
			bounds, found = unmoved, true
		}
		bounds = bounds.Union(unmoved)
	}
	for child := b.FirstChild; child != nil; child = child.Next {
		child.Rect = child.Rect.Moved(Vector{}.Minus(bounds.Min))
	}
	if lowered := float64(b.Style.Lowered); lowered > 0 && found && b.Display == property.Inline {
		bounds, f.lineHeight = bounds.Moved(Vector{0, lowered}), max(f.lineHeight, lowered+b.Style.LinePx())
	}
	b.Rect, f.x = bounds.Moved(relativeOffset(b, f.size)), f.x+end
}

// atomic puts an inline block or an image on the line.
func (f *flow) atomic(b *Box) {
	in := f.space()
	in.shrinks = true
	f.block(b, in)
	margin := margins(b, f.size[X])
	width := b.Rect.Size(X) + margin[property.Left] + margin[property.Right]
	if f.lineOpen && f.x > 0 && f.x+width > f.size[X]+1 && !b.Parent.Style.NoWrap {
		f.closeLine()
	}
	f.openLine()
	height := b.Rect.Size(Y) + margin[property.Top] + margin[property.Bottom]
	place(b, f.onLine(f.x, width, 0).Min.Plus(Vector{margin[property.Left], margin[property.Top] + f.drop(height)}), f.frame)
	f.x, f.lineHeight = f.x+width, max(f.lineHeight, height)
}

func (f *flow) float(b *Box) {
	in := f.space()
	in.shrinks = true
	f.block(b, in)
	margin := margins(b, f.size[X])
	width := b.Rect.Size(X) + margin[property.Left] + margin[property.Right]
	top := f.y + f.margin.size()
	fits := f.floatStart+f.floatEnd+width <= f.size[X]+1 || !f.roomy && b.Style.Size[X].Kind != cssvalue.Definite
	if top >= f.floatBottom || b.Style.Clears || !fits {
		f.floatStart, f.floatEnd, f.floatTop = 0, 0, max(top, f.floatBottom)
	}
	x := f.floatStart
	if b.Style.Float == property.FloatLeft {
		f.floatStart += width
	} else {
		f.floatEnd += width
		x = f.size[X] - f.floatEnd
	}
	top = max(top, f.floatTop) + margin[property.Top]
	place(b, f.origin.Plus(Vector{x + margin[property.Left], top}), f.frame)
	f.floatBottom = max(f.floatBottom, top+b.Rect.Size(Y)+margin[property.Bottom])
}

// stack puts a block below what came before.
func (f *flow) stack(b *Box) {
	f.closeLine()
	in := f.space()
	in.marginTaken = sharesTopMargin(b)
	if !f.marginTaken {
		for inner := b; inner != nil; inner = firstBlock(inner) {
			f.margin.add(margins(inner, f.size[X])[property.Top])
		}
	}
	before := f.margin
	f.settleMargin()
	if b.Style.Clears || f.roomy && isolates(b) {
		f.y = max(f.y, f.floatBottom)
	}
	f.overhang = 0
	trailing := f.block(b, in)
	if isolates(b) {
		f.overhang = 0
	}
	margin := margins(b, f.size[X])
	place(b, f.origin.Plus(Vector{f.indent(b, &margin), f.y}), f.frame)
	if b.Rect.Size(Y) == 0 && !isolates(b) && !b.Style.Clears { // margins collapse through it
		f.y, f.margin = f.y-before.size(), before
	}
	f.floatBottom = max(f.floatBottom, f.y+f.overhang)
	f.y, f.lines = f.y+b.Rect.Size(Y), LaterLines
	f.margin.add(trailing)
	f.margin.add(margin[property.Bottom])
}

// indent returns where a block's left edge is, once automatic margins have shared the spare room.
func (f *flow) indent(b *Box, margin *[4]float64) float64 {
	spare := f.size[X] - b.Rect.Size(X) - margin[property.Left] - margin[property.Right]
	autoLeft, autoRight := b.Style.Margin[property.Left].Kind == cssvalue.Auto, b.Style.Margin[property.Right].Kind == cssvalue.Auto
	switch {
	case spare > 0 && autoLeft && autoRight:
		return spare / 2
	case spare > 0 && autoLeft, f.container.Style.RTL && (spare < 0 || !autoRight):
		return margin[property.Left] + spare
	}
	return margin[property.Left]
}

// sharesTopMargin reports whether the top margin of b's first block collapses with b's own.
func sharesTopMargin(b *Box) bool {
	padding := b.Style.Padding[property.Top]
	return padding.Px == 0 && padding.Share == 0 && b.Style.Border[property.Top].Width() == 0 && !isolates(b) && !b.Style.Columns.IsSet()
}

// firstBlock returns the child whose top margin collapses with b's, or nil.
func firstBlock(b *Box) *Box {
	if b.FirstChild == nil || b.FirstChild.Kind == Text || !sharesTopMargin(b) {
		return nil
	}
	for child := b.FirstChild; child != nil; child = child.Next {
		if child.inFlow() && !child.floats() {
			if child.onLine() {
				break
			}
			return child
		}
	}
	return nil
}
