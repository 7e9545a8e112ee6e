package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"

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
				joined, right = slices.Insert(joined, placeFor(next, joined), next.chars...), max(right, next.box.Right)
			}
			if isInterleaved { // a later string fills the gaps of an earlier one
				sortVisually(joined)
			}
			fragments = append(fragments, splitAtLeaders(finish(joined))...)
		}
	}
	return fragments
}

// placeFor returns where a run goes among chars: last, but for an exponent that is drawn after its line.
func placeFor(run *fragment, chars []char) int {
	const reach = 200
	at := len(chars)
	for at > max(len(chars)-reach, 1) && chars[at-1].left > run.box.Right-run.size/4 {
		at--
	}
	return at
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
