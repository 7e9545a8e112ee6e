package layout

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// The average advance of a Latin letter, in ems, in narrow and in wide fonts.
const (
	narrowLetter = 0.36
	wideLetter   = 0.6
)

// measurement is the size of a run of text.
type measurement struct {
	width  float64 // of its longest line, if none wraps
	breaks int     // that it keeps
	wraps  bool    // whether it has anywhere to wrap
}

func (e *engine) measure(b *Box) (m measurement) {
	s, text := b.Style, b.Node.Source.Data
	longest := 0
	if s.Spaces == property.CollapseSpaces {
		if b.letters == 0 {
			b.letters, b.wraps = countLetters(text)
		}
		longest, m.wraps = int(b.letters), b.wraps
	} else {
		for line := range strings.SplitSeq(text, "\n") {
			longest, m.breaks, m.wraps = max(longest, len(line)), m.breaks+1, true
		}
		m.breaks--
	}
	advance := narrowLetter
	if e.roomy {
		advance = wideLetter
	}
	m.width = float64(longest) * max(0, advance*s.FontPx()+s.LetterSpacing)
	if s.WordSpacing > 0 && m.breaks == 0 && e.budget.Spend(len(text)) {
		m.width += s.WordSpacing * float64(max(0, len(strings.Fields(text))-1))
	}
	return m
}

// countLetters returns the length of text with its spaces collapsed, in Latin
// letters. Those from U+3000 on, as in Chinese, count double and can wrap.
func countLetters(text string) (count int32, wraps bool) {
	afterSpace := false
	for i := range len(text) {
		switch c := text[i]; {
		case c > ' ' && c < 0x80, c >= 0xc0:
			count++
			if c >= 0xe3 || afterSpace && count > 1 {
				count, wraps = count+1, true
			}
			wraps = wraps || c >= 0xe0 // Thai and its like have no spaces
			afterSpace = false
		case css.IsSpace(c):
			afterSpace = true
		}
	}
	return count, wraps
}

// naturalWidth returns the width of b's content if no line wraps.
func (e *engine) naturalWidth(b *Box) float64 {
	if b.measuredAs != e.stamp() {
		b.natural, b.measuredAs = float32(e.measureContent(b)), e.stamp()
	}
	return float64(b.natural)
}

// stamp tells a width measured for this estimate from none, and from the other's.
func (e *engine) stamp() uint8 {
	if e.roomy {
		return 1
	}
	return 2
}

func (e *engine) measureContent(b *Box) float64 {
	switch {
	case b.Kind == Text:
		return e.measure(b).width
	case b.Kind >= Replaced:
		return e.replacedWidth(b)
	case b.Style.Contain.Size[X] && b.CanContain():
		return float64(b.Style.IntrinsicSize[X])
	}
	var widest, line float64
	sideBySide := isRow(b) || b.Display.IsGrid() && hasManyColumns(&b.Style.Grid)
	for child := b.FirstChild; child != nil && e.budget.Spend(css.StepsPerItem); child = child.Next {
		switch {
		case !child.inFlow():
		case child.Kind == Break:
			line = 0
		case sideBySide || child.onLine() || child.floats():
			line += e.outerWidth(child)
			widest = max(widest, line)
		default:
			widest, line = max(widest, e.outerWidth(child)), 0
		}
	}
	return widest
}

// outerWidth returns the width that a box would like, margins included.
func (e *engine) outerWidth(b *Box) float64 {
	if b.Kind == Text {
		return e.naturalWidth(b) + b.Style.FontPx()/4
	}
	margin := margins(b, 0)
	return e.preferredWidth(b, auto) + margin[property.Left] + margin[property.Right]
}

// preferredWidth returns the width that the border box of an element would like.
func (e *engine) preferredWidth(b *Box, within float64) float64 {
	s := &b.Style.Style
	edges := b.Edges(0)
	padding := edges[property.Left] + edges[property.Right]
	if b.IsInline() {
		return e.naturalWidth(b) + padding
	}
	width := declared(s, s.Size[X], within, padding)
	if width == auto {
		width = e.naturalWidth(b) + padding
	}
	return bounded(s, X, width, within, padding)
}

// The default size of a drawing or a frame.
const defaultWidth, defaultHeight = 300, 150

func (e *engine) replacedWidth(b *Box) float64 {
	switch {
	case b.Kind == Drawing && viewBoxRatio(b) > 0 && b.Style.Size[Y].Kind == cssvalue.Auto:
		return cssvalue.ViewportWidth
	case b.Kind == Drawing && viewBoxRatio(b) > 0 && b.Style.Size[Y].Share == 0:
		return b.Style.Size[Y].Of(0) / viewBoxRatio(b)
	case b.Kind == Drawing || e.roomy:
		return defaultWidth
	}
	return 0
}

func (e *engine) replacedHeight(b *Box, width float64) float64 {
	switch {
	case b.Kind == Drawing && viewBoxRatio(b) > 0:
		return width * viewBoxRatio(b)
	case b.Kind == Drawing:
		return defaultHeight
	case b.Node.Source.DataAtom == atom.Input:
		return b.Style.LinePx()
	case e.roomy:
		return max(width, unknownHeight)
	}
	return 0
}
