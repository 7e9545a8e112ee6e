package layout

import (
	"cmp"
	"slices"
	"strings"

	"example.com/plainview/internal/input/pdf/geom"
)

// line is the fragments that stand side by side, from left to right.
type line struct {
	parts          []*fragment
	box            geom.Rect
	baseline, size float64 // of its longest fragment
	longest        int
}

// linesOf groups fragments by their baselines, from the top down. A table is a line by itself.
func linesOf(fragments []*fragment) []*line {
	const shortScript = 4 // characters
	sorted := slices.Clone(fragments)
	slices.SortStableFunc(sorted, func(a, b *fragment) int { return cmp.Compare(a.baseline, b.baseline) })
	var lines []*line
	for _, f := range sorted {
		if len(lines) == 0 || !lines[len(lines)-1].admits(f) {
			lines = append(lines, &line{box: f.box, baseline: f.baseline, size: f.size})
		}
		l := lines[len(lines)-1]
		l.parts, l.box = append(l.parts, f), l.box.Union(f.box)
		if len(f.chars) > l.longest && f.size > 0.8*l.size || f.size > 1.25*l.size && f.size < 2*l.size && (l.longest <= shortScript || len(f.chars) > 1) {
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
