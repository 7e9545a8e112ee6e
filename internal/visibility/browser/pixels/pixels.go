// Package pixels tells from two screenshots, one with a word's glyphs and one
// without, whether a person could read the word.
package pixels

import (
	"image"
	"unicode"

	"example.com/plainview/internal/visibility"
)

const (
	// minEdge is the least step, out of 255, between a glyph and what is around
	// it. #eee on white stays below it, and so does anything much blurred.
	minEdge = int(visibility.MinContrast * 255)
	// edgeWidth is the distance over which a step is measured, in pixels.
	edgeWidth = 2
	// minSide is the least width and height of a readable word, in pixels.
	minSide = int(visibility.MinStrip)
)

// Readable reports whether erasing text changed box in a way that reads as text.
func Readable(with, without image.Image, box image.Rectangle, text string) bool {
	letters := 0
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letters++
		}
	}
	if letters > 0 {
		box = core(box) // punctuation may lie wholly at the rim
	}
	box = box.Intersect(with.Bounds()).Intersect(without.Bounds())

	change := func(x, y int) int { return difference(with, without, x, y) }
	var inked image.Rectangle
	sharp := false
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			here := change(x, y)
			if here < minEdge/2 {
				continue
			}
			inked = inked.Union(image.Rect(x, y, x+1, y+1))
			sharp = sharp || here-min(change(x+edgeWidth, y), change(x, y+edgeWidth)) >= minEdge
		}
	}
	if letters < 3 { // "I", "l" and "." are thin by nature
		return sharp
	}
	return sharp && min(inked.Dx(), inked.Dy()) >= minSide
}

// core leaves out the rim of a box, where its neighbours' glyphs may reach.
func core(box image.Rectangle) image.Rectangle {
	dx, dy := min(box.Dx()/4, 2), min(box.Dx(), box.Dy())*3/20
	return image.Rect(box.Min.X+dx, box.Min.Y+dy, box.Max.X-dx, box.Max.Y-dy)
}

// difference is the largest change of a colour channel at one pixel.
func difference(a, b image.Image, x, y int) int {
	r1, g1, b1, _ := a.At(x, y).RGBA()
	r2, g2, b2, _ := b.At(x, y).RGBA()
	return int(max(distance(r1, r2), distance(g1, g2), distance(b1, b2)) >> 8)
}

func distance(a, b uint32) uint32 { return max(a, b) - min(a, b) }
