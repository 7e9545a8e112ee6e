package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// isColumns tells columns of text from those of a table or a form, which are read
// across. Most programs write a column after the other, and a table row by row.
func (s split) isColumns(rightToLeft bool) bool {
	left, right := sideOf(s.left), sideOf(s.right)
	fewer, changes := min(left.lines, right.lines), s.changesOfSide()
	if s.isCards && changes <= 2 && 2*left.longChars > left.chars && 2*right.longChars > right.chars {
		return true
	}
	if left.isProse() && right.isProse() {
		// Some write each line across the page. Then only the words show that a sentence runs down.
		runsDown := fewer >= 8 && left.isFlowing() && right.isFlowing() && changes > fewer
		return changes <= 2+fewer/4 || runsDown
	}
	if changes > 2+fewer/8 || left.isScattered() || right.isScattered() {
		return false
	}
	const wideGutter = 8 // ems, as between two addresses
	isAligned := s.alignedShare() >= 0.75
	switch {
	case left.isProse() && left.lines >= 2*right.lines && !rightToLeft:
		return !isAligned || !right.isNumbers() && (right.lines > 2 || right.long > 0)
	case left.isNumbers() || right.isNumbers():
		return !isAligned && fewer >= 2
	case left.isProse() || right.isProse():
		return fewer >= 2 && (!isAligned || fewer >= 6)
	}
	return fewer >= 2 && !isAligned || fewer >= 3 && s.gutterWidth() > wideGutter && 2*left.labels < left.items || fewer >= 20 && max(len(s.left), len(s.right)) < 3*fewer
}

// gutterWidth is in ems.
func (s split) gutterWidth() float64 {
	end := slices.MaxFunc(s.left, func(a, b *fragment) int { return cmp.Compare(a.box.Right, b.box.Right) })
	start := slices.MinFunc(s.right, func(a, b *fragment) int { return cmp.Compare(a.box.Left, b.box.Left) })
	return (start.box.Left - end.box.Right) / start.size
}

// blocks returns the parts of s between blank lines that may be columns though s is
// not: cards of prose side by side, or the addresses above an invoice's table.
func (s split) blocks() []split {
	const most = 20
	lines := linesOf(slices.Concat(s.left, s.right))
	var blocks []split
	isLeft := map[*fragment]bool{}
	for _, f := range s.left {
		isLeft[f] = true
	}
	var block, headed split // headed adds the blocks since the last with prose, which may head the cards
	start, bottom := 0, math.Inf(-1)
	for i, l := range lines {
		for _, f := range l.parts {
			if isLeft[f] {
				block.left = append(block.left, f)
			} else {
				block.right = append(block.right, f)
			}
		}
		bottom = max(bottom, l.box.Bottom)
		isLast := i+1 == len(lines)
		if !isLast && lines[i+1].box.Top-bottom < 1.2*l.size {
			continue
		}
		headed.left, headed.right = append(headed.left, block.left...), append(headed.right, block.right...)
		hasProse := func(items []*fragment) bool { return countFunc(items, (*fragment).isLong) >= 2 }
		isAboveTable := start == 0 && !isLast && len(lines[i+1].parts) > 2 && !slices.ContainsFunc(lines[:i+1], func(l *line) bool { return len(l.parts) > 2 })
		isCards := hasProse(block.left) && hasProse(block.right) && !slices.ContainsFunc(lines[start:i+1], func(l *line) bool { return len(l.parts) > 4 })
		if (isAboveTable || isCards) && len(blocks) < most {
			block.trim()
			block.isCards = isCards
			headed.trim()
			headed.isCards = isCards
			blocks = append(blocks, block, headed)
		}
		if isAboveTable || isCards || len(block.left) == 0 || len(block.right) == 0 {
			headed = split{}
		}
		block, start = split{}, i+1
	}
	return blocks
}

func (s split) changesOfSide() int {
	orders := make([]int, 0, len(s.left)+len(s.right))
	for side, items := range [][]*fragment{s.left, s.right} {
		for _, f := range items {
			orders = append(orders, 2*f.order+side)
		}
	}
	slices.Sort(orders)
	changes := 0
	for i := 1; i < len(orders); i++ {
		changes += (orders[i] ^ orders[i-1]) & 1
	}
	return changes
}

// alignedShare returns the share of the smaller side's items that are level with one on the other side.
func (s split) alignedShare() float64 {
	few, many := s.left, s.right
	if len(few) > len(many) {
		few, many = many, few
	}
	baselines := map[int]bool{}
	for _, f := range many {
		baselines[int(f.baseline)] = true
	}
	aligned := 0
	for _, f := range few {
		if y := int(f.baseline); f.table == nil && (baselines[y] || baselines[y-1] || baselines[y+1]) {
			aligned++
		}
	}
	return float64(aligned) / float64(len(few))
}

// side counts what the items on one side of a gutter are like.
type side struct {
	items, lines, chars int
	long, longChars     int // fragments that are as long as a line of prose
	numbers, continuing int
	labels, stacked     int // those that end in a colon, and those directly below another
}

func sideOf(items []*fragment) side {
	s := side{items: len(items)}
	baselines := map[int]bool{}
	for _, f := range items {
		baselines[int(f.baseline/3)] = true
		if f.table != nil {
			s.lines += f.table.rows
			continue
		}
		s.chars += len(f.chars)
		if f.isLong() {
			s.long, s.longChars = s.long+1, s.longChars+len(f.chars)
		}
		if isNumber(f.text) || isMarker(f.text) {
			s.numbers++
		}
		if strings.HasSuffix(f.text, ":") {
			s.labels++
		}
		if f.isLong() && !f.chars[0].font.Mono && !startsUpper(f.text) {
			s.continuing++
		}
	}
	s.lines += len(baselines)
	lines := linesOf(items)
	for i := 1; i < len(lines); i++ {
		if lines[i].box.Top-lines[i-1].box.Bottom < 1.5*lines[i].size {
			s.stacked++
		}
	}
	return s
}

func (s side) isProse() bool   { return s.long >= 3 && 2*s.longChars > s.chars }
func (s side) isNumbers() bool { return 2*s.numbers > s.items }
func (s side) isFlowing() bool { return 5*s.continuing > 3*s.items }

// isScattered is true of the dates beside a list of jobs, which belong to their lines.
func (s side) isScattered() bool { return s.long == 0 && s.chars > 0 && 3*s.stacked < s.lines }

// isLong reports whether f could be a full line of a narrow column.
func (f *fragment) isLong() bool {
	first, _ := utf8.DecodeRuneInString(f.text)
	return f.box.Width() > 9*f.size && (strings.Count(f.text, " ") >= 3 || isUnspaced(first))
}
