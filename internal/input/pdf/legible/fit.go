package legible

import (
	"math"

	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility"
)

// fit is how well the picture shows one glyph's shape. Its numbers are from 0 to 1.
type fit struct {
	// drawn is false if the mask has none of the glyph, or too little to read.
	drawn bool
	// contrast is between the glyph's colour and its background's.
	contrast float64
	// ink is the share of the shape that has the glyph's colour, and noise the
	// share of the rest of its box that has it too.
	ink, noise float64
	background [3]uint8 // blue, green, red
}

func (f fit) score() float64 {
	if !f.drawn {
		return 0
	}
	if f.contrast < visibility.MinContrast {
		return 1
	}
	return 3 + f.ink - f.noise
}

// failure returns why a glyph with this fit cannot be read whatever its neighbours, or "".
func (f fit) failure(o *pdfium.Object, stated paint) page.Reason {
	const leastInk = 0.45
	switch {
	case !f.drawn && o.IsOnLayer():
		return page.HiddenLayer
	case !f.drawn && stated.clipped:
		return page.Clipped
	case !f.drawn:
		return page.NotPainted
	case f.contrast >= visibility.MinContrast && f.ink >= leastInk:
		return ""
	}
	c, b := stated.color, f.background
	if visibility.StandsOut(toRGB(c.R, c.G, c.B), float64(c.A)/255, toRGB(b[2], b[1], b[0])) {
		return page.Covered
	}
	return page.LowContrast
}

func toRGB(r, g, b uint8) visibility.RGB {
	return visibility.RGB{float64(r) / 255, float64(g) / 255, float64(b) / 255}
}

// meter compares masks with pictures. It only holds memory for that.
type meter struct {
	samples   []sample
	histogram [511]int32
}

// sample is one pixel of a glyph's box.
type sample struct {
	color    [3]uint8
	coverage uint8 // by the mask
}

// Coverage below minCoverage is no part of a shape. The thinnest readable strokes reach solid.
const minCoverage, solid = 24, 80

// fit models the picture as background + coverage × difference, in the channel
// where the difference is largest. Medians keep it from being misled by an
// underline or by text that crosses.
func (m *meter) fit(seen picture, mask pdfium.Bitmap, g *Glyph, mayBeClipped bool) fit {
	peak, isWhole := m.sample(seen, mask, g)
	if peak < minCoverage || mayBeClipped && !isWhole && isLetterOrDigit(g.Text) {
		return fit{}
	}
	isInk := func(s sample) bool { return s.coverage >= peak/2 }
	f := fit{drawn: true}
	var channel int
	channel, f.background = m.clearestChannel(isInk)

	for _, s := range m.samples {
		if s.coverage < minCoverage/2 {
			m.histogram[s.color[channel]]++
		}
	}
	background, hasBackground := m.median()
	if !hasBackground {
		return f
	}
	for _, s := range m.samples {
		if isInk(s) {
			m.histogram[255+min(max((int(s.color[channel])-background)*255/int(s.coverage), -255), 255)]++
		}
	}
	difference, _ := m.median()
	difference -= 255
	f.contrast = math.Abs(float64(difference)) / 255 * min(float64(peak)/solid, 1)
	if difference == 0 {
		return f
	}

	var inked, shape, stray, rest float64
	for _, s := range m.samples {
		coverage, shown := float64(s.coverage)/255, float64(int(s.color[channel])-background)/float64(difference)
		if isInk(s) {
			// A gradient or a photograph behind the glyph may take some of its contrast.
			const enough = 0.6
			inked, shape = inked+min(max(shown/enough, 0), coverage), shape+coverage
		} else {
			// A background that departs the other way, as a shadow does, harms less.
			const opposite = 0.6
			stray, rest = stray+min(max(shown-coverage, opposite*min(-shown, 1), 0), 1-coverage), rest+1-coverage
		}
	}
	f.ink, f.noise = inked/shape, stray/rest
	return f
}

// sample reads the pixels of the glyph's box and a margin around it. It returns the
// box's highest coverage, and whether the shape reaches over most of the box.
func (m *meter) sample(seen picture, mask pdfium.Bitmap, g *Glyph) (peak uint8, isWhole bool) {
	const mostSamples, leastReach = 48, 0.6 // along each side
	left, right := pixelRange(g.Box.Left*seen.Scale.X, g.Box.Right*seen.Scale.X, mask.Width)
	top, bottom := pixelRange(g.Box.Top*seen.Scale.Y, g.Box.Bottom*seen.Scale.Y, mask.Height)
	stepX, stepY := 1+(right-left)/mostSamples, 1+(bottom-top)/mostSamples
	m.samples = m.samples[:0]
	var columns [mostSamples + 1]bool
	rows, inkedRows := 0, 0
	for y := max(top-stepY, 0); y < min(bottom+stepY, mask.Height); y += stepY {
		inRows, hasInk := y >= top && y < bottom, false
		for x := max(left-stepX, 0); x < min(right+stepX, mask.Width); x += stepX {
			at := 4 * (y*mask.Width + x)
			s := sample{[3]uint8(seen.Pixels[at : at+3]), mask.Pixels[at+3]}
			switch inside := inRows && x >= left && x < right; {
			case inside && s.coverage >= minCoverage/2:
				peak, hasInk, columns[(x-left)/stepX] = max(peak, s.coverage), true, true
			case s.coverage >= minCoverage/2:
				continue // it is a neighbour's
			}
			m.samples = append(m.samples, s)
		}
		if inRows {
			rows++
		}
		if hasInk {
			inkedRows++
		}
	}
	inkedColumns := 0
	for _, hasInk := range columns {
		if hasInk {
			inkedColumns++
		}
	}
	width, height := g.extent()
	along, across := g.Object.Size()
	// A box is larger than its shape by the pixels that it was rounded to, and when it is turned.
	reach := leastReach * min(width*along*height*across/g.Box.Area(), 1)
	return peak, float64(inkedRows) >= reach*float64(rows-1) && float64(inkedColumns) >= reach*float64((right-left)/stepX-2)
}

// pixelRange returns the pixels that an extent covers. A thin one gets its
// neighbours too, since a glyph's baseline is moved to a whole pixel.
func pixelRange(from, to float64, size int) (first, end int) {
	const thin = 3
	if to-from < thin {
		from, to = from-1, to+1
	}
	return int(min(max(math.Round(from), 0), float64(size))), int(min(max(math.Round(to), 0), float64(size)))
}

// clearestChannel returns the channel in which ink differs most from the rest, and the rest's mean colour.
func (m *meter) clearestChannel(isInk func(sample) bool) (channel int, background [3]uint8) {
	var sums [2][3]int
	var counts [2]int
	for _, s := range m.samples {
		side := 0
		if isInk(s) {
			side = 1
		}
		counts[side]++
		for c, value := range s.color {
			sums[side][c] += int(value)
		}
	}
	largest := 0
	for c := range background {
		rest := sums[0][c] / max(counts[0], 1)
		background[c] = uint8(rest)
		if difference := sums[1][c]/max(counts[1], 1) - rest; max(difference, -difference) > largest {
			channel, largest = c, max(difference, -difference)
		}
	}
	return channel, background
}

// median empties the histogram, and returns its median if it held anything.
func (m *meter) median() (value int, found bool) {
	var total int32
	for _, n := range &m.histogram {
		total += n
	}
	for below := m.histogram[0]; 2*below < total; below += m.histogram[value] {
		value++
	}
	clear(m.histogram[:])
	return value, total > 0
}
