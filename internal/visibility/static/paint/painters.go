package paint

import (
	"math"

	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/layout"
)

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

func (s *scene) addPainter(l *layer, in *paintContext, displaced bool) {
	p := painter{l, l.rect}
	for c := in.clip; c != nil && c.outer != nil && c != l.scroller && s.Budget.Spend(css.StepsPerBox); c = c.outer {
		p.shown = p.shown.Intersect(c.rect)
		l.exact = l.exact && c.properties != "clip-path"
	}
	if p.shown.Size(x) < visibility.MinStrip || p.shown.Size(y) < visibility.MinStrip {
		return
	}
	s.painters.pending = append(s.painters.pending, p)
	if displaced {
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
