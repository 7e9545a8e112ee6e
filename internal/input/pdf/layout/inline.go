package layout

import (
	"slices"
	"strings"
	"unicode"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/model/page"
)

// inline is a block's text while its lines are added.
type inline struct {
	words vocabulary
	chars []char
}

// logical returns the line's characters in the order of reading, with its indices and exponents marked.
func (l *line) logical(rightToLeft bool) []char {
	var chars []char
	for i, f := range l.parts {
		start := len(chars)
		chars = appendWithScripts(chars, f)
		chars[start].space = true
		if f.hasLeader && i+1 < len(l.parts) {
			chars = append(chars, char{text: "…", font: f.chars[0].font, size: f.size, space: true})
		}
	}
	return logicalOrder(chars, rightToLeft)
}

// appendWithScripts writes 10^3 and x_i, since 103 and xi would mean something else.
func appendWithScripts(out []char, f *fragment) []char {
	signOf := func(c *char) string {
		switch shift := (f.baseline - c.baseline) / f.size; {
		case c.size > 0.88*f.size:
		case shift > 0.2:
			return "^"
		case shift < -0.08:
			return "_"
		}
		return ""
	}
	for start, end := 0, 1; start < len(f.chars); start, end = end, end+1 {
		sign := signOf(&f.chars[start])
		for end < len(f.chars) && signOf(&f.chars[end]) == sign {
			end++
		}
		run := f.chars[start:end]
		if sign == "" {
			out = append(out, run...)
			continue
		}
		text := newFragment(run).text
		opening, closing := scriptMarks(sign, text, f.chars[:start])
		first := len(out)
		out = append(out, run...)
		out[first].text = opening + out[first].text
		out[len(out)-1].text += closing
		if end < len(f.chars) && closing == "" && signOf(&f.chars[end]) == "" && (start == 0 || opening != "") && isAlphanumeric(f.chars[end].first()) {
			f.chars[end].space = true
		}
	}
	return out
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// scriptMarks returns what goes around raised or lowered text that follows before.
func scriptMarks(sign, text string, before []char) (opening, closing string) {
	const endings = " st nd rd th e er re es ème o a º ª TM SM "
	isLetters := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	last := len(before) - 1
	switch {
	case last < 0, !strings.ContainsFunc(text, isAlphanumeric):
		return "", ""
	case sign == "^" && strings.Contains(endings, " "+text+" ") && (len(text) > 1 || unicode.IsDigit(before[last].first())):
		return "", ""
	case sign == "_" && isNumber(text) && unicode.IsUpper(before[last].first()) && !before[last].font.Italic: // H2O
		return "", ""
	case isLetters && len(text) > 3 && last > 0 && !before[last].space && unicode.IsLetter(before[last-1].first()):
		return "", "" // a sign within a word would keep the rules from knowing it
	case strings.ContainsFunc(strings.TrimLeft(strings.TrimSuffix(text, ")"), "-−+"), func(r rune) bool { return !isAlphanumeric(r) && r != '.' }):
		return sign + "(", ")"
	}
	return sign, ""
}

// add appends a line. If it only wraps, it joins the previous one, and else it follows a line break.
func (t *inline) add(chars []char, wraps bool) {
	if len(chars) == 0 {
		return
	}
	last := len(t.chars) - 1
	if last < 0 {
		t.chars = append(t.chars, chars...)
		return
	}
	const reach = 40 // characters, of a word
	end, space := &t.chars[last], true
	switch r := end.first(); {
	case !wraps:
		t.chars, space = append(t.chars, char{text: "\n", font: end.font}), false
	case (r == '-' || r == '‐') && !end.space && last > 0:
		after := plain(chars[:min(len(chars), reach)])
		word, _, _ := strings.Cut(after, " ")
		// In "pre- and post-war", the hyphen ends a word.
		space = strings.Contains(" and or und oder bzw. sowie ", " "+word+" ")
		if !space && !end.font.Mono && !t.words.keepsHyphen(plain(t.chars[max(last-reach, 0):last]), after) {
			t.chars = t.chars[:last]
		}
	case isUnspaced(r) && isUnspaced(chars[0].first()), (r == '—' || r == '–' || r == '/') && !end.space:
		space = false
	case unicode.Is(unicode.Hangul, r) && unicode.Is(unicode.Hangul, chars[0].first()): // Korean may wrap within a word
		space = chars[0].drawnSpace || !slices.ContainsFunc(t.chars[max(last-reach, 0):], func(c char) bool { return c.drawnSpace })
	case end.font.Mono && chars[0].font.Mono && !end.space && (r == '_' || r == '.' && unicode.IsLower(chars[0].first())):
		space = false
	case end.link != "" && end.link == chars[0].link:
		space = !strings.Contains(end.link, plain(t.chars[max(last-3, 0):])+plain(chars[:min(len(chars), 3)]))
	}
	first := len(t.chars)
	t.chars = append(t.chars, chars...)
	t.chars[first].space = space
}

func plain(chars []char) string {
	var text strings.Builder
	for i := range chars {
		if chars[i].space && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(chars[i].text)
	}
	return text.String()
}

// block returns the text as a block of a kind. Only a paragraph keeps its emphasis.
func (t *inline) block(kind page.Kind) page.Block {
	var text strings.Builder
	starts, ends := make([]int, len(t.chars)), make([]int, len(t.chars))
	for i := range t.chars {
		c := &t.chars[i]
		if c.space && i > 0 {
			text.WriteByte(' ')
		}
		starts[i] = text.Len()
		text.WriteString(visible(c.text))
		ends[i] = text.Len()
	}
	b := page.Block{Kind: kind, Text: text.String(), Main: true}
	for start, end := 0, 1; start < len(t.chars); start, end = end, end+1 {
		style := styleOf(&t.chars[start], kind)
		for end < len(t.chars) && styleOf(&t.chars[end], kind) == style {
			end++
		}
		span := page.Span{Kind: style.kind, Start: starts[start], End: ends[end-1], Target: style.target}
		if style.isSet && (style.kind == page.Link || isWorthMarking(b.Text, span)) {
			b.Spans = append(b.Spans, span)
		}
	}
	return b
}

// visible leaves out the invisible characters that a file may claim for a glyph.
func visible(text string) string {
	if len(text) == 1 && (text[0] >= ' ' && text[0] < 0x7f || text[0] == '\n') {
		return text
	}
	shown, _ := invisible.Strip(text, 0)
	return strings.ReplaceAll(shown, "\n", "")
}

type style struct {
	isSet  bool
	kind   page.SpanKind
	target string
}

func styleOf(c *char, kind page.Kind) style {
	switch {
	case c.text == "\n":
	case c.isStruck:
		return style{isSet: true, kind: page.Strike}
	case c.link != "":
		return style{true, page.Link, c.link}
	case kind != page.Paragraph, c.font.Math:
	case c.font.Mono:
		return style{isSet: true, kind: page.InlineCode}
	case c.font.Bold:
		return style{isSet: true, kind: page.Strong}
	case c.font.Italic:
		return style{isSet: true, kind: page.Emphasis}
	}
	return style{}
}

// isWorthMarking leaves out variables and punctuation, which are set in italics for other reasons.
func isWorthMarking(text string, span page.Span) bool {
	letters := len(lettersOf(text[span.Start:span.End]))
	return letters >= 3 || span.Kind == page.InlineCode && letters > 0 ||
		span.Kind == page.Strike && strings.ContainsFunc(text[span.Start:span.End], isAlphanumeric)
}
