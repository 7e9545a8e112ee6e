package maincontent

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
)

const (
	// leastText is the size, in bytes, under which a page has too little to choose from.
	leastText = 300
	// mostBlocks bounds the model's time and memory. A longer page is a manual or a
	// table, and nearly all content.
	mostBlocks = 20_000
)

// needsModel is false for a page that is very short or very long, and for a document
// with no site around it, such as Markdown.
func (l *layout) needsModel() bool {
	if len(l.blocks) > mostBlocks || l.sum(func(i int) int { return len(l.blocks[i].Text) * count(l.isRated(i)) }).all() < leastText {
		return false
	}
	for i := range l.boxes {
		b := &l.boxes[i]
		isWholePage := b.Tag == atom.Html || b.Tag == atom.Body
		isSitePart := l.hints[i]&^(warning|caption|footnote) != 0 && (b.ID == "" || b.Class != "")
		if !isWholePage && (isSitePart || b.End-b.Start > 1 && (b.Tag == atom.Div || b.Tag == atom.Td || b.Tag == atom.Nav)) {
			return true
		}
	}
	return false
}

// keepContentRegion keeps all but navigation and footers, or those too if there is nothing else.
func (l *layout) keepContentRegion() {
	hasContent := slices.ContainsFunc(l.blocks, func(b page.Block) bool { return b.Region == page.Content && b.Kind != page.Title })
	for i := range l.blocks {
		l.blocks[i].Main = l.blocks[i].Region == page.Content || !hasContent
	}
}

// choose keeps the likeliest blocks.
func (f *features) choose(probabilities []float32) {
	f.doubtSiteParts(probabilities)
	f.favourOneBox(probabilities)
	f.keepLikeliest(probabilities)
	f.dropCopies()
}

// dropCopies leaves out text that a site repeats for other screen sizes, or in a carousel.
// A line that recurs among other text in the same style stays, as in two products or two
// entries of a manual, and so does a quotation.
func (f *features) dropCopies() {
	const shortest = 30 // bytes
	fresh := f.sum(func(i int) int { return count(int(f.copyCount[f.copies[i]].first) == i) })
	kept := make([]int, len(f.copyCount))
	for i := range f.blocks {
		b, first := &f.blocks[i], kept[f.copies[i]]
		switch {
		case !b.Main || len(b.Text) < shortest || b.Quoted || b.Kind != page.Paragraph && b.Kind != page.Heading:
		case first == 0:
			kept[f.copies[i]] = i
		case f.blocks[first].Text == b.Text:
			b.Main = f.style[first] == f.style[i] && fresh.in(&f.boxes[f.nodes[f.inner[i]].around[0]]) > 0
		}
	}
}

// doubtSiteParts lowers the odds in dialogs and footers, but for footnotes. The model has
// seen few long ones, such as a shop's terms, and takes them for articles. Buttons for sharing
// are doubted too: they are too short to count in training.
func (f *features) doubtSiteParts(probabilities []float32) {
	const odds = 0.05
	for i, p := range probabilities {
		n := &f.nodes[f.inner[i]]
		part := n.nearest(overlay | footer)
		if small := n.nearest(trimming); small >= 0 && f.isForSharing(&f.boxes[small]) {
			part = small
		}
		if part < 0 || n.within(footnote) {
			continue
		}
		// An unclosed or misnamed element may hold the content.
		if b := &f.boxes[part]; (f.headline < b.Start || f.headline >= b.End) && 10*f.prose.in(b) < 9*f.prose.all() {
			probabilities[i] = withOdds(p, odds)
		}
	}
}

func (l *layout) isForSharing(b *Box) bool {
	return l.text.in(b) <= 2*shortLine && strings.Contains(strings.ToLower(startOf(b.Class)), "shar")
}

// withOdds multiplies the odds of a probability.
func withOdds(p, odds float32) float32 { return p * odds / (p*odds + 1 - p) }

// favourOneBox lowers the odds outside the box that best holds the likely text. The
// model rates each block by itself, but content mostly stands together.
func (l *layout) favourOneBox(probabilities []float32) {
	const breakEven, inside, outside = 0.45, 0.8, 0.5
	gain := l.sum(func(i int) int { return int((probabilities[i] - breakEven) * float32(len(l.blocks[i].Text))) })
	best := &l.boxes[len(l.boxes)-1]
	for i := range l.boxes {
		if gain.in(&l.boxes[i]) > gain.in(best) {
			best = &l.boxes[i]
		}
	}
	for i, p := range probabilities {
		odds := float32(outside)
		if best.Start <= i && i < best.End {
			odds = inside
		}
		probabilities[i] = withOdds(p, odds)
	}
}

// keepLikeliest keeps blocks in the order of their probability, as far as gives the
// best expected F1. A fixed threshold would keep nothing of a page that leaves the model unsure.
func (l *layout) keepLikeliest(probabilities []float32) {
	order := make([]int, 0, len(l.blocks))
	var wanted float64
	for i := range l.blocks {
		if l.blocks[i].Kind != page.Title {
			order = append(order, i)
			wanted += float64(probabilities[i]) * float64(len(l.blocks[i].Text))
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(probabilities[j], probabilities[i]) })
	var kept, right, best float64
	least := float32(0)
	for _, i := range order {
		size := float64(len(l.blocks[i].Text))
		kept, right = kept+size, right+float64(probabilities[i])*size
		if score := right / (kept + wanted + 1); score > best {
			best, least = score, probabilities[i]
		}
	}
	// Short blocks count for little above, so the cut may stop before likely ones.
	least = min(least, 0.5)
	for i := range l.blocks {
		l.blocks[i].Main = probabilities[i] >= least || l.blocks[i].Kind == page.Title
	}
}
