package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// TeX draws an underscore, and every program a fraction's bar, as a rule. So is the line that strikes text out.

// ruleAcross returns a rule between two heights that matches, of some that are sorted by height.
func ruleAcross(rules []rule, top, bottom float64, matches func(rule) bool) (rule, bool) {
	const mostTries = 64
	first, _ := slices.BinarySearchFunc(rules, top, func(r rule, y float64) int { return cmp.Compare(r.at, y) })
	for _, r := range rules[first:min(first+mostTries, len(rules))] {
		if r.at > bottom {
			break
		}
		if matches(r) {
			return r, true
		}
	}
	return rule{}, false
}

// withDrawnSigns returns chars, which are in the order of the file, with underscores
// put in, and with each fraction as one char: (a + b)/2.
func withDrawnSigns(chars []char, horizontal []rule) []char {
	if len(horizontal) == 0 {
		return chars
	}
	slices.SortFunc(horizontal, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	markStruck(chars, horizontal)
	out := make([]char, 0, len(chars))
	for i := 0; i < len(chars); i++ {
		if len(out) > 0 {
			if underscore, found := underscoreBetween(&out[len(out)-1], &chars[i], horizontal); found {
				out = append(out, underscore)
			} else if fraction, above, below := fractionAt(out, chars[i:], horizontal); below > 0 {
				out, i = append(out[:len(out)-above], fraction), i+below-1
				continue
			}
		}
		out = append(out, chars[i])
	}
	return out
}

// markStruck finds the chars with a rule through them that starts and ends where they
// do. A chart's grid or a table's rule goes on.
func markStruck(chars []char, horizontal []rule) {
	const lowest, highest, slack = 0.15, 0.45, 0.7 // ems
	crosses := func(r rule, c *char) bool {
		height, middle := (c.baseline-r.at)/c.size, (c.left+c.right)/2
		return height >= lowest && height <= highest && middle > r.from && middle < r.to
	}
	for start, end := 0, 1; start < len(chars); start, end = end, end+1 {
		c := &chars[start]
		line, found := ruleAcross(horizontal, c.baseline-highest*c.size, c.baseline-lowest*c.size, func(r rule) bool { return crosses(r, c) })
		if !found {
			continue
		}
		for end < len(chars) && crosses(line, &chars[end]) {
			end++
		}
		last := &chars[end-1]
		if min(c.left, last.left)-line.from < slack*c.size && line.to-max(c.right, last.right) < slack*c.size {
			for i := start; i < end; i++ {
				chars[i].isStruck = true
			}
		}
	}
}

func underscoreBetween(a, b *char, horizontal []rule) (char, bool) {
	const slack = 0.15 // ems
	if gap := (b.left - a.right) / b.size; gap < 0.2 || gap > 0.8 || !isLevel(a, b) || b.drawnSpace {
		return char{}, false
	}
	_, found := ruleAcross(horizontal, b.baseline-slack*b.size, b.baseline+slack*b.size, func(r rule) bool {
		return r.from > a.right-2*slack*b.size && r.to < b.left+slack*b.size
	})
	underscore := *b
	underscore.text, underscore.left, underscore.right = "_", a.right, b.left
	return underscore, found
}

// fractionAt finds a fraction whose numerator ends before and whose denominator
// starts after. It returns how many chars each takes, or zeros.
func fractionAt(before, after []char, horizontal []rule) (fraction char, above, below int) {
	const longest = 80 // chars, of each
	last, first := &before[len(before)-1], &after[0]
	if drop := (first.baseline - last.baseline) / max(first.size, last.size); drop < 0.5 || drop > 2.5 || first.left > last.right {
		return char{}, 0, 0
	}
	spans := func(r rule, c *char) bool { return c.left > r.from-1.5 && (c.left+c.right)/2 < r.to }
	bar, found := ruleAcross(horizontal, last.baseline, first.baseline-0.3*first.size, func(r rule) bool { return spans(r, last) && spans(r, first) })
	if !found {
		return char{}, 0, 0
	}
	isPart := func(c *char, side float64) bool {
		distance := side * (c.baseline - bar.at) / first.size
		return spans(bar, c) && distance > 0 && distance < 2
	}
	for above < min(len(before), longest) && isPart(&before[len(before)-1-above], -1) {
		above++
	}
	for below < min(len(after), longest) && isPart(&after[below], 1) {
		below++
	}
	// Unlike a table's rule, a bar has text beside it, with the bar at half the height of its letters.
	var neighbours []*char
	if above < len(before) {
		neighbours = append(neighbours, &before[len(before)-1-above])
	}
	if below < len(after) {
		neighbours = append(neighbours, &after[below])
	}
	neighbours = slices.DeleteFunc(neighbours, func(c *char) bool {
		return math.Abs(c.baseline-0.27*c.size-bar.at) > 0.17*c.size || -bar.overlap(interval{c.left, c.right}) > c.size
	})
	if len(neighbours) == 0 || above == 0 || below == 0 {
		return char{}, 0, 0
	}
	fraction = before[len(before)-above]
	fraction.text = term(before[len(before)-above:]) + "/" + term(after[:below])
	if slices.ContainsFunc(neighbours, func(c *char) bool {
		return (isAlphanumeric(c.first()) || c.text == "(") && -bar.overlap(interval{c.left, c.right}) < 0.3*c.size
	}) {
		fraction.text = "(" + fraction.text + ")"
	}
	fraction.left, fraction.right, fraction.baseline, fraction.size = bar.from, bar.to, neighbours[0].baseline, neighbours[0].size
	return fraction, above, below
}

// term writes a numerator or a denominator, in parentheses unless it is one number or one letter.
func term(chars []char) string {
	text := plain(appendWithScripts(nil, newFragment(finish(slices.Clone(chars)))))
	if len(chars) == 1 && !strings.Contains(text, "/") || !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) && r != '.' }) {
		return text
	}
	return "(" + text + ")"
}
