package pixels

import (
	"image"
	"slices"
)

// cell is the side of the squares by which Claims finds neighbours, in pixels.
const cell = 64

// Claims is a set of boxes whose cores do not overlap. The zero value is empty.
type Claims struct {
	cells map[image.Point][]image.Rectangle
}

// Claim adds boxes, which lie on the screen, unless one overlaps an earlier claim.
func (c *Claims) Claim(boxes []image.Rectangle) bool {
	for _, box := range boxes {
		for _, p := range cellsOf(box) {
			if slices.ContainsFunc(c.cells[p], core(box).Overlaps) {
				return false
			}
		}
	}
	if c.cells == nil {
		c.cells = map[image.Point][]image.Rectangle{}
	}
	for _, box := range boxes {
		for _, p := range cellsOf(box) {
			c.cells[p] = append(c.cells[p], core(box))
		}
	}
	return true
}

func cellsOf(box image.Rectangle) []image.Point {
	var cells []image.Point
	for y := box.Min.Y / cell; y <= box.Max.Y/cell; y++ {
		for x := box.Min.X / cell; x <= box.Max.X/cell; x++ {
			cells = append(cells, image.Pt(x, y))
		}
	}
	return cells
}
