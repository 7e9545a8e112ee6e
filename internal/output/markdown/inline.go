package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/fence/marker"
)

// setting is the kind of block that text is written in.
type setting uint8

const (
	inParagraph setting = iota
	inHeading
	inCell
)

// line is one block's content while it is being written.
type line struct {
	*writer
	content
	setting setting
	// fresh is true while nothing but white space is on the current line.
	fresh bool
	// inLink is true within square brackets that the writer opened.
	inLink bool
	// The text's own properties, which decide what could come out live.
	hasTildes, hasAt, mayDefine bool
}

// inline writes a block's text with its spans.
func (w *writer) inline(c content, s setting) {
	l := line{writer: w, content: c, setting: s, fresh: s == inParagraph}
	if w.markdown {
		l.hasTildes = strings.Count(c.text, "~") > 1 || hasSpan(c.spans, page.Strike)
		l.hasAt = strings.IndexByte(c.text, '@') >= 0 || len(c.spans) > 0
		l.mayDefine = strings.Contains(c.text, "]:")
	}
	l.write(0, len(c.text))
}

func hasSpan(spans []page.Span, kind page.SpanKind) bool {
	for i := range spans {
		if spans[i].Kind == kind {
			return true
		}
	}
	return false
}

// write writes text[from:to] with the spans that lie within it. Spans are
// ordered by their start, outer ones first.
func (l *line) write(from, to int) {
	for len(l.spans) > 0 && l.spans[0].Start < to {
		span := l.spans[0]
		l.spans = l.spans[1:]
		if span.Start < from || span.End > to || span.Start >= span.End {
			continue
		}
		l.words(from, span.Start)
		l.span(span)
		from = span.End
	}
	l.words(from, to)
}

func (l *line) span(s page.Span) {
	switch {
	case s.Kind == page.Image:
		l.image(s)
	case s.Kind == page.Link && !l.inLink:
		l.link(s)
	case s.Kind == page.Frame:
		l.frame(s)
	case s.Kind == page.Strike:
		l.struck(s)
	case !l.markdown:
		l.write(s.Start, s.End)
	case s.Kind == page.InlineCode:
		l.inlineCode(s)
	case s.Kind == page.Strong && l.setting != inHeading:
		l.emphasis(s, "**")
	case s.Kind == page.Emphasis:
		l.emphasis(s, "*")
	default:
		l.write(s.Start, s.End)
	}
}

func (l *line) markup(s string) {
	l.out = append(l.out, s...)
	l.fresh = false
}

func (l *line) link(s page.Span) {
	target := marker.DefuseURL(s.Target)
	l.noteLink(target)
	text := l.text[s.Start:s.End]
	if !l.markdown || l.noLinks || text == target || text == strings.TrimSuffix(target, "/") {
		l.write(s.Start, s.End)
		return
	}
	l.openBracket("[")
	quote := l.quoteFor(text)
	l.markup(quote)
	l.inLink = true
	l.write(s.Start, s.End)
	l.inLink = false
	l.markup(quote)
	l.closeLink(target)
}

// frame writes a mark with the frame's address, in every format, since nothing else tells where its text is.
func (l *line) frame(s page.Span) {
	if l.inLink {
		l.words(s.Start, s.End)
		return
	}
	target := marker.DefuseURL(s.Target)
	l.noteLink(target)
	l.openBracket("[")
	l.words(s.Start, s.End)
	switch {
	case target == "":
		l.markup("]")
	case l.markdown:
		l.closeLink(target)
	default:
		l.markup(": " + target + "]")
	}
}

// struck writes tildes even in plain text, and where Markdown would show them
// as they are: without them, an old price would pass for the one in force.
func (l *line) struck(s page.Span) {
	if l.endsInDelimiter() && l.out[len(l.out)-1] == '~' {
		l.markup(" ")
	}
	l.markup("~~")
	l.write(s.Start, s.End)
	l.markup("~~")
}

// quoteFor returns what goes around text so that brackets make no marker of it.
func (w *writer) quoteFor(text string) string {
	if marker.ImitatesInBrackets(text) || w.page > 0 && marker.ImitatesPage(text) {
		return `"`
	}
	return ""
}

// openBracket keeps an exclamation mark before it from making an image.
func (l *line) openBracket(opening string) {
	if last := len(l.out) - 1; l.markdown && last >= 0 && l.out[last] == '!' {
		l.out = append(l.out[:last], `\!`...)
	}
	l.markup(opening)
}

func (l *line) closeLink(target string) {
	l.markup("](")
	if strings.IndexByte(target, '|') < 0 && strings.IndexByte(target, ';') < 0 {
		l.markup(target)
	} else {
		for i := range len(target) {
			if c := target[i]; c == '|' && l.setting == inCell || c == '&' && beginsEntity(target[i+1:]) {
				l.out = append(l.out, '\\')
			}
			l.out = append(l.out, target[i])
		}
	}
	l.markup(")")
}

func (l *line) image(s page.Span) {
	outer := l.inLink
	live := l.markdown && s.Target != ""
	switch {
	case live:
		l.markup("![")
	case outer:
		l.markup("image: ")
	default:
		l.openBracket("[image: ")
	}
	l.inLink = true
	quote := l.quoteFor(l.text[s.Start:s.End])
	l.markup(quote)
	l.words(s.Start, s.End)
	l.markup(quote)
	l.inLink = outer
	if live {
		l.closeLink(marker.DefuseURL(s.Target))
	} else if !outer {
		l.markup("]")
	}
}

func (l *line) inlineCode(s page.Span) {
	code := strings.ReplaceAll(l.text[s.Start:s.End], "\n", " ")
	switch {
	case len(l.spans) > 0 && l.spans[0].Start < s.End && l.spans[0].Target != "", // code cannot hold a link
		l.strikesBefore(s.End),                             // nor a line through its text
		l.inLink && strings.Contains(code, "]:"),           // it would end a link definition's label
		l.setting == inCell && strings.Contains(code, "|"), // renderers disagree on its escape
		len(l.out) > 0 && l.out[len(l.out)-1] == '`',       // the delimiters would merge
		longestRun(code, '`') > 1:                          // the delimiter would open a code block
		l.write(s.Start, s.End)
		return
	}
	opening, closing := "`", "`"
	if strings.Contains(code, "`") {
		opening, closing = "`` ", " ``"
	}
	l.literal(opening, code, closing)
	l.fresh = false
}

// strikesBefore reports whether one of the spans that are yet to be written strikes out text before an offset.
func (l *line) strikesBefore(end int) bool {
	for i := 0; i < len(l.spans) && l.spans[i].Start < end; i++ {
		if l.spans[i].Kind == page.Strike {
			return true
		}
	}
	return false
}

// emphasis writes delimiters only where Markdown would take them as such.
func (l *line) emphasis(s page.Span, delimiter string) {
	first, _ := utf8.DecodeRuneInString(l.text[s.Start:])
	last, _ := utf8.DecodeLastRuneInString(l.text[:s.End])
	before, _ := utf8.DecodeLastRuneInString(l.text[:s.Start])
	after, _ := utf8.DecodeRuneInString(l.text[s.End:])
	nested := len(l.spans) > 0 && l.spans[0].Start < s.End
	if !flanks(first, before, nested) || !flanks(last, after, nested) || l.endsInDelimiter() ||
		!strings.ContainsFunc(l.text[s.Start:s.End], isWord) {
		l.write(s.Start, s.End)
		return
	}
	l.markup(delimiter)
	l.write(s.Start, s.End)
	l.markup(delimiter)
}

func (l *line) endsInDelimiter() bool {
	return len(l.out) > 0 && (l.out[len(l.out)-1] == '*' || l.out[len(l.out)-1] == '~')
}

// flanks reports whether a delimiter between inner and outer can open or close.
func flanks(inner, outer rune, nested bool) bool {
	return !unicode.IsSpace(inner) && (isWord(inner) && !nested || !isWord(outer))
}

func isWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r >= 0x300 && unicode.IsMark(r)
}

// words writes text[from:to], which has no spans, and any markers in it.
func (l *line) words(from, to int) {
	for len(l.marks) > 0 && l.marks[0].end <= to {
		mark := l.marks[0]
		l.marks = l.marks[1:]
		l.escaped(from, mark.start)
		l.openBracket(l.text[mark.start:mark.end])
		from = mark.end
	}
	l.escaped(from, to)
}
