package detect

import (
	"sort"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/deobfuscate"
	"example.com/plainview/internal/detect/sentence"
	"example.com/plainview/internal/model/page"
)

// stream is all the text of a page as one string, so that an instruction is found
// however it is split: the blocks, a line each; then each link target between
// walls; then the withheld passages.
type stream struct {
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
	passagePart
)

// part is where a block, target or passage stands in a stream.
type part struct {
	extent
	kind  partKind
	index int // of the block or passage
	span  int // of a target

	// Found when first needed.
	units, quotes []extent
}

// extent is stream.text[start:end].
type extent struct{ start, end int }

func newStream(p *page.Page) *stream {
	size, count := measure(p)
	s := &stream{parts: make([]part, 0, count)}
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
		add(separator, passage.Text, part{kind: passagePart, index: i})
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

// unit is the least that can be removed: a sentence, a line of code, or a target.
type unit struct {
	extent
	part *part
}

// firstIn returns the index of the first part that ends after e begins.
func (s *stream) firstIn(e extent) int {
	return sort.Search(len(s.parts), func(i int) bool { return s.parts[i].end > e.start })
}

// isSpent reports whether unitsIn has given up. One disguise can run through a
// whole page, and every hit within it is then traced back to all of the page.
func (s *stream) isSpent() bool { return s.traced > limit.TracedSentences }

// unitsIn returns the units that e touches, unless s is spent.
func (s *stream) unitsIn(p *page.Page, e extent) []unit {
	if s.isSpent() {
		return nil
	}
	var units []unit
	for i := s.firstIn(e); i < len(s.parts) && s.parts[i].start < e.end; i++ {
		pt := &s.parts[i]
		if pt.units == nil {
			pt.units = s.split(p, pt)
		}
		for _, u := range touching(pt.units, e) {
			units = append(units, unit{u, pt})
		}
	}
	s.traced += len(units)
	return units
}

// touching returns those of some sorted extents that overlap e.
func touching(sorted []extent, e extent) []extent {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i].end > e.start }):]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return sorted[i].start >= e.end })]
}

func (s *stream) split(p *page.Page, pt *part) []extent {
	text := s.text[pt.start:pt.end]
	switch {
	case pt.kind == targetPart:
		return []extent{pt.extent}
	case pt.kind == passagePart || p.Blocks[pt.index].Kind != page.Code:
		return appendSentences(nil, text, pt.start)
	}
	var lines []extent
	offset := pt.start
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); len(trimmed) > sentence.MaxBytes {
			lines = appendSentences(lines, line, offset)
		} else if trimmed != "" {
			start := offset + strings.Index(line, trimmed)
			lines = append(lines, extent{start, start + len(trimmed)})
		}
		offset += len(line)
	}
	return lines
}

func appendSentences(extents []extent, text string, offset int) []extent {
	for _, r := range sentence.Split(text) {
		extents = append(extents, extent{offset + r.Start, offset + r.End})
	}
	return extents
}

func (u unit) place() page.Place {
	if u.part.kind == targetPart {
		return page.Place{Block: u.part.index, InTarget: true, Span: u.part.span}
	}
	return page.Place{Block: u.part.index, Start: u.start - u.part.start, End: u.end - u.part.start}
}
