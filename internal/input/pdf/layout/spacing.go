package layout

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/base/direction"
)

// finish decides the spaces between chars, and puts accents on their letters.
func finish(chars []char) []char {
	hasRightToLeft := slices.ContainsFunc(chars, func(c char) bool { return direction.IsRightToLeft(c.first()) })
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
			c.space = gap > space || gap > 0.08 && (c.drawnSpace || a.drawnSpace) || c.drawnSpace && isLeftToRight(c.first()) && direction.IsRightToLeft(a.first())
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
