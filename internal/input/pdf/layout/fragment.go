package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/input/pdf/geom"
)

// wideGap is more than a space between words, in ems.
const wideGap = 0.85

// fragment is a part of a line without a wide gap. In the search for columns, one
// also stands for a whole table.
type fragment struct {
	chars          []char // from left to right
	text           string // in that order
	box            geom.Rect
	baseline, size float64 // of most of its characters
	order          int
	// hasLeader is true if a row of dots follows it, as in a table of contents.
	hasLeader bool
	table     *table
}

func newFragment(chars []char) *fragment {
	f := &fragment{chars: chars, order: chars[0].order}
	f.size, f.baseline = mainSize(chars)
	f.box = geom.Rect{Left: chars[0].left, Right: chars[0].right, Top: f.baseline - 0.72*f.size, Bottom: f.baseline + 0.18*f.size}
	var text strings.Builder
	for i := range chars {
		c := &chars[i]
		f.box.Left, f.box.Right = min(f.box.Left, c.left), max(f.box.Right, c.right)
		if c.space && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(c.text)
	}
	f.text = text.String()
	return f
}

// mainSize returns the largest size that a fair share of chars have, and their
// baseline. So neither a drop cap nor a long index decides it.
func mainSize(chars []char) (size, baseline float64) {
	if !slices.ContainsFunc(chars, func(c char) bool { return c.size != chars[0].size || c.baseline != chars[0].baseline }) {
		return chars[0].size, chars[0].baseline
	}
	values := make([]float64, len(chars))
	for i := range chars {
		values[i] = chars[i].size
	}
	size = quantile(values, 0.75)
	values = values[:0]
	for i := range chars {
		if chars[i].size == size {
			values = append(values, chars[i].baseline)
		}
	}
	return size, quantile(values, 0.5)
}

// quantile sorts values, of which there must be one.
func quantile(values []float64, share float64) float64 {
	slices.Sort(values)
	return values[int(share*float64(len(values)))]
}

// fragmentsOf joins chars, which are in the order of the file.
func fragmentsOf(chars []char) []*fragment {
	lowerDropCaps(chars)
	var runs []*fragment
	for start, end := 0, 1; start < len(chars); start, end = end, end+1 {
		for end < len(chars) && isNext(&chars[end-1], &chars[end]) {
			end++
		}
		runs = append(runs, newFragment(chars[start:end:end]))
	}
	var fragments []*fragment
	for _, l := range linesOf(runs) {
		for start, end := 0, 1; start < len(l.parts); start, end = end, end+1 {
			joined, right := l.parts[start].chars, l.parts[start].box.Right
			isInterleaved := false
			for ; end < len(l.parts) && isNear(l.parts[end-1], l.parts[end], right); end++ {
				next := l.parts[end]
				isInterleaved = isInterleaved || next.box.Left < right-next.size/2 && isLevel(&joined[len(joined)-1], &next.chars[0])
				joined, right = append(joined, next.chars...), max(right, next.box.Right)
			}
			if isInterleaved { // a later string fills the gaps of an earlier one
				sortVisually(joined)
			}
			fragments = append(fragments, splitAtLeaders(finish(joined))...)
		}
	}
	return fragments
}

// lowerDropCaps makes each large initial a letter of the line that it starts.
func lowerDropCaps(chars []char) {
	for i := 0; i+1 < len(chars); i++ {
		c, next := &chars[i], &chars[i+1]
		if rise := c.baseline - next.baseline; c.size > 1.8*next.size && rise > 0.8*next.size && rise < c.size && math.Abs(next.left-c.right) < next.size && unicode.IsUpper(c.first()) {
			c.size, c.baseline, c.font, c.right = next.size, next.baseline, next.font, next.left
		}
	}
}

func isLevel(a, b *char) bool {
	return math.Abs(a.baseline-b.baseline) < 0.15*a.size && math.Abs(a.size-b.size) < 0.15*a.size
}

// isNext reports whether b goes on from a. It may step back, for an accent or stacked indices.
func isNext(a, b *char) bool {
	size := max(a.size, b.size)
	shift := 0.3 * size
	if min(a.size, b.size) < 0.9*size {
		shift = 0.55 * size
	}
	if isLevel(a, b) && b.right < a.left+0.1*size && isAlphanumeric(a.first()) && isAlphanumeric(b.first()) {
		return false
	}
	return b.left-a.right < wideGap*min(size, 1.3*min(a.size, b.size)) && b.left > a.left-0.6*size && math.Abs(b.baseline-a.baseline) < shift && size < 2.2*min(a.size, b.size)
}

// isNear reports whether b joins the runs that end with a at right.
func isNear(a, b *fragment, right float64) bool {
	size, gap := min(a.size, b.size), b.box.Left-right
	// Two longer texts in one place, such as a watermark and the line that crosses it, stay apart.
	isOverlaid := gap < -2*size && a.size != b.size && len(b.chars) > 3 && len(a.chars) > 3 && max(a.size, b.size) > 1.5*size
	return gap < wideGap*size && !isOverlaid
}

// finish decides the spaces between chars, and puts accents on their letters.
func finish(chars []char) []char {
	hasRightToLeft := slices.ContainsFunc(chars, func(c char) bool { return isRightToLeft(c.first()) })
	if hasRightToLeft {
		sortVisually(chars)
	}
	chars = combineAccents(chars)
	space := 0.15 + letterSpacing(chars)
	drawsSpaces := slices.ContainsFunc(chars, func(c char) bool { return c.drawnSpace })
	right := chars[0].right
	chars[0].space = true
	for i := 1; i < len(chars); i++ {
		a, c := &chars[i-1], &chars[i]
		gap := (c.left - right) / max(a.size, c.size)
		right = max(right, c.right)
		switch {
		case hasRightToLeft:
			c.space = gap > space || gap > 0.08 && (c.drawnSpace || a.drawnSpace) || c.drawnSpace && isLeftToRight(c.first()) && isRightToLeft(a.first())
		case c.drawnSpace && (gap > 0.03 || a.overhangs && gap > -0.2 || isUnspaced(c.first())):
			c.space = true
		case isIndic(a.first()) && isIndic(c.first()) && drawsSpaces: // a cluster's box is not its advance
			c.space = gap > 0.6
		case isUnspaced(a.first()) && isUnspaced(c.first()):
			c.space = gap > 0.6
		default:
			c.space = gap > space || c.guessedSpace && (gap > space-0.05 && !a.font.Math || gap > space-0.13 && a.overhangs && a.text == "f")
		}
	}
	return chars
}

func isIndic(r rune) bool { return r >= 0x900 && r < 0xe00 }

// letterSpacing returns the gap, in ems, that text which is set wide has between all its letters.
func letterSpacing(chars []char) float64 {
	const fewest, widest = 4, 0.5
	var gaps []float64
	for i := 1; i < len(chars); i++ {
		if a, c := &chars[i-1], &chars[i]; unicode.IsLetter(a.first()) && unicode.IsLetter(c.first()) && !c.drawnSpace && a.font == c.font {
			gaps = append(gaps, (c.left-a.right)/c.size)
		}
	}
	if len(gaps) < fewest {
		return 0
	}
	if usual := quantile(gaps, 0.3); usual > 0.03 && usual < widest {
		return usual
	}
	return 0
}

// combiningForm returns the combining mark for an accent that TeX draws as a glyph of its own.
func combiningForm(c *char) (mark string, isAccent bool) {
	const spacing, combining = "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
	r := c.first()
	if r < '^' || r >= 'a' && r <= 'z' {
		return "", false
	}
	if at := strings.IndexRune(spacing, r); at >= 0 {
		return string([]rune(combining)[len([]rune(spacing[:at]))]), true
	}
	return c.text, r >= 0x300 && r <= 0x36f || r >= 0x20d0 && r <= 0x20ff
}

func combineAccents(chars []char) []char {
	kept := chars[:0]
	for i := 0; i < len(chars); i++ {
		c := chars[i]
		mark, isAccent := combiningForm(&c)
		center := (c.left + c.right) / 2
		isUnder := func(base *char) bool { return center > base.left+0.05*base.size && center < base.right-0.05*base.size }
		var base *char
		switch {
		case !isAccent:
		case i+1 < len(chars) && (isUnder(&chars[i+1]) || c.text == "\u0338"):
			base = &chars[i+1]
			base.drawnSpace, base.guessedSpace = c.drawnSpace, c.guessedSpace
		case len(kept) > 0 && isUnder(&kept[len(kept)-1]):
			base = &kept[len(kept)-1]
		}
		if base == nil || len(base.text) > 16 {
			kept = append(kept, c)
			continue
		}
		base.text = norm.NFC.String(strings.Replace(base.text, "ı", "i", 1) + mark)
	}
	return kept
}

// splitAtLeaders makes fragments of what stands before and after each row of dots.
func splitAtLeaders(chars []char) []*fragment {
	const fewest = 5
	var fragments []*fragment
	start := 0
	for i := 0; i < len(chars); i++ {
		end := i
		for end < len(chars) && (chars[end].text == "." || chars[end].text == "·" || chars[end].text == "…") {
			end++
		}
		isShortLeader := end-i >= 2 && chars[i+1].space && end < len(chars) && len(chars)-end <= 4 && chars[end].space && isNumber(plain(chars[end:]))
		if (end-i >= fewest || isShortLeader) && !chars[i].font.Mono {
			if i > start {
				f := newFragment(chars[start:i:i])
				f.hasLeader = true
				fragments = append(fragments, f)
			}
			start = end
		}
		i = end
	}
	if start < len(chars) {
		fragments = append(fragments, newFragment(chars[start:]))
	}
	return fragments
}

// splitAt cuts f before each character for which isCut is true.
func (f *fragment) splitAt(isCut func(before, after *char) bool) []*fragment {
	var parts []*fragment
	start := 0
	for i := 1; i < len(f.chars); i++ {
		if isCut(&f.chars[i-1], &f.chars[i]) {
			parts, start = append(parts, newFragment(f.chars[start:i:i])), i
		}
	}
	if start == 0 {
		return []*fragment{f}
	}
	last := newFragment(f.chars[start:])
	last.hasLeader = f.hasLeader
	return append(parts, last)
}

func join(a, b *fragment) *fragment {
	f := newFragment(slices.Concat(a.chars, b.chars))
	f.hasLeader = b.hasLeader
	return f
}

// line is the fragments that stand side by side, from left to right.
type line struct {
	parts          []*fragment
	box            geom.Rect
	baseline, size float64 // of its longest fragment
	longest        int
}

// linesOf groups fragments by their baselines, from the top down. A table is a line by itself.
func linesOf(fragments []*fragment) []*line {
	sorted := slices.Clone(fragments)
	slices.SortStableFunc(sorted, func(a, b *fragment) int { return cmp.Compare(a.baseline, b.baseline) })
	var lines []*line
	for _, f := range sorted {
		if len(lines) == 0 || !lines[len(lines)-1].admits(f) {
			lines = append(lines, &line{box: f.box, baseline: f.baseline, size: f.size})
		}
		l := lines[len(lines)-1]
		l.parts, l.box = append(l.parts, f), l.box.Union(f.box)
		if len(f.chars) > l.longest && f.size > 0.8*l.size || f.size > 1.25*l.size && f.size < 2*l.size {
			l.baseline, l.size, l.longest = f.baseline, f.size, len(f.chars)
		}
	}
	for _, l := range lines {
		slices.SortStableFunc(l.parts, func(a, b *fragment) int { return cmp.Compare(a.box.Left, b.box.Left) })
	}
	return lines
}

func (l *line) admits(f *fragment) bool {
	shift := 0.4 * min(l.size, f.size)
	if ratio := max(l.size, f.size) / min(l.size, f.size); ratio > 1.15 && ratio < 2 { // an index or an exponent
		shift = 0.5 * max(l.size, f.size)
	}
	return f.table == nil && l.parts[0].table == nil && f.baseline-l.baseline < shift
}

func (l *line) isLong() bool { return slices.ContainsFunc(l.parts, (*fragment).isLong) }

func (l *line) text() string {
	texts := make([]string, len(l.parts))
	for i, f := range l.parts {
		texts[i] = f.text
	}
	return strings.Join(texts, " ")
}

// share returns the share of the line's characters for which is holds.
func (l *line) share(is func(*char) bool) float64 {
	matching, all := 0, 0
	for _, f := range l.parts {
		for i := range f.chars {
			if all++; is(&f.chars[i]) {
				matching++
			}
		}
	}
	return float64(matching) / float64(max(all, 1))
}
