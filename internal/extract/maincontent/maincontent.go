// Package maincontent tells a page's own content from the site around it. It
// only labels blocks that are visible already.
//
// Rules find the navigation and the footers. A small neural network (model.go)
// then rates each other block from its features (sample.go), and the likeliest are
// kept (choose.go), with what a reader would miss among them (complete.go).
// training/maincontent makes the weights.
package maincontent

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
)

// Box is an element that holds blocks[Start:End].
type Box struct {
	Element         *html.Node // may be nil
	Tag             atom.Atom
	ID, Class, Role string
	Start, End      int
}

// Page is what extraction found in a document.
type Page struct {
	Blocks   []page.Block
	Linked   []int     // for each block, the bytes of its text that are in links
	Openings []Opening // for each block
	Boxes    []Box     // in the order in which they end, inner ones first
	About    About
}

// Label sets Main and Region on the page's blocks.
func Label(p Page) { shipped().Label(p) }

// LabelRegions is [Label] without the model, which is most of its cost. It leaves Main unset.
func LabelRegions(p Page) { newLayout(p) }

// Label is the package's Label with other weights than the shipped ones.
func (m *Model) Label(p Page) {
	l := newLayout(p)
	if !l.needsModel() {
		l.keepContentRegion()
		l.labelTitle(l.findHeadline())
		return
	}
	f := l.measure()
	f.choose(m.rate(f))
	f.complete()
	f.labelTitle(f.headline)
}

// newLayout labels the regions, and adds a last box that holds all blocks.
func newLayout(p Page) *layout {
	blocks, linked, boxes := p.Blocks, p.Linked, append(p.Boxes, Box{End: len(p.Blocks)})
	l := &layout{blocks: blocks, linked: linked, openings: p.Openings, boxes: boxes, about: p.About, hints: make([]hint, len(boxes))}
	for i := range boxes {
		l.hints[i] = hintOf(&boxes[i])
	}
	l.text = l.sum(func(i int) int { return len(blocks[i].Text) })
	l.links = l.sum(func(i int) int { return linked[i] })
	l.prose = l.sum(l.proseOf)
	l.labelRegions()
	return l
}

type layout struct {
	blocks   []page.Block
	linked   []int
	openings []Opening
	boxes    []Box
	about    About
	hints    []hint

	text, links, prose sums // in bytes
}

// sums holds running totals over blocks, so that any box is measured at once.
type sums []int32 // limit.TextBytes keeps them small

func (l *layout) sum(of func(block int) int) sums {
	s := make(sums, len(l.blocks)+1)
	for i := range l.blocks {
		s[i+1] = s[i] + int32(of(i))
	}
	return s
}

func (s sums) in(b *Box) int        { return int(s[b.End] - s[b.Start]) }
func (s sums) all() int             { return int(s[len(s)-1]) }
func (s sums) before(block int) int { return int(s[block]) }

// cover returns, for each block, whether it is in a box that matches.
func (l *layout) cover(matches func(*Box, hint) bool) []bool {
	change := make([]int32, len(l.blocks)+1)
	for i := range l.boxes {
		if b := &l.boxes[i]; matches(b, l.hints[i]) {
			change[b.Start]++
			change[b.End]--
		}
	}
	covered, open := make([]bool, len(l.blocks)), int32(0)
	for i := range covered {
		open += change[i]
		covered[i] = open > 0
	}
	return covered
}

// shortLine is how much of any block is taken for a label or a caption.
const shortLine = 40

// proseOf returns how much of a block reads as running text.
func (l *layout) proseOf(i int) int {
	b := &l.blocks[i]
	unlinked := len(b.Text) - l.linked[i]
	switch {
	case b.Kind == page.Title || 2*l.linked[i] > len(b.Text):
		return 0
	case b.Kind == page.Code || b.Kind == page.Cell:
		return unlinked / 2
	}
	if b.Container != nil && l.linked[i] == 0 {
		return max(unlinked-shortLine, unlinked/3) // ingredients and features are short
	}
	return max(unlinked-shortLine, 0)
}

func (l *layout) labelRegions() {
	inArticle := l.cover(func(b *Box, h hint) bool { return h&(article|mainPart) != 0 || b.Tag == atom.Blockquote })
	headlines := l.sum(func(i int) int { return count(l.blocks[i].Level == 1) })
	// An unclosed or misnamed element may hold the whole page.
	isMinor := func(b *Box) bool { return 2*l.prose.in(b) <= l.prose.all() && headlines.in(b) == 0 }
	isMostlyLinks := func(b *Box) bool { return 2*l.links.in(b) > l.text.in(b) }

	navigation := l.cover(func(b *Box, h hint) bool {
		switch {
		case h&declaredNavigation != 0:
			return isMinor(b) || isMostlyLinks(b)
		case h&(namedNavigation|header) != 0:
			return !inArticle[b.Start] && isMinor(b) && isMostlyLinks(b)
		}
		return false
	})
	footers := l.cover(func(b *Box, h hint) bool {
		isLast := l.prose.before(b.End) >= l.prose.all()*9/10
		return h&footer != 0 && !inArticle[b.Start] && isLast && (isMinor(b) || b.Tag == atom.Footer && l.prose.in(b) < 500)
	})
	for i := range l.blocks {
		switch {
		case footers[i]:
			l.blocks[i].Region = page.Footer
		case navigation[i]:
			l.blocks[i].Region = page.Navigation
		}
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
