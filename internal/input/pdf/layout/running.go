package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// marginLine is a line at the top or the bottom of a page, apart from the rest.
type marginLine struct {
	*line
	text string
	// numbers are those that may count the pages: at an end of a fragment.
	numbers []marginNumber
}

type marginNumber struct {
	value   int
	rest    string // the line without it
	isApart bool   // a wide gap parts it from any other text
}

// marginLines returns the lines that could be running headers or footers.
func marginLines(f *frame) []marginLine {
	const margin, mostLines, mostParts, leastGap = 0.16, 3, 4, 0.7
	lines := linesOf(f.fragments)
	var found []marginLine
	take := func(isInMargin func(*line) bool) {
		pending := 0
		for i := 0; i < min(len(lines), mostLines) && isInMargin(lines[i]) && len(lines[i].parts) <= mostParts; i++ {
			if i+1 == len(lines) || -lines[i].box.Intersect(lines[i+1].box).Height() > leastGap*lines[i].size {
				for ; pending <= i; pending++ {
					found = append(found, newMarginLine(lines[pending]))
				}
			}
		}
	}
	take(func(l *line) bool { return l.box.Bottom < f.bounds.Top+margin*f.bounds.Height() })
	slices.Reverse(lines)
	take(func(l *line) bool { return l.box.Top > f.bounds.Bottom-margin*f.bounds.Height() })
	return found
}

func newMarginLine(l *line) marginLine {
	const apart, longest = 2, 200
	m := marginLine{line: l, text: l.text()}
	if len(m.text) > longest {
		return m
	}
	for i, f := range l.parts {
		isApart := (i == 0 || f.box.Left-l.parts[i-1].box.Right > apart*l.size) && (i+1 == len(l.parts) || l.parts[i+1].box.Left-f.box.Right > apart*l.size)
		words := strings.FieldsFunc(f.text, func(r rune) bool { return strings.ContainsRune(" -–—/|()[]·•", r) })
		for _, word := range words {
			if value, isNumber := pageNumber(word); isNumber {
				m.numbers = append(m.numbers, marginNumber{value, withoutNumbers(m.text, word), isApart && len(words) == 1})
			}
		}
	}
	return m
}

// withoutNumbers returns the letters of text besides number, sorted, since left and right pages mirror their headers.
func withoutNumbers(text, number string) string {
	letters := []rune(lettersOf(strings.Replace(text, number, "", 1)))
	slices.Sort(letters)
	return string(letters)
}

// pageNumber reads a number in digits or in small Roman numerals.
func pageNumber(word string) (int, bool) {
	if n, err := strconv.Atoi(word); err == nil {
		return n, n > 0
	}
	units := []string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
	rest := strings.TrimLeft(strings.ToLower(word), "x")
	unit := slices.Index(units, rest)
	return 10*(len(word)-len(rest)) + unit, unit >= 0
}

// runningFragments returns what s only repeats of the pages near it, or has to
// count them. A text that recurs is kept where it first stands.
func runningFragments(s *Sheet, near []*Sheet, bodySize float64) map[*fragment]bool {
	running := map[*fragment]bool{}
	for _, m := range s.margins {
		if m.size <= 1.25*bodySize && m.isRunning(s, near) {
			for _, f := range m.parts {
				running[f] = true
			}
		}
	}
	return running
}

func (m marginLine) isRunning(s *Sheet, near []*Sheet) bool {
	const shift = 3 // points
	for _, n := range m.numbers {
		if n.rest == "" && n.value == s.number {
			return true
		}
	}
	for _, other := range near {
		for _, o := range other.margins {
			isLevel := math.Abs(o.baseline-m.baseline) < shift
			if isLevel && other.number < s.number && o.text == m.text {
				return true
			}
			for _, a := range m.numbers {
				for _, b := range o.numbers {
					isAlike := isLevel && (a.rest == b.rest || a.isApart && b.isApart) && s.number > 1
					if a.value-b.value == s.number-other.number && (isAlike || a.rest == "") {
						return true
					}
				}
			}
		}
	}
	return false
}
