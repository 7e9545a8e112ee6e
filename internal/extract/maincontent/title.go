package maincontent

import (
	"slices"

	"example.com/plainview/internal/model/page"
)

// title is the first words of a page's title.
type title []uint32

func (l *layout) title() title {
	if len(l.blocks) == 0 || l.blocks[0].Kind != page.Title {
		return nil
	}
	return appendWords(nil, l.blocks[0].Text, false, mostWords)
}

// likeness returns how much a heading's words and the title's agree, from 0 to 1.
func (t title) likeness(b *page.Block) float32 {
	if b.Kind != page.Heading {
		return 0
	}
	var buffer [mostWords + 1]uint32
	words, shared := appendWords(buffer[:0], b.Text, false, mostWords), 0
	for _, word := range words {
		shared += count(slices.Contains(t, word))
	}
	return ratio(2*shared, len(words)+len(t))
}

// findHeadline returns the block that most likely names the content, or 0.
func (l *layout) findHeadline() int {
	title, best, bestScore := l.title(), 0, float32(0.4)
	for i := range l.blocks {
		if score := title.likeness(&l.blocks[i]) + flag(l.blocks[i].Level == 1)/2; score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// labelTitle leaves the title out if the main content opens with a headline on its subject.
func (l *layout) labelTitle(headline int) {
	const leastLikeness, mostBefore = 0.25, 5
	if headline == 0 || l.blocks[0].Kind != page.Title {
		return
	}
	before := 0
	for i := 1; i < headline; i++ {
		before += count(l.blocks[i].Main && l.blocks[i].Region == page.Content)
	}
	b := &l.blocks[headline]
	l.blocks[0].Main = !b.Main || before > mostBefore || l.title().likeness(b) < leastLikeness
}
