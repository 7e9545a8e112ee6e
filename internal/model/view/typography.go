package view

import "strings"

// Typography is how an element sets its text, where that changes what the text means.
type Typography struct {
	// FontSize is in pixels, or 0 if it is not known.
	FontSize float32
	Shift    Shift
	// Monospace is true if the element's fonts fall back on one of fixed width.
	Monospace bool
	// NoWrap is true if long lines are not broken.
	NoWrap bool
	// Unselectable is user-select: none, with which pages keep line numbers out of copied code.
	Unselectable bool
}

// Shift is where an inline element stands, compared with the line around it.
type Shift int8

// The places on a line.
const (
	Lowered Shift = iota - 1
	OnLine
	Raised
)

// ShiftOf returns the place of an element that vertical-align and relative
// positioning together move down by some pixels. Pages nudge text by less.
func ShiftOf(down, fontSize float64) Shift {
	const least = 0.18 // in ems
	switch {
	case down > least*fontSize:
		return Lowered
	case down < -least*fontSize:
		return Raised
	}
	return OnLine
}

// Transformed applies to the font size and the offset of an inline block how its transform scales and moves it vertically.
func Transformed(fontSize, down, scale, moved float64) (_, _ float64) {
	if scale > 0 && scale < 1 {
		fontSize *= scale
	}
	return fontSize, down + moved
}

// AlignedDown returns about how many ems a keyword of vertical-align moves small text down.
func AlignedDown(keyword string) float64 {
	switch keyword {
	case "super", "text-top", "top":
		return -0.4
	case "sub":
		return 0.25
	}
	return 0
}

// NumeralsOf returns the value of Node.Numerals for a keyword of list-style-type.
func NumeralsOf(keyword string) byte {
	switch keyword {
	case "lower-alpha", "lower-latin":
		return 'a'
	case "upper-alpha", "upper-latin":
		return 'A'
	case "lower-roman":
		return 'i'
	case "upper-roman":
		return 'I'
	}
	return 0
}

// IsMonospace reports whether the name of a font family, in lower case, is that of one with a fixed width.
func IsMonospace(family string) bool {
	return strings.Contains(family, "monospace") || strings.Contains(family, "courier") || strings.Contains(family, "consolas")
}
