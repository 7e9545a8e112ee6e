package layout

import (
	"math"
	"strings"

	"example.com/plainview/internal/base/direction"
	"example.com/plainview/internal/model/page"
)

func isCode(l *line) bool {
	const most = 0.9 // a listing may have an arrow or a line number in another font
	return l.parts[0].table == nil && l.share(func(c *char) bool { return c.font.Mono }) >= most
}

// codeLines counts the lines in a fixed-width font that lines start with. It is 0
// if there is only one that ends the paragraph before it, as an address may.
func codeLines(lines, before []*line, leading float64) int {
	const widestGap = 4 // ems
	n := 0
	for n < len(lines) && (isCode(lines[n]) || n > 0 && isCommented(lines[n-1], lines[n])) && (n == 0 || lines[n].baseline-lines[n-1].baseline < widestGap*lines[n].size) {
		n++
	}
	if n == 1 && len(before) > 0 {
		if last := before[len(before)-1]; isClose(last, lines[0], leading) && !endsSentence(last.text()) && lines[0].box.Left < last.box.Left+2*last.size {
			return 0
		}
	}
	return n
}

// isCommented reports whether l goes on with a listing, though a comment or a placeholder in it has another font.
func isCommented(previous, l *line) bool {
	first := l.parts[0]
	return first.table == nil && first.chars[0].font.Mono && l.baseline-previous.baseline < 1.4*l.size &&
		l.share(func(c *char) bool { return c.font.Mono }) > 0.4
}

// code writes lines with their indents, columns and blank lines.
func (w *writer) code(lines []*line) {
	const mostSpaces = 200
	w.endParagraph()
	left, leading := math.Inf(1), math.Inf(1)
	var widths []float64
	for i, l := range lines {
		left = min(left, l.box.Left)
		if i > 0 {
			leading = min(leading, max(l.baseline-lines[i-1].baseline, l.size))
		}
		for _, f := range l.parts {
			for _, c := range f.chars {
				widths = append(widths, c.right-c.left)
			}
		}
	}
	width := max(quantile(widths, 0.5), 1)
	var text strings.Builder
	for i, l := range lines {
		if i > 0 {
			text.WriteString("\n")
			if l.baseline-lines[i-1].baseline > 1.6*min(leading, 1.4*l.size) {
				text.WriteString("\n")
			}
		}
		right := left
		for j, f := range l.parts {
			text.WriteString(strings.Repeat(" ", min(max(int(math.Round((f.box.Left-right)/width)), min(j, 1)), mostSpaces)))
			for k, c := range logicalOrder(f.chars, false) {
				// Some listings spread their letters, and mark a space only by a whole empty cell.
				if k > 0 && c.space && (c.drawnSpace || !c.font.Mono || c.left-right > 0.6*width || direction.IsRightToLeft(c.first())) {
					text.WriteByte(' ')
				}
				text.WriteString(visible(c.text))
				right = c.right
			}
			right = f.box.Right
		}
	}
	w.emit(page.Block{Kind: page.Code, Text: text.String(), Main: true})
}
