package markdown

import (
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/fence/marker"
)

// file writes a whole text file in one code fence. Each heading and each run of
// lines up to a blank one is a block, so that sections, searches and cuts work within it.
func (w *writer) file(i int) {
	b, c := &w.blocks[i], w.content(i)
	w.enter(b.Visibility, b.Region)
	w.written[i] = len(w.doc.Blocks)
	w.nesting.interrupt()
	file := Literal{Start: w.separate(false)}
	if w.markdown {
		fence := fenceFor(c.text)
		file.Open, file.Close = fence+b.Language+"\n", "\n"+fence
		w.literal(file.Open, c.text, file.Close)
	} else {
		w.out = append(w.out, c.text...)
	}
	file.End = len(w.out)
	w.doc.File = &file

	blocks := w.fileBlocks(c.text, file.Start+len(file.Open), b.File.Headings)
	if len(blocks) == 0 {
		blocks = []Block{{}}
	}
	blocks[0].Start, blocks[len(blocks)-1].End = file.Start, file.End
	w.doc.Blocks = append(w.doc.Blocks, blocks...)
	for _, span := range c.spans {
		w.noteLink(marker.DefuseURL(span.Target))
	}
}

// fileBlocks divides text, which was written at an offset.
func (w *writer) fileBlocks(text string, offset int, headings []page.FileHeading) []Block {
	var blocks []Block
	number, continues := 0, false
	for line := range strings.Lines(text) {
		number++
		block := Block{Start: offset, End: offset + len(strings.TrimSuffix(line, "\n"))}
		offset += len(line)
		if len(headings) > 0 && headings[0].Line == number {
			block.Level, block.Heading = headings[0].Level, w.headingIn(line)
			headings, continues = headings[1:], false
		}
		switch {
		case strings.TrimSpace(line) == "":
			continues = false
		case continues:
			blocks[len(blocks)-1].End = block.End
		default:
			blocks, continues = append(blocks, block), block.Level == 0
		}
	}
	return blocks
}

// headingMarkup matches a link's target, and a backtick that does not part two words.
var headingMarkup = lazy.Regexp("(\\])\\([^)\\s]*\\)|(^|[ (\\[])`+|`+($|[ ),.:])")

// headingIn returns the words of a heading's line, escaped for use outside the fence of code.
func (w *writer) headingIn(line string) string {
	text := strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), "#"))
	if bare := strings.TrimRight(text, "#"); strings.HasSuffix(bare, " ") {
		text = strings.TrimSpace(bare)
	}
	if strings.ContainsAny(text, "]`") {
		text = headingMarkup().ReplaceAllString(text, "$1$2$3")
	}
	words := writer{markdown: w.markdown}
	words.inline(content{text: text}, inHeading)
	return string(words.out)
}

// lineEnds returns the line ends in text, as they are written.
func lineEnds(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' {
			return r
		}
		return -1
	}, text)
}
