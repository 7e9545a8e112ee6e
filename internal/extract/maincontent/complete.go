package maincontent

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
)

// notText are the hints of what is no part of a page's running text.
const notText = aside | teaser | trimming | byline | comments | namedNavigation | declaredNavigation

// complete adds what a reader would miss among the chosen blocks. The reference texts
// that the model learns from often leave these out, so it cannot be trusted with them.
func (f *features) complete() {
	chosen := f.sum(func(i int) int {
		return len(f.blocks[i].Text) * count(f.blocks[i].Main && f.blocks[i].Kind != page.Title)
	})
	content := f.contentBox(chosen)
	for i := range f.blocks {
		b := &f.blocks[i]
		b.Main = b.Main || b.Region == page.Content && (f.isNote(i, content, chosen) || f.isPrice(i, chosen) || f.isSpeaker(i, chosen))
	}
	f.addIndex(chosen)
	f.completeTables(chosen)
	f.fillGaps()
	f.fillText(chosen)
	f.fillManual(content, chosen)
	f.addMarks()
	f.addHeadings()
}

// contentBox returns the smallest box that holds nearly all of the chosen text, and
// the headline if that stands shortly before it.
func (f *features) contentBox(chosen sums) int32 {
	const furthest = 25 // blocks
	for i := range f.boxes {
		b := &f.boxes[i]
		missesHeadline := f.headline > 0 && f.headline < b.Start && b.Start-f.headline <= furthest
		if 10*chosen.in(b) >= 9*chosen.all() && !missesHeadline {
			return int32(i)
		}
	}
	return int32(len(f.boxes) - 1)
}

// isNote reports whether block i is a warning, a caption, a footnote or code that belongs to the content.
func (f *features) isNote(i int, content int32, chosen sums) bool {
	n := &f.nodes[f.inner[i]]
	note := n.nearest(warning | caption | footnote)
	switch {
	case f.blocks[i].Kind == page.Code:
		note = f.inner[i]
	case note < 0 || 2*f.text.in(&f.boxes[note]) > f.text.in(&f.boxes[content]) && f.hints[note]&footnote == 0:
		return false // a class such as "note" may be on a whole layout
	}
	// A note may itself be an <aside>.
	if f.isInClutter(f.nodes[note].parent, chosen) {
		return false
	}
	within := &f.boxes[content]
	if n.within(footnote) {
		return i >= within.Start
	}
	return i >= within.Start && i < within.End
}

// isInClutter reports whether a box is, or is in, a sidebar, a teaser or a comment of which nothing was chosen.
func (f *features) isInClutter(box int32, chosen sums) bool {
	clutter := f.nodes[box].nearest(aside | teaser | comments | footer)
	return clutter >= 0 && chosen.in(&f.boxes[clutter]) == 0 && f.hints[clutter]&(warning|footnote) == 0
}

// isPrice reports whether block i is the price of something that was chosen: it is in
// a card whose text was, or is the first price under the headline.
func (f *features) isPrice(i int, chosen sums) bool {
	const furthest = 12 // blocks
	if !f.stats[i].hasPrice || len(f.blocks[i].Text) > 2*shortLine {
		return false
	}
	// A shop's price is often in a <form>, which counts as clutter.
	clutter := f.nodes[f.inner[i]].nearest(aside | teaser)
	isBeside := clutter >= 0 && f.boxes[clutter].Tag != atom.Form && f.isInClutter(f.inner[i], chosen)
	if after := i - f.headline; f.headline > 0 && after > 0 && after <= furthest && !isBeside {
		// A sale has two, side by side.
		if earlier := f.prices.before(i) - f.prices.before(f.headline); earlier == 0 || earlier == 1 && f.stats[i-1].hasPrice {
			return true
		}
	}
	n := &f.nodes[f.inner[i]]
	for _, box := range [...]int32{n.around[0], n.repeated} {
		if box >= 0 && f.boxes[box].End-f.boxes[box].Start <= furthest && 3*chosen.in(&f.boxes[box]) > f.text.in(&f.boxes[box]) {
			return true
		}
	}
	return false
}

// isSpeaker reports whether block i names who wrote a chosen post of a thread.
func (f *features) isSpeaker(i int, chosen sums) bool {
	const furthest, leastPosts = 3, 3
	n := &f.nodes[f.inner[i]]
	if !n.within(byline) || len(f.blocks[i].Text) > shortLine || f.styleSize[f.style[i]].blocks < leastPosts {
		return false
	}
	isFirstLine := f.boxes[n.nearest(byline)].Start == i
	return isFirstLine && chosen.in(&Box{Start: i, End: min(i+1+furthest, len(f.blocks))}) > 2*shortLine && !f.isInClutter(f.inner[i], chosen)
}

// addIndex keeps the links of a page that is a table of contents: they follow the headline
// in its own element, and outweigh all else there.
func (f *features) addIndex(chosen sums) {
	const leastLinks = 8
	for i := range f.boxes {
		b, parent := &f.boxes[i], &f.boxes[f.nodes[i].parent]
		isLinks := b.End-b.Start >= leastLinks && 10*f.links.in(b) >= 9*f.text.in(b) && f.hints[i]&(notText|footer) == 0
		followsHeadline := f.headline > 0 && parent.Start <= f.headline && f.headline < b.Start
		if !isLinks || !followsHeadline || f.text.in(b) < 2*(f.text.in(parent)-f.text.in(b)) || 10*chosen.in(parent) < 9*chosen.all() {
			continue
		}
		for j := b.Start; j < b.End; j++ {
			f.blocks[j].Main = f.blocks[j].Main || f.blocks[j].Region == page.Content
		}
	}
}

// completeTables keeps a table whole or not at all, since a missing cell reads as an empty one.
func (f *features) completeTables(chosen sums) {
	var end int
	for start := 0; start < len(f.blocks); start = end {
		end = start + 1
		slot := f.blocks[start].Slot
		if slot == nil {
			continue
		}
		for end < len(f.blocks) && f.blocks[end].Slot != nil && f.blocks[end].Slot.Table == slot.Table {
			end++
		}
		table := &Box{Start: start, End: end}
		isInText := start > 1 && end < len(f.blocks) && f.blocks[start-1].Main && f.blocks[end].Main
		for i := start; i < end; i++ {
			f.blocks[i].Main = isInText || 4*chosen.in(table) >= f.text.in(table)
		}
	}
}

// fillGaps keeps a few blocks that were left out between two of their own style,
// such as one step of a list.
func (f *features) fillGaps() {
	const longest = 3 // blocks
	last := 0
	for i := 1; i < len(f.blocks); i++ {
		if f.style[i] != f.style[i-1] {
			last = 0
		}
		if !f.blocks[i].Main {
			continue
		}
		if last > 0 && i-last <= longest+1 {
			for j := last + 1; j < i; j++ {
				f.blocks[j].Main = true
			}
		}
		last = i
	}
}

// fillText keeps the plain blocks in the midst of an element that was nearly all chosen,
// such as a list of terms in a manual.
func (f *features) fillText(chosen sums) {
	// host is, for each box, the smallest around it that holds chosen text.
	host := make([]int32, len(f.boxes))
	for i := int32(len(host) - 1); i >= 0; i-- {
		host[i] = host[f.nodes[i].parent]
		if chosen.in(&f.boxes[i]) > 0 || f.nodes[i].parent == i {
			host[i] = i
		}
	}
	for i := range f.blocks {
		b, box := &f.blocks[i], host[f.inner[i]]
		around, other := &f.boxes[box], f.nodes[f.inner[i]].nearest(notText)
		isInMidst := chosen.before(i) > chosen.before(around.Start) && chosen.before(i) < chosen.before(around.End)
		isPlain := b.Region == page.Content && b.Slot == nil && f.linked[i] == 0 && f.copyCount[f.copies[i]].blocks == 1 && (other < 0 || other >= box)
		b.Main = b.Main || isInMidst && isPlain && 10*chosen.in(around) >= 8*f.text.in(around)
	}
}

// fillManual keeps all the text of a page with much code. A manual's signatures and
// version notes are short and repeat, as clutter does.
func (f *features) fillManual(content int32, chosen sums) {
	code := f.sum(func(i int) int {
		b := &f.blocks[i]
		return count(b.Main && (b.Kind == page.Code || slices.ContainsFunc(b.Spans, func(s page.Span) bool { return s.Kind == page.InlineCode })))
	})
	within := &f.boxes[content]
	if 10*code.in(within) < within.End-within.Start || 10*chosen.in(within) < 8*f.text.in(within) {
		return
	}
	for i := within.Start; i < within.End; i++ {
		b, other := &f.blocks[i], f.nodes[f.inner[i]].nearest(notText)
		isInMidst := chosen.before(i) > 0 && chosen.before(i) < chosen.all()
		b.Main = b.Main || isInMidst && b.Region == page.Content && (other < 0 || other >= content)
	}
}

// addMarks keeps the name of a tab, and the warning over an example, with the text that follows.
// Without them, code under "Incorrect" would pass for code to copy.
func (f *features) addMarks() {
	const furthest = 3 // blocks
	kept := -1         // the next block that is kept, unless a tab starts before it
	for i := len(f.blocks) - 1; i >= 0; i-- {
		b := &f.blocks[i]
		isTab := strings.HasPrefix(b.Text, "[tab: ")
		b.Main = b.Main || kept > 0 && (isTab && kept-i <= furthest || kept == i+1 && strings.HasPrefix(b.Text, "[example that "))
		if isTab {
			kept = -1
		} else if b.Main {
			kept = i
		}
	}
}

// addHeadings keeps the headline, and each heading that stands right above kept text.
func (f *features) addHeadings() {
	for i := len(f.blocks) - 2; i >= 0; i-- {
		b, next := &f.blocks[i], &f.blocks[i+1]
		headsNext := next.Main && (next.Kind != page.Heading || next.Level > b.Level)
		if b.Kind == page.Heading && b.Region == page.Content && (headsNext || i == f.headline) {
			b.Main = true
		}
	}
}
