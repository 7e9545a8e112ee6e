package maincontent

import (
	"math"
	"slices"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
)

// Sample is all that the model reads of a page. The trainer learns from samples,
// so that it never computes a feature itself.
type Sample struct {
	// Blocks are those that the model rates. The next fields have an entry for each, and count only these.
	Blocks   []int32
	Rows     [][rowSize]float32
	Words    [][]uint32
	Headings []int32    // the heading that it stands under, or itself
	Chapters []int32    // the heading that that one stands under, or the same
	Inline   [][]uint32 // the names of the inline elements around its first word
	Weights  []float64  // how much it counts in a mean over blocks
	Contexts [][contextCount][2]int32
	Styles   []int32
	// Own is the group that holds the block alone, and Outer the smallest that holds more.
	Own, Outer []int32

	// A group is the boxes that hold the same blocks. It comes after its parent.
	// The first stands for none: it has no names, and is its own parent.
	Names   [][]uint32
	Parents []int32

	Traits []uint32
}

// SampleOf returns nil for a page that is labelled without the model.
func SampleOf(p Page) *Sample {
	l := newLayout(p)
	if !l.needsModel() {
		return nil
	}
	return l.measure().sample()
}

// isRated reports whether block i is for the model to decide on.
func (l *layout) isRated(i int) bool {
	return l.blocks[i].Region == page.Content && l.blocks[i].Kind != page.Title
}

func (f *features) sample() *Sample {
	rated := f.sum(func(i int) int { return count(f.isRated(i)) })
	n := rated.all()
	s := &Sample{
		Blocks: make([]int32, n), Rows: make([][rowSize]float32, n), Words: make([][]uint32, n), Weights: make([]float64, n),
		Contexts: make([][contextCount][2]int32, n), Styles: make([]int32, n), Inline: make([][]uint32, n), Traits: f.traits(),
	}
	var buffer [mostGroupNames]uint32
	words, names := make([]uint32, 0, mostWords*n), make([]uint32, 0, n)
	for i := range f.blocks {
		if !f.isRated(i) {
			continue
		}
		k, text, start := rated[i], f.blocks[i].Text, len(words)
		words = appendWords(words, text, false, start+mostTopicWords)
		s.Blocks[k], s.Words[k], s.Styles[k] = int32(i), words[start:], f.style[i]
		first := len(names)
		names = append(names, f.opening(i).appendInlineNames(buffer[:0])...)
		s.Inline[k] = names[first:]
		s.Weights[k], s.Contexts[k] = math.Sqrt(float64(len(text)+1)), f.contexts(i, rated)
	}
	topics := f.topics(s.Blocks, s.Words)
	for k, i := range s.Blocks {
		f.row(&s.Rows[k], int(i), &topics[k])
		s.Words[k] = s.Words[k][:min(len(s.Words[k]), mostWords)]
	}
	s.Headings, s.Chapters = f.headingsOver(s.Blocks)
	f.addGroups(s, rated)
	return s
}

// contexts returns the runs of rated blocks that bear on block i: its section, three boxes
// around it, its neighbours on each side, and the page.
func (f *features) contexts(i int, rated sums) [contextCount][2]int32 {
	const neighbours = 3
	at, end := rated[i], int32(rated.all())
	around := func(scale int) [2]int32 {
		b := &f.boxes[f.nodes[f.inner[i]].around[scale]]
		return [2]int32{rated[b.Start], rated[b.End]}
	}
	return [...][2]int32{
		{rated[f.sections[i].start], rated[f.sections[i].end]}, around(1), around(2), around(3),
		{max(at-neighbours, 0), at}, {at + 1, min(at+1+neighbours, end)}, {0, end},
	}
}

// headingsOver returns the two nearest levels of heading over each block. Cards have
// headings of their own, which would hide that of their list, such as "Related products".
func (f *features) headingsOver(blocks []int32) (headings, chapters []int32) {
	headings, chapters = make([]int32, len(blocks)), make([]int32, len(blocks))
	var open []int32
	for k, i := range blocks {
		if b := &f.blocks[i]; b.Kind == page.Heading {
			for len(open) > 0 && f.blocks[blocks[open[len(open)-1]]].Level >= b.Level {
				open = open[:len(open)-1]
			}
			open = append(open, int32(k))
		}
		headings[k], chapters[k] = int32(k), int32(k)
		if len(open) > 0 {
			headings[k], chapters[k] = open[len(open)-1], open[max(len(open)-2, 0)]
		}
	}
	return headings, chapters
}

// addGroups joins boxes that hold the same blocks, since wrappers mean nothing by their number.
func (f *features) addGroups(s *Sample, rated sums) {
	s.Names, s.Parents = [][]uint32{{}}, []int32{0}
	group := make([]int32, len(f.boxes))
	var names []uint32
	for i := len(f.boxes) - 2; i >= 0; i-- {
		b, parent := &f.boxes[i], f.nodes[i].parent
		if group[i] = group[parent]; rated.in(b) == 0 || b.Tag == atom.Html || b.Tag == atom.Body {
			continue
		}
		if group[i] > 0 && rated.in(b) == rated.in(&f.boxes[parent]) {
			s.Names[group[i]] = appendNames(s.Names[group[i]], b)
			continue
		}
		names = appendNames(names[:0], b)
		group[i] = int32(len(s.Names))
		s.Names, s.Parents = append(s.Names, slices.Clone(names)), append(s.Parents, group[parent])
	}
	s.Own, s.Outer = make([]int32, len(s.Blocks)), make([]int32, len(s.Blocks))
	for k, i := range s.Blocks {
		box := f.inner[i]
		if s.Outer[k] = group[box]; rated.in(&f.boxes[box]) == 1 {
			s.Own[k], s.Outer[k] = group[box], s.Parents[group[box]]
		}
	}
}
