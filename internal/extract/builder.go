package extract

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/extract/maincontent"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// builder gathers text into blocks, collapsing white space as a browser does.
type builder struct {
	evidence
	blocks    []page.Block
	linked    []int // for each block, the bytes of its text that are in links
	openings  []maincontent.Opening
	textBytes int
	err       error

	block page.Block // the one being written, without its text and spans
	// next is the opening of a block that would start now.
	opening, next maincontent.Opening
	line          []byte
	spans         []page.Span
	open          []openSpan
	gap           gap
	inLinks       int
	// lead is an icon's sign that goes before the next word, whatever box that is in.
	lead string
	// joinsNext is true if no gap may come before the next word.
	joinsNext bool
	// last is the character that came before, even if it was invisible.
	last rune
}

// gap is the white space that is owed before the next word.
type gap uint8

const (
	noGap     gap = iota
	numberGap     // only before a digit
	nameGap       // only before a letter or a digit
	wordGap
	lineGap
)

func (b *builder) space() {
	b.gap = max(b.gap, wordGap)
	b.partRun(' ')
}

// endName keeps the last name or number from running into another.
func (b *builder) endName() { b.gap = max(b.gap, nameGap) }

// endNumber keeps the last number from running into another.
func (b *builder) endNumber() { b.gap = max(b.gap, numberGap) }

// lastShown returns the last character of the block being written.
func (b *builder) lastShown() rune {
	last, _ := utf8.DecodeLastRune(b.line)
	return last
}

// atLineStart reports whether the next word will be the first of its line.
func (b *builder) atLineStart() bool {
	return len(b.line) == 0 || b.line[len(b.line)-1] == '\n' || b.gap == lineGap
}

// endLine starts a new line, unless one has just been started.
func (b *builder) endLine() { b.gap = lineGap }

// lineBreak is a <br>. Two in a row part paragraphs.
func (b *builder) lineBreak(s *scope) {
	switch {
	case s.kind == page.Code:
		b.partRun(' ')
		b.words(b.strip("\n"), s.visibility, s)
	case b.gap == lineGap && !s.flat:
		b.endBlock()
	default:
		b.endLine()
	}
}

func (b *builder) write(text string, whiteSpace view.WhiteSpace, visibility page.Visibility, s *scope) {
	if s.kind != page.Code && whiteSpace == view.Collapse && isBlank(text) {
		if text != "" {
			b.space()
		}
		return
	}
	shown := b.strip(text)
	b.partRun(' ')
	switch {
	case s.kind == page.Code:
		if strings.HasPrefix(shown, "\n") { // it is the break that a line's own box made already
			b.gap = noGap
		}
		b.words(shown, visibility, s)
	case whiteSpace == view.Collapse:
		b.collapsed(shown, visibility, s)
	default:
		b.lines(shown, whiteSpace, visibility, s)
	}
}

func (b *builder) strip(text string) string {
	if b.gap != noGap {
		b.last = ' '
	}
	shown, spelled := invisible.Strip(text, b.last)
	b.last, _ = utf8.DecodeLastRuneInString(text)
	b.spelled = append(b.spelled, spelled...)
	return shown
}

const noBreakSpace = "\u00a0"

// spaceAt returns the length of the white space character at text[i], or 0.
func spaceAt(text string, i int) int {
	switch c := text[i]; {
	case c <= ' ':
		return 1
	case c == noBreakSpace[0] && strings.HasPrefix(text[i:], noBreakSpace):
		return len(noBreakSpace)
	}
	return 0
}

func (b *builder) collapsed(text string, visibility page.Visibility, s *scope) {
	for i := 0; i < len(text); {
		if size := spaceAt(text, i); size > 0 {
			b.space()
			i += size
			continue
		}
		// Words with single spaces between them go in one piece.
		start := i
		for i < len(text) && (spaceAt(text, i) == 0 || text[i] == ' ' && i+1 < len(text) && spaceAt(text, i+1) == 0) {
			i++
		}
		b.words(text[start:i], visibility, s)
	}
}

// lines writes text whose line breaks are shown.
func (b *builder) lines(text string, whiteSpace view.WhiteSpace, visibility page.Visibility, s *scope) {
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		if words := strings.TrimRight(line, " \t"); whiteSpace == view.Preserve && words != "" && !s.flat {
			if len(b.line) == 0 {
				words = strings.TrimLeft(words, " \t")
			}
			b.words(words, visibility, s)
			line = line[len(strings.TrimRight(line, " \t")):]
		}
		b.collapsed(line, visibility, s)
		if ended {
			b.lineBreak(s)
		}
	}
}

// words adds text as it is, after any gap that is owed.
func (b *builder) words(text string, visibility page.Visibility, s *scope) {
	if text == "" {
		return
	}
	if b.lead != "" && s.kind == page.Code { // it is no part of the code
		b.add(page.Block{Text: strings.TrimSpace(b.lead), Visibility: visibility, Container: s.container, Box: s.box})
		b.lead = ""
	}
	if len(b.line) > 0 && visibility != b.block.Visibility && !s.flat {
		b.endBlock()
	}
	switch {
	case len(b.line) == 0:
		b.opening = b.next
		b.block = page.Block{
			Kind: s.kind, Level: int(s.level), Quoted: s.quoted, Container: s.container, Slot: s.slot, Language: s.language, Box: s.box,
		}
	case b.gap == noGap || b.joinsNext || b.line[len(b.line)-1] == '\n':
	case b.gap == nameGap && !startsName(text), b.gap == numberGap && !isDigit(rune(text[0])):
	case b.gap == lineGap && s.kind == page.Cell && isDigit(rune(b.line[len(b.line)-1])) && isDigit(rune(text[0])):
		b.endCodeLine()
		b.line = append(b.line, ";\n"...) // a cell is written on one line, where 10 500 is one number
	case b.gap <= wordGap || s.kind == page.Heading || s.kind == page.Title:
		b.line = append(b.line, ' ')
	default:
		b.endCodeLine()
		b.line = append(b.line, '\n')
	}
	b.gap, b.joinsNext = noGap, false
	b.line, b.lead = append(b.line, b.lead...), ""
	b.block.Visibility = max(b.block.Visibility, visibility)
	for i := range b.open {
		if o := &b.open[i]; o.index < 0 && !o.spent && s.kind != page.Code {
			o.index = len(b.spans)
			b.spans = append(b.spans, page.Span{Kind: o.kind, Start: len(b.line), Target: o.target})
		}
	}
	b.line = append(b.line, text...)
	if s.inLink {
		b.inLinks += len(text)
	}
}

func startsName(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}

// endBlock finishes the block being written. Open spans go on in the next one,
// but for links: a card of several blocks needs its target only once.
func (b *builder) endBlock() {
	b.gap, b.last = noGap, 0
	b.endSpelled()
	if len(b.line) == 0 {
		return
	}
	for i := range b.open {
		if o := &b.open[i]; o.index >= 0 {
			b.spans[o.index].End = len(b.line)
			o.index, o.spent = -1, o.kind == page.Link
		}
	}
	text := b.line
	if b.block.Kind == page.Code {
		text = bytes.TrimSuffix(text, []byte("\n"))
	}
	if len(bytes.TrimSpace(text)) > 0 {
		b.block.Text = string(text)
		if len(b.spans) > 0 {
			b.block.Spans = slices.Clone(b.spans)
		}
		b.add(b.block)
	}
	b.line, b.spans, b.inLinks = b.line[:0], b.spans[:0], 0
}

func (b *builder) add(block page.Block) {
	b.endPassage()
	b.blocks, b.linked, b.openings = push(b.blocks, block), push(b.linked, b.inLinks), push(b.openings, b.opening)
	b.before = len(b.blocks)
	b.checkCount()
}

// reserve makes room for some more blocks at once, or the copies would set a long table's peak.
func (b *builder) reserve(blocks int) {
	blocks = min(blocks, limit.Blocks)
	b.blocks, b.linked, b.openings = slices.Grow(b.blocks, blocks), slices.Grow(b.linked, blocks), slices.Grow(b.openings, blocks)
}

// push appends to a list, and doubles it when it is full, which append does only to
// short ones. A very long list is left to append, since its spare room would set the peak.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) && len(list) < 1<<14 {
		list = slices.Grow(list, max(len(list), 128))
	}
	return append(list, item)
}

// spend reports whether the page's text is still within its limit.
func (b *builder) spend(text string) bool {
	if b.textBytes += len(text); b.textBytes > limit.TextBytes && b.err == nil {
		b.err = limit.Exceeded("bytes of text", limit.TextBytes)
	}
	return b.err == nil
}

func (b *builder) checkCount() {
	if len(b.blocks)+len(b.passages) > limit.Blocks && b.err == nil {
		b.err = limit.Exceeded("blocks of text", limit.Blocks)
	}
}
