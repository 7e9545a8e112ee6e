package layout

import (
	"context"
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
)

// writer makes the blocks of one page.
type writer struct {
	doc       *Document
	bookmarks []pdfium.Bookmark
	body      float64 // the usual font size
	bodyFont  string
	blocks    []page.Block

	// These hold for the frame that is being written.
	rules       []geom.Rect
	rightToLeft bool
	isTurned    bool

	open  *paragraph // it may go on in the next column
	lists []openItem // from the outermost
}

// paragraph is lines that belong together.
type paragraph struct {
	lines []*textLine
	text  inline
	// marker is the bullet or number that makes it a list item, or "".
	marker string
}

// textLine is a line of running text. start and end are measured in the direction of reading.
type textLine struct {
	*line
	chars      []char
	words      string
	start, end float64
	// margin is where the lines around it end.
	margin float64
	// isFlush is true if a line next to it is as long.
	isBold, isFlush bool
}

// column writes the items of one column, from the top down.
func (w *writer) column(ctx context.Context, items []*fragment) {
	lines := linesOf(items)
	leading := usualLeading(lines)
	var pending []*line
	flush := func() {
		w.prose(pending, leading)
		pending = nil
	}
	for i := 0; i < len(lines) && ctx.Err() == nil; {
		if t := lines[i].parts[0].table; t != nil {
			flush()
			w.table(t)
			i++
		} else if n := codeLines(lines[i:], pending, leading); n > 0 {
			flush()
			w.code(lines[i : i+n])
			i += n
		} else if t, n := unruledTable(lines[i:], w.rules); t != nil {
			flush()
			w.table(t)
			i += n
		} else {
			n = max(n, 1)
			pending, i = append(pending, lines[i:i+n]...), i+n
		}
	}
	flush()
}

// usualLeading returns the distance between the baselines of a paragraph, in ems.
func usualLeading(lines []*line) float64 {
	const single, double = 1.25, 2.5
	var leadings []float64
	for i := 1; i < len(lines); i++ {
		a, b := lines[i-1], lines[i]
		if leading := (b.baseline - a.baseline) / b.size; a.size == b.size && a.isLong() && !endsSentence(a.text()) && leading > 0.9 && leading < double {
			leadings = append(leadings, leading)
		}
	}
	if len(leadings) < 2 {
		return single
	}
	// So wide a leading is more likely the space between short paragraphs, unless many lines have it.
	const wide, many = 1.8, 6
	if usual := quantile(leadings, 0.4); usual < wide || len(leadings) >= many {
		return max(usual, 1.1)
	}
	return single
}

// isClose reports whether b follows a with no more than the usual leading.
func isClose(a, b *line, leading float64) bool {
	if max(a.size, b.size) > 1.3*min(a.size, b.size) {
		return false
	}
	return b.baseline-a.baseline < max(1.17*leading, 1.36)*max(a.size, b.size)
}

func (w *writer) textLines(lines []*line, leading float64) []*textLine {
	const reach = 4 // lines above and below that show the margin
	all := make([]*textLine, len(lines))
	for i, l := range lines {
		t := &textLine{line: l, chars: l.logical(w.rightToLeft), start: l.box.Left, end: l.box.Right}
		if w.rightToLeft {
			t.start, t.end = -t.end, -t.start
		}
		t.words, t.isBold = plain(t.chars), l.share(func(c *char) bool { return c.font.Bold }) > 0.85
		all[i] = t
	}
	for i, t := range all {
		t.margin = t.end
		t.isFlush = slices.ContainsFunc(all[max(i-1, 0):min(i+2, len(all))], func(o *textLine) bool { return o != t && math.Abs(o.end-t.end) < 1.1*t.size })
		for j := i - 1; j >= max(i-reach, 0) && isClose(lines[j], lines[j+1], 2*leading); j-- {
			t.margin = max(t.margin, all[j].end)
		}
		for j := i + 1; j <= min(i+reach, len(all)-1) && isClose(lines[j-1], lines[j], leading); j++ {
			t.margin = max(t.margin, all[j].end)
		}
	}
	return all
}

// prose writes lines as paragraphs, headings and list items.
func (w *writer) prose(lines []*line, leading float64) {
	for i, l := range w.textLines(lines, leading) {
		joins, wraps := false, true
		switch {
		case w.open == nil:
		case i == 0:
			joins = w.open.runsOnTo(l)
		default:
			joins, wraps = w.continues(l, leading)
		}
		if !joins {
			w.endParagraph()
			w.open = &paragraph{text: inline{words: w.doc.words}, marker: markerOf(l)}
		}
		w.open.lines = append(w.open.lines, l)
		w.open.text.add(l.chars, wraps)
	}
}

// runsOnTo reports whether the paragraph goes on with the first line of the next column.
func (p *paragraph) runsOnTo(next *textLine) bool {
	last := p.lines[len(p.lines)-1]
	isUncased := !startsUpper(next.words) && len(p.lines) > 1 && last.wrapsTo(next) && isAlphanumeric(next.chars[0].first())
	return math.Abs(last.size-next.size) < 0.05*last.size && last.isBold == next.isBold && !endsSentence(last.words) &&
		last.isLong() && (startsLower(next.words) || isUncased) && markerOf(next) == ""
}

// continues reports whether l belongs to the open paragraph, and whether the line before it only wrapped.
func (w *writer) continues(l *textLine, leading float64) (joins, wraps bool) {
	p := w.open
	last := p.lines[len(p.lines)-1]
	wraps = last.wrapsTo(l)
	isLarge := last.size > 1.15*w.body
	if isLarge {
		leading = max(leading, 1.3)
	}
	// A formula or an image in a line pushes the next one down.
	goesOn := wraps && startsLower(l.words)
	if goesOn && !endsSentence(last.words) {
		leading *= 1.3
	}
	isOtherSize := math.Abs(last.size-l.size) > 0.08*l.size
	if !isClose(last.line, l.line, leading) || isOtherSize && !goesOn || w.isBookmark(p) || w.startsBookmark(l) {
		return false, false
	}
	// A number or a dash may also start a line by chance.
	isOutdented := p.marker != "" && l.start < p.lines[0].start+l.size
	if marker := markerOf(l); marker != "" && (isBullet(marker) || isOutdented || !wraps || endsSentence(last.words)) {
		return false, false
	}
	indent := (l.start - last.start) / l.size
	isCentered := math.Abs(l.start+l.end-last.start-last.end) < l.size && math.Abs(indent) > 0.5
	switch {
	case last.isBold != l.isBold && !goesOn && (!wraps || endsSentence(last.words) || !last.isLong()):
		return false, false
	case len(p.lines) == 1 && !wraps && isCapitals(last.words) && last.chars[0].font != l.chars[0].font:
		return false, false
	case isLarge || last.isBold && isCentered:
		return sectionDepth(l.words) == 0, true
	case isCentered && !last.isLong():
		return true, false
	case indent > 0.7 && endsSentence(last.words) && (len(p.lines) > 1 || !wraps): // a first line's indent
		return false, false
	case indent < -0.7 && (len(p.lines) > 1 || p.marker != "") && !goesOn: // a hanging indent ends
		return false, false
	case !wraps && endsSentence(last.words) && len(p.lines) > 1 && p.lines[len(p.lines)-2].wrapsTo(last):
		return false, false
	}
	return true, wraps
}

// wrapsTo reports whether next's first word would not have fitted on l.
func (l *textLine) wrapsTo(next *textLine) bool {
	if slices.ContainsFunc(l.parts, func(f *fragment) bool { return f.hasLeader }) || l.endsInTab() {
		return false
	}
	if strings.HasSuffix(l.words, "-") && startsLower(next.words) {
		return true
	}
	width := 0.0
	for i := range next.chars {
		c := &next.chars[i]
		if i > 0 && (c.space || isUnspaced(c.first())) {
			break
		}
		width += c.right - c.left
	}
	if isUnspaced(l.chars[len(l.chars)-1].first()) && !endsSentence(l.words) && l.isFlush {
		return true
	}
	const shortest, slack = 11, 1.2
	isFull := l.end+width+slack*l.size > l.margin
	runsOn := startsLower(next.words) && !endsSentence(l.words)
	return isFull && (l.end-l.start > shortest*l.size || runsOn) || runsOn && l.end-l.start > 0.75*(l.margin-l.start) && l.isLong()
}

// endsInTab reports whether the line's last fragment stands far from the rest, as a date or a price does.
func (l *textLine) endsInTab() bool {
	last := len(l.parts) - 1
	return last > 0 && l.parts[last].box.Left-l.parts[last-1].box.Right > 3*l.size && !l.parts[last].isLong()
}

func (w *writer) endParagraph() {
	p := w.open
	if p == nil {
		return
	}
	w.open = nil
	if level := w.headingLevel(p); level > 0 {
		b := p.text.block(page.Heading)
		b.Level, w.lists = level, nil
		w.emit(b)
		return
	}
	container := w.containerOf(p)
	b := p.text.block(page.Paragraph)
	b.Container = container
	w.emit(b)
}

func (w *writer) emit(b page.Block) {
	if strings.TrimSpace(b.Text) != "" {
		w.blocks = append(w.blocks, b)
	}
}
