package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/legible"
	"example.com/plainview/internal/input/pdf/pdfium"
)

// char is a glyph on an upright line.
type char struct {
	text                        string
	left, right, baseline, size float64
	font                        *pdfium.Font
	link                        string
	order                       int // in the file
	// drawnSpace is true if the file draws a space before it, and guessedSpace if
	// PDFium sees one. space is what was decided.
	drawnSpace, guessedSpace, space bool
	// overhangs is true if its ink reaches past its advance, which hides some of the gap after it.
	overhangs bool
	isStruck  bool
}

func (c *char) first() rune {
	r, _ := utf8.DecodeRuneInString(c.text)
	return r
}

type directionGroup struct {
	upright geom.Matrix
	chars   []char
}

// byDirection groups glyphs by the direction of their lines, the largest group first.
func byDirection(glyphs []legible.Glyph, links []pdfium.Link) []*directionGroup {
	const step = 3 // degrees
	var groups []*directionGroup
	byAngle := map[int]*directionGroup{}
	targets, vertical := linkTargets(glyphs, links), verticalGlyphs(glyphs)
	for i := range glyphs {
		g := &glyphs[i]
		direction := g.Object.Direction()
		if vertical[i] {
			direction = geom.Point{Y: 1}
		}
		angle := (int(math.Round(math.Atan2(direction.Y, direction.X)*180/math.Pi/step))*step + 360) % 360
		group := byAngle[angle]
		if group == nil {
			if angle%90 == 0 {
				direction = geom.Point{X: math.Round(direction.X), Y: math.Round(direction.Y)}
			}
			group = &directionGroup{upright: geom.Upright(direction)}
			byAngle[angle], groups = group, append(groups, group)
		}
		c := place(g, group.upright, vertical[i], angle%90 == 0)
		c.link, c.order = targets[i], i
		if last := len(group.chars) - 1; last >= 0 && c.font.Math && strings.Contains("|‖", c.text) && group.chars[last].text == c.text && group.chars[last].left == c.left {
			// A tall bar is a stack of short ones, and its middle is half a piece lower with each.
			group.chars[last].baseline += group.upright.Point(g.Origin.Sub(glyphs[i-1].Origin)).Y / 2
			continue
		}
		group.chars = append(group.chars, c)
	}
	slices.SortStableFunc(groups, func(a, b *directionGroup) int { return cmp.Compare(len(b.chars), len(a.chars)) })
	return groups
}

func place(g *legible.Glyph, upright geom.Matrix, isVertical, isSquare bool) char {
	c := char{text: g.Text, size: g.Size, font: g.Object.Font, drawnSpace: g.AfterSpace, guessedSpace: g.AfterGap}
	origin, cell := upright.Point(g.Origin), upright.Rect(g.Cell)
	// The cell of slanted text is the upright box around a leaning one.
	m := g.Object.Matrix.Then(upright)
	lean := max(-m.C/m.D, 0) * max(origin.Y-cell.Top, 0)
	c.left, c.right, c.baseline = origin.X, cell.Right-lean, origin.Y
	c.overhangs = cell.Right-upright.Rect(g.Box).Right < 0.01 || lean > 0.05*g.Size
	switch {
	case isVertical:
		c.left, c.right = origin.X-0.88*g.Size, origin.X+0.12*g.Size // the em box stands on its baseline so
	case !isSquare: // the cell is only the upright box around the turned one
		c.right = 2*upright.Point(g.Cell.Center()).X - c.left
	case c.right-c.left < (cell.Right-cell.Left)/2: // a mark that is drawn behind its origin
		c.left, c.right = cell.Left, cell.Right
	}
	c.right = max(c.right, c.left)
	// TeX's large brackets and operators hang from their origin, around the middle of the line.
	if box := upright.Rect(g.Box); c.font.Math && box.Top > origin.Y-0.15*g.Size && box.Height() > 0.8*g.Size {
		c.baseline = box.Center().Y + 0.25*g.Size
	}
	return c
}

// verticalGlyphs finds Chinese and Japanese that is written downward, in upright glyphs.
func verticalGlyphs(glyphs []legible.Glyph) []bool {
	const shortest = 4
	vertical := make([]bool, len(glyphs))
	var runs [][2]int
	inRuns := 0
	isBelow := func(a, b *legible.Glyph) bool {
		step := b.Origin.Sub(a.Origin)
		return math.Abs(step.X) < 0.5*a.Size && step.Y > 0.4*a.Size && step.Y < 1.6*a.Size
	}
	for start, end := 0, 1; start < len(glyphs); start, end = end, end+1 {
		wide := 0
		for ; end < len(glyphs) && isBelow(&glyphs[end-1], &glyphs[end]); end++ {
			if r, _ := utf8.DecodeRuneInString(glyphs[end].Text); isUnspaced(r) {
				wide++
			}
		}
		if wide > 0 && 2*(wide+1) > end-start {
			runs = append(runs, [2]int{start, end})
			inRuns += end - start
		}
	}
	// Short runs also come about by chance, down a table's column.
	for _, run := range runs {
		for i := run[0]; i < run[1]; i++ {
			vertical[i] = run[1]-run[0] >= shortest || 2*inRuns > len(glyphs)
		}
	}
	return vertical
}

// isUnspaced reports whether r belongs to a script without spaces between its words.
func isUnspaced(r rune) bool {
	return r >= 0x2e80 && (r <= 0x30ff || r >= 0xfe10 && r <= 0xfe4f || r >= 0xff00 && r <= 0xffef || unicode.Is(unicode.Han, r)) ||
		r >= 0xe00 && r <= 0xeff // Thai and Lao
}
