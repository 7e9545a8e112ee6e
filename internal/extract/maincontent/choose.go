package maincontent

import "example.com/plainview/internal/model/page"

// leastProse is the shortest content that is chosen with any confidence.
const leastProse = 150

// labelMain chooses the box with the most prose and the least else, and leaves
// out the clutter in it. When unsure, it chooses everything.
func (l *layout) labelMain() {
	clutter := l.findClutter()
	prose := l.sum(func(i int) int { return l.proseOf(i) * count(!clutter[i]) })
	best := l.bestBox(prose, clutter)
	if best == nil || prose.in(best) < leastProse {
		for i := range l.blocks {
			l.blocks[i].Main = true
		}
		return
	}
	best = l.widen(best, clutter)
	// Where links are the content, as in an index, lists of them stay.
	isIndex := l.links.in(best) > prose.in(best)
	linkLists := l.cover(func(b *Box, _ hint) bool {
		return !isIndex && b.End-b.Start > 1 && b.End-b.Start < best.End-best.Start && l.isLinkList(b)
	})
	for i := best.Start; i < best.End; i++ {
		l.blocks[i].Main = !clutter[i] && (!linkLists[i] || l.blocks[i].Kind == page.Cell)
	}
	l.dropBareHeadings(best)
	l.addHeadline(best, clutter)
}

// widen returns the page's <main> if best is only a small part of it that nothing
// names as an article, as on a listing or a product's page. It returns the whole
// page if best is a scrap of that.
func (l *layout) widen(best *Box, clutter []bool) *Box {
	text := l.sum(func(i int) int { return len(l.blocks[i].Text) * count(!clutter[i]) })
	named := false
	for i := range l.boxes {
		b := &l.boxes[i]
		if b.Start > best.Start || b.End < best.End {
			continue
		}
		named = named || l.hints[i]&(article|body|mainPart) != 0 && 5*text.in(best) > text.in(b)
		isSmall := 2*text.in(best) < text.in(b)
		switch h := l.hints[i]; {
		case h&mainPart != 0 && isSmall:
			return b
		case i == len(l.boxes)-1 && 5*text.in(best) < text.in(b) && l.prose.in(best) < 8*leastProse && !named:
			return b
		case h&(article|body) != 0 && !isSmall && l.prose.in(best) > 4*leastProse:
			return best
		}
	}
	return best
}

func (l *layout) isLinkList(b *Box) bool {
	return 10*l.links.in(b) > 6*l.text.in(b) && 10*l.prose.in(b) < l.text.in(b)
}

// findClutter returns, for each block, whether its element's names rule it out.
// Names mislead, so they never rule out most of the prose.
func (l *layout) findClutter() []bool {
	inComments := l.cover(func(_ *Box, h hint) bool { return h&comments != 0 })
	prose := l.sum(func(i int) int { return l.proseOf(i) * count(!inComments[i] && l.blocks[i].Region == page.Content) })
	isThread := prose.all() < 4*leastProse
	if isThread {
		prose = l.prose
	}
	namedAs := func(kinds hint) []bool {
		return l.cover(func(b *Box, h hint) bool { return h&kinds != 0 && 2*prose.in(b) < prose.all() })
	}
	kinds := aside | teaser | trimming | footer | namedNavigation
	if !l.hasManyVoices(prose) {
		kinds |= byline
	}
	clutter := namedAs(kinds)
	// Some sites build whole pages of what they call teasers.
	if lost := l.sum(func(i int) int { return int(prose[i+1]-prose[i]) * count(clutter[i]) }); 2*lost.all() > prose.all() && !l.hasArticle(prose) {
		clutter = namedAs(aside | footer | namedNavigation)
	}
	for i := range clutter {
		clutter[i] = clutter[i] || inComments[i] && !isThread || l.blocks[i].Region != page.Content
	}
	return clutter
}

// hasManyVoices reports whether bylines stand all through the prose, as in a
// forum, where it matters who said what.
func (l *layout) hasManyVoices(prose sums) bool {
	voices, first, last := 0, 0, 0
	for i := range l.boxes {
		at := prose.before(l.boxes[i].Start)
		if l.hints[i]&byline == 0 || voices > 0 && at <= last {
			continue
		}
		if voices++; voices == 1 {
			first = at
		}
		last = at
	}
	return voices > 3 && 2*(last-first) > prose.all() && !l.hasLongStretch(prose)
}

// hasLongStretch reports whether one article or post has most of the prose.
func (l *layout) hasLongStretch(prose sums) bool {
	for i := range l.boxes {
		if l.hints[i]&(article|body) != 0 && 2*prose.in(&l.boxes[i]) > prose.all() {
			return true
		}
	}
	return false
}

func (l *layout) hasArticle(prose sums) bool {
	for i := range l.boxes {
		if l.hints[i]&(article|body) != 0 && prose.in(&l.boxes[i]) > 4*leastProse {
			return true
		}
	}
	return false
}

func (l *layout) bestBox(prose sums, clutter []bool) *Box {
	noise := l.sum(func(i int) int {
		if clutter[i] {
			return min(len(l.blocks[i].Text), 2*shortLine) / 2
		}
		if l.proseOf(i) > 0 {
			return 0
		}
		return l.linked[i] + shortLine/4
	})
	var best *Box
	bestScore := 0.0
	for i := range l.boxes {
		b := &l.boxes[i]
		if prose.in(b) == 0 {
			continue
		}
		// An F-measure: the share of the page's prose, against the share of the box that is prose.
		recall := float64(prose.in(b)) / float64(prose.all())
		precision := float64(prose.in(b)) / float64(prose.in(b)+noise.in(b))
		score := recall * precision
		switch h := l.hints[i]; {
		case h&body != 0:
			score *= 1.3
		case h&(article|mainPart) != 0:
			score *= 1.2
		}
		if score > bestScore {
			best, bestScore = b, score
		}
	}
	return best
}

// dropBareHeadings leaves out the headings of what was left out.
func (l *layout) dropBareHeadings(best *Box) {
	const none, text = 0, 7
	next := none // the level of the next main block
	for i := best.End - 1; i >= best.Start; i-- {
		switch b := &l.blocks[i]; {
		case !b.Main:
		case b.Kind != page.Heading:
			next = text
		case b.Level > 1 && next <= b.Level && (i+1 == best.End || !l.blocks[i+1].Main):
			b.Main = false
		default:
			next = b.Level
		}
	}
}

// addHeadline adds the headline and the lead, which often stand above the text's own box.
func (l *layout) addHeadline(best *Box, clutter []bool) {
	const furthest = 25 // blocks
	for i := best.Start; i < best.End; i++ {
		if l.blocks[i].Level == 1 {
			l.blocks[i].Main = true
			return
		}
	}
	for i := best.Start - 1; i >= max(best.Start-furthest, 0); i-- {
		if l.blocks[i].Level != 1 || l.blocks[i].Region != page.Content {
			continue
		}
		l.blocks[i].Main = true
		for j := i + 1; j < best.Start; j++ {
			l.blocks[j].Main = !clutter[j] && l.proseOf(j) > shortLine
		}
		return
	}
}
