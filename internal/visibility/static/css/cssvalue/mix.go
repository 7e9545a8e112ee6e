package cssvalue

import (
	"math"

	"example.com/plainview/internal/visibility/static/css"
)

// mixColor follows https://www.w3.org/TR/css-color-5/#color-mix
func (c *Context) mixColor(parts [][]css.Token) (Color, bool) {
	s, longer := spaceNamed("oklab"), false
	if method := parts[0]; len(method) >= 2 && method[0].Keyword() == "in" {
		s, longer, parts = spaceNamed(method[1].Keyword()), len(method) > 2 && method[2].Keyword() == "longer", parts[1:]
	}
	if s == nil || len(parts) != 2 {
		return Color{}, false
	}
	a, shareA, okA := c.weightedColor(parts[0])
	b, shareB, okB := c.weightedColor(parts[1])
	switch {
	case math.IsNaN(shareA) && math.IsNaN(shareB):
		shareA, shareB = 0.5, 0.5
	case math.IsNaN(shareA):
		shareA = 1 - shareB
	case math.IsNaN(shareB):
		shareB = 1 - shareA
	}
	a, b = s.completed(a, missingIn(parts[0], s), b), s.completed(b, missingIn(parts[1], s), a)
	total := shareA + shareB
	if total == 0 {
		return Color{}, okA && okB
	}
	return s.mix(a, b, shareB/total, longer).Faded(float32(min(total, 1))), okA && okB
}

// missingIn tells which channels of a colour, and last its alpha, are given as none. Only
// those count that the space of the mix has too.
func missingIn(tokens []css.Token, mixed *space) (missing [4]bool) {
	for _, t := range tokens {
		s, args := functionSpace(t.Text), t.Args
		if t.IsFunction("color") && len(args) > 0 {
			s, args = spaceNamed(args[0].Keyword()), args[1:]
		}
		if channels, alpha, ok := splitChannels(t.Text, args); ok && s != nil {
			for i, channel := range channels {
				missing[i] = channel.Keyword() == "none" && s.names[i] == mixed.names[i]
			}
			missing[3] = alpha != nil && alpha.Keyword() == "none"
		}
	}
	return missing
}

// completed returns c with its missing channels taken from another colour.
func (s *space) completed(c Color, missing [4]bool, other Color) Color {
	if missing == [4]bool{} {
		return c
	}
	own, others := s.fromColor(c), s.fromColor(other)
	for i := range own {
		if missing[i] {
			own[i] = others[i]
		}
	}
	if missing[3] {
		c.A = other.A
	}
	return s.toColor(own, float64(c.A))
}

// weightedColor reads a colour and its share, which is NaN if it is left out.
func (c *Context) weightedColor(tokens []css.Token) (color Color, share float64, ok bool) {
	share = math.NaN()
	for i := range tokens {
		t := &tokens[i]
		if v, isShare := c.Fraction(t); isShare && t.Kind != css.Number && t.Num >= 0 && t.Num <= 100 && math.IsNaN(share) {
			share = clamp01(v)
		} else if ok {
			return color, 0, false
		} else if color, ok = c.Color(t); !ok {
			break
		}
	}
	return color, share, ok
}
