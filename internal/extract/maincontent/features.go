package maincontent

import (
	"math"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
)

// features holds the measurements of a page from which each block's row is made.
// The model reads a row by position, so any change here needs `make train-main-content`.
type features struct {
	*layout
	tree
	stats                       []textStats
	prices, headings, headlines sums
	sections                    []span
	// Blocks of one style have the same kind and path; copies have the same text.
	style, copies        []int32
	styleSize, copyCount []groupSize
	title                title
	headline             int // the block that most likely names the content
	core                 *Box
	ofPage               []float32
	kinship
}

type groupSize struct{ first, blocks, text, links, prose int32 }

func (l *layout) measure() *features {
	f := &features{layout: l, tree: l.buildTree(), title: l.title(), sections: l.sections(), stats: make([]textStats, len(l.blocks))}
	for i := range l.blocks {
		f.stats[i] = statsOf(l.blocks[i].Text)
	}
	f.prices = l.sum(func(i int) int { return count(f.stats[i].hasPrice) })
	f.headings = l.sum(func(i int) int { return count(l.blocks[i].Kind == page.Heading) })
	f.headlines = l.sum(func(i int) int { return count(l.blocks[i].Level == 1) })
	f.style, f.styleSize = f.sized(l.groups(func(i int) uint32 {
		return mix(mix(f.nodes[f.inner[i]].path, uint32(l.blocks[i].Kind)), uint32(l.blocks[i].Level))
	}))
	f.copies, f.copyCount = f.sized(l.groups(func(i int) uint32 {
		text := l.blocks[i].Text
		return mix(hashOf(text[:min(len(text), 2*shortLine)]), uint32(len(text)))
	}))
	f.headline, f.core = f.findHeadline(), f.findCore()
	f.ofPage, f.kinship = f.pageRow(), f.findKinship()
	return f
}

func (f *features) sized(group []int32, count int) ([]int32, []groupSize) {
	sizes := make([]groupSize, count)
	for i, g := range group {
		s := &sizes[g]
		if s.blocks == 0 {
			s.first = int32(i)
		}
		s.blocks++
		s.text += int32(len(f.blocks[i].Text))
		s.links += int32(f.linked[i])
		s.prose += f.prose[i+1] - f.prose[i]
	}
	return group, sizes
}

// findCore returns the box that has the most of the page's prose and the least else.
func (f *features) findCore() *Box {
	best, bestScore := &f.boxes[len(f.boxes)-1], float32(0)
	for i := range f.boxes {
		b := &f.boxes[i]
		prose := f.prose.in(b)
		noise := f.links.in(b) + (b.End-b.Start)*shortLine/4
		if score := float32(prose) * ratio(prose, prose+noise); score > bestScore {
			best, bestScore = b, score
		}
	}
	return best
}

// pageRow describes the whole page, so that the model can tell a shop from a forum or an article.
func (f *features) pageRow() []float32 {
	var commented, repeated, inMain, inArticle, bylines int
	for i := range f.blocks {
		n, prose := &f.nodes[f.inner[i]], int(f.prose[i+1]-f.prose[i])
		commented += prose * count(n.within(comments))
		repeated += prose * count(n.repeated >= 0)
		inMain += prose * count(n.within(mainPart))
		inArticle += prose * count(n.within(article|body))
		bylines += count(n.within(byline))
	}
	all := f.prose.all()
	return []float32{
		float32(all), ratio(all, f.text.all()), ratio(f.prices.all(), len(f.blocks)), ratio(bylines, len(f.blocks)),
		ratio(commented, all), ratio(repeated, all), ratio(inMain, all), ratio(inArticle, all), ratio(f.prose.in(f.core), all),
	}
}

// rowSize is the number of features of a block.
const rowSize = 148 + hintCount + topicSize

// row returns the features of block i, in buffer.
func (f *features) row(buffer *[rowSize]float32, i int, topic *[topicSize]float32) []float32 {
	row := f.appendOwn(append(buffer[:0], topic[:]...), i)
	row = f.appendPlace(row, i)
	for _, j := range [...]int{i - 1, i + 1} {
		j = min(max(j, 0), len(f.blocks)-1)
		b := &f.blocks[j]
		row = append(row, float32(len(b.Text)), ratio(f.linked[j], len(b.Text)), float32(b.Level), flag(f.style[j] == f.style[i]))
	}
	n := &f.nodes[f.inner[i]]
	for _, box := range n.hinted {
		share := float32(-1)
		if box >= 0 {
			share = ratio(f.prose.in(&f.boxes[box]), f.prose.all())
		}
		row = append(row, share)
	}
	for _, box := range n.around {
		b := &f.boxes[box]
		row = f.appendRun(row, b)
		row = append(row, float32(f.nodes[box].twins), ratio(i-b.Start, b.End-b.Start), flag(b.Start <= f.headline && f.headline < b.End))
	}
	section, repeated, twins := f.sections[i], &Box{}, int32(0)
	if n.repeated >= 0 {
		repeated, twins = &f.boxes[n.repeated], f.nodes[n.repeated].twins
	}
	row = f.appendRun(row, &Box{Start: int(section.start), End: int(section.end)})
	row = f.appendRun(row, repeated)
	first := int(section.start)
	row = append(row, float32(twins), float32(f.blocks[first].Level), ratio(f.linked[first], len(f.blocks[first].Text)), float32(i-first))
	row = append(row, f.ofPage...)
	row = f.appendKinship(row, i)
	row = f.appendCounts(row, i-1, i, 1)
	row = f.appendCounts(row, i, i+1, 1)
	for _, b := range [...]*Box{&f.boxes[n.around[1]], &f.boxes[n.around[3]], repeated} {
		row = f.appendCounts(row, b.Start-1, b.End-1, b.End-b.Start)
	}
	for k, value := range row {
		row[k] = compress(value)
	}
	return row
}

// compress is about log2(1+x), mirrored below zero, so that counts of any size
// suit the network. A float's bits are a close enough logarithm, and far cheaper.
func compress(x float32) float32 {
	const one, mantissa = 127 << 23, 1 << 23
	if x < 0 {
		return -float32(math.Float32bits(1-x)-one) / mantissa
	}
	return float32(math.Float32bits(1+x)-one) / mantissa
}

// appendOwn describes the block itself.
func (f *features) appendOwn(row []float32, i int) []float32 {
	b, s := &f.blocks[i], &f.stats[i]
	var covered [page.InlineCode + 1]int
	for _, span := range b.Spans {
		if span.Kind <= page.InlineCode {
			covered[span.Kind] += span.End - span.Start
		}
	}
	box, tag := &f.boxes[f.inner[i]], atom.Atom(0)
	if box.End-box.Start == 1 {
		tag = box.Tag
	}
	style, copies := &f.styleSize[f.style[i]], &f.copyCount[f.copies[i]]
	size := len(b.Text)
	return append(row,
		float32(size), ratio(f.linked[i], size), endingOf(b.Text), f.title.likeness(b),
		s.spaces/s.bytes, s.digits/s.bytes, s.capitals/s.bytes, s.signs/s.bytes, s.stops, s.commas, s.lines, flag(s.hasPrice),
		ratio(covered[page.Strong], size), ratio(covered[page.Emphasis], size), flag(covered[page.InlineCode] > 0 || b.Kind == page.Code),
		float32(b.Level), flag(b.Kind == page.Cell), flag(b.Quoted), flag(b.Container != nil), flag(tag == atom.P), flag(tag == atom.Div), flag(tag == 0),
		float32(b.Visibility), float32(f.nodes[f.inner[i]].depth),
		float32(style.blocks), ratio(int(style.text), int(style.blocks)), ratio(int(style.links), int(style.text)),
		ratio(int(style.prose), f.prose.all()), ratio(int(style.text), f.text.all()),
		float32(copies.blocks), flag(int(copies.first) < i),
	)
}

// appendPlace describes where the block stands in the page.
func (f *features) appendPlace(row []float32, i int) []float32 {
	return append(row,
		ratio(i, len(f.blocks)), ratio(f.prose.before(i), f.prose.all()), float32(f.prose.all()-f.prose.before(i+1)),
		float32(i-f.headline), float32(f.prose.before(i)-f.prose.before(f.headline)), float32(f.links.before(i)-f.links.before(f.headline)),
		float32(f.headings.before(i)-f.headings.before(f.headline)), float32(f.headlines.before(i+1)),
		float32(min(i-f.core.Start, 0)+max(i+1-f.core.End, 0)),
	)
}

// appendRun describes a run of blocks.
func (f *features) appendRun(row []float32, b *Box) []float32 {
	text, blocks := f.text.in(b), b.End-b.Start
	return append(row,
		float32(text), ratio(text, blocks), ratio(f.links.in(b), text), ratio(f.prose.in(b), f.prose.all()),
		ratio(f.prices.in(b), blocks), ratio(f.headings.in(b), blocks),
	)
}

func ratio(part, whole int) float32 { return float32(part) / float32(max(whole, 1)) }
func flag(b bool) float32           { return float32(count(b)) }
