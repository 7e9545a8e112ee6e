package detect

import (
	"slices"
	"sort"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/deobfuscate"
	"example.com/plainview/internal/model/page"
)

// stream is all the text of a page as one string, so that an instruction is found
// however it is split: the blocks, a line each; then each link target between
// walls; then the withheld passages.
type stream struct {
	page  *page.Page
	text  string
	parts []part
	// blocksEnd is where the blocks end in text.
	blocksEnd int
	// traced counts the units that unitsIn has returned.
	traced int
}

type partKind uint8

const (
	blockPart partKind = iota
	targetPart
	withheldPart
)

// part is where a block, target or passage stands in a stream.
type part struct {
	extent
	kind  partKind
	index int // of the block or passage
	span  int // of a target

	// Found when first needed.
	units        []unit
	quotes, code []extent
}

// extent is stream.text[start:end].
type extent struct{ start, end int }

func (e extent) bounds() extent { return e }

func newStream(p *page.Page) *stream {
	size, count := measure(p)
	s := &stream{page: p, parts: make([]part, 0, count)}
	var text strings.Builder
	text.Grow(size + count)
	add := func(separator byte, content string, pt part) {
		if content == "" {
			return
		}
		text.WriteByte(separator)
		pt.extent = extent{text.Len(), text.Len() + len(content)}
		text.WriteString(strings.ReplaceAll(content, string(deobfuscate.Wall), " "))
		s.parts = append(s.parts, pt)
	}
	for i := range p.Blocks {
		add('\n', p.Blocks[i].Text, part{kind: blockPart, index: i})
	}
	s.blocksEnd = text.Len()
	for i := range p.Blocks {
		for j, span := range p.Blocks[i].Spans {
			add(deobfuscate.Wall, span.Target, part{kind: targetPart, index: i, span: j})
		}
	}
	for i, passage := range p.Withheld {
		separator := byte('\n')
		if i == 0 || p.Withheld[i-1].Text == "" || passage.Before-p.Withheld[i-1].Before > 1 {
			separator = deobfuscate.Wall
		}
		add(separator, passage.Text, part{kind: withheldPart, index: i})
	}
	s.text = text.String()
	return s
}

// measure returns the bytes of text in p, and the number of its parts.
func measure(p *page.Page) (size, count int) {
	for i := range p.Blocks {
		size, count = size+len(p.Blocks[i].Text), count+1
		for _, span := range p.Blocks[i].Spans {
			if span.Target != "" {
				size, count = size+len(span.Target), count+1
			}
		}
	}
	for i := range p.Withheld {
		size, count = size+len(p.Withheld[i].Text), count+1
	}
	return size, count
}

func (s *stream) block(pt *part) *page.Block { return &s.page.Blocks[pt.index] }

// firstIn returns the index of the first part that ends after e begins.
func (s *stream) firstIn(e extent) int {
	return sort.Search(len(s.parts), func(i int) bool { return s.parts[i].end > e.start })
}

// isSpent reports whether unitsIn has given up. One encoding can run through a
// whole page, and every hit within it is then traced back to all of the page.
func (s *stream) isSpent() bool { return s.traced > limit.TracedSentences }

// unitsIn returns the units that e touches, unless s is spent.
func (s *stream) unitsIn(e extent) []unit {
	if s.isSpent() {
		return nil
	}
	var units []unit
	for i := s.firstIn(e); i < len(s.parts) && s.parts[i].start < e.end; i++ {
		units = append(units, touching(s.unitsOf(&s.parts[i]), e)...)
	}
	s.traced += len(units)
	if slices.ContainsFunc(units, func(u unit) bool { return u.form == value }) {
		// Removing the values is enough, and the data still parses.
		units = slices.DeleteFunc(units, func(u unit) bool { return u.form == syntax })
	}
	return units
}

// touching returns those of some sorted extents that overlap e.
func touching[T interface{ bounds() extent }](sorted []T, e extent) []T {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i].bounds().end > e.start }):]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return sorted[i].bounds().start >= e.end })]
}
