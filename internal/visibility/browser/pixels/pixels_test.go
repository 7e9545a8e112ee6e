package pixels

import (
	"image"
	"image/color"
	"testing"
)

func TestReadable(t *testing.T) {
	box := image.Rect(0, 0, 40, 20)
	picture := func(darken func(x, y int) int) image.Image {
		p := image.NewGray(box)
		for i := range p.Pix {
			p.SetGray(i%40, i/40, color.Gray{Y: uint8(255 - darken(i%40, i/40))})
		}
		return p
	}
	stems := func(level, height int) func(x, y int) int {
		return func(x, y int) int {
			if x%5 == 0 && y >= 5 && y < 5+height {
				return level
			}
			return 0
		}
	}
	for name, c := range map[string]struct {
		darken func(x, y int) int
		want   bool
	}{
		"black letters":       {stems(255, 10), true},
		"just enough":         {stems(minEdge, 10), true},
		"too faint":           {stems(minEdge-1, 10), false},
		"a strip of the line": {stems(255, minSide-1), false},
		"a smooth haze":       {func(x, _ int) int { return 100 - 2*x }, false},
	} {
		if got := Readable(picture(c.darken), picture(stems(0, 0)), box, "word"); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
