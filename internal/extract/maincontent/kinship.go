package maincontent

// kinship tells how closely the tree joins each block to the page's landmarks.
type kinship struct {
	// For each box, the smallest around it that also holds the headline, or the core.
	withHeadline, withCore []int32
	// For each block, how many of its style came before, and how much text they had.
	rank, styleBefore []int32
}

func (f *features) findKinship() kinship {
	k := kinship{
		withHeadline: f.sharedWith(f.headline, f.headline+1), withCore: f.sharedWith(f.core.Start, f.core.End),
		rank: make([]int32, len(f.blocks)), styleBefore: make([]int32, len(f.blocks)),
	}
	before := make([]groupSize, len(f.styleSize))
	for i, style := range f.style {
		s := &before[style]
		k.rank[i], k.styleBefore[i] = s.blocks, s.text
		s.blocks, s.text = s.blocks+1, s.text+int32(len(f.blocks[i].Text))
	}
	return k
}

// sharedWith returns, for each box, the smallest around it that holds blocks[start:end].
func (f *features) sharedWith(start, end int) []int32 {
	shared := make([]int32, len(f.boxes))
	for i := len(f.boxes) - 1; i >= 0; i-- {
		if b := &f.boxes[i]; b.Start <= start && end <= b.End {
			shared[i] = int32(i)
		} else {
			shared[i] = shared[f.nodes[i].parent]
		}
	}
	return shared
}

func (f *features) appendKinship(row []float32, i int) []float32 {
	const deepest = 12
	inner := f.inner[i]
	for _, shared := range [...]int32{f.withHeadline[inner], f.withCore[inner]} {
		b := &f.boxes[shared]
		row = append(row,
			ratio(f.text.in(b), f.text.all()), ratio(f.prose.in(b), f.prose.all()), ratio(f.links.in(b), f.text.in(b)),
			float32(f.nodes[inner].depth-f.nodes[shared].depth),
		)
	}
	// The largest box that the block starts, and the largest that it ends.
	var starts, ends int
	for box, level := inner, 0; level < deepest; box, level = f.nodes[box].parent, level+1 {
		b := &f.boxes[box]
		starts, ends = max(starts, f.text.in(b)*count(b.Start == i)), max(ends, f.text.in(b)*count(b.End == i+1))
	}
	style := &f.styleSize[f.style[i]]
	return append(row,
		float32(starts), float32(ends), float32(f.rank[i]), float32(f.styleBefore[i]), ratio(int(f.rank[i]), int(style.blocks)),
		float32(int(style.first)-f.headline), float32(f.prose.before(int(style.first))-f.prose.before(f.headline)),
	)
}
