package visibility

import (
	"math"
	"time"
)

// The window in which a page is seen, in CSS pixels.
const (
	ViewportWidth  = 1280
	ViewportHeight = 800
)

// LoadingTime is how long the timers of a page's inline scripts count as part of its
// loading. Text that a later one hides has been there to read.
const LoadingTime = 3 * time.Second

// PixelsPerPoint converts the points of PDF and Word to CSS pixels.
const PixelsPerPoint = 96.0 / 72

// Text that fails any of these thresholds is not seen. Lengths are in CSS pixels,
// after zoom and transforms.
const (
	// MinFontSize is the height of the smallest readable font.
	MinFontSize = 5.0
	// MinFontWidth is the smallest size to which a font can be squeezed along its line.
	MinFontWidth = MinFontSize / 2
	// MinContrast is how much text must change at least one colour channel of its
	// background, from 0 to 1. #eee on white stays below it.
	MinContrast = 24.0 / 255
	// MinOpacity is the opacity below which even black on white lacks [MinContrast].
	MinOpacity = MinContrast
	// MinStrip is the thinnest strip of a clipped line that shows anything.
	MinStrip = 3.0
	// MaxBlur is the most blur that letters survive, as a share of their font size.
	MaxBlur = 0.3
)

// IsReadableSize reports whether a font is large enough, given its size along its
// line and across it. The two are equal unless the text is stretched.
func IsReadableSize(along, across float64) bool {
	const rounding = 0.01 // 3.75 pt, or 10 px at half scale, must count as 5 px
	return across+rounding >= MinFontSize && along+rounding >= MinFontWidth
}

// RGB is an opaque sRGB colour, each channel from 0 to 1.
type RGB [3]float64

// Contrast is the largest change in a channel when text of a colour and an opacity
// is painted on a background. It is NaN if a channel is.
func Contrast(text RGB, opacity float64, background RGB) float64 {
	most := 0.0
	for i := range text {
		most = max(most, math.Abs(text[i]-background[i]))
	}
	return most * opacity
}

// StandsOut reports whether text of a colour and an opacity can be told from its background.
func StandsOut(text RGB, opacity float64, background RGB) bool {
	const rounding = 1e-6
	return Contrast(text, opacity, background)+rounding >= MinContrast
}

// IsOneRow reports whether a <textarea> with so much room for text shows a single
// line. Such a one looks like an <input>, so nobody is taken to scroll it.
func IsOneRow(height, fontSize float64) bool {
	const twoLines = 2.2 // in ems
	return height < twoLines*fontSize
}
