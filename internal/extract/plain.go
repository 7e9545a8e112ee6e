package extract

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/model/page"
)

// PlainKind is a kind of document that has no styles.
type PlainKind uint8

// The kinds.
const (
	Text PlainKind = iota
	JSON
	XML
)

// Plain makes a page of a document that is shown as it is written. Text keeps
// its lines and becomes paragraphs; JSON and XML become code.
func Plain(ctx context.Context, text string, kind PlainKind) (*page.Page, error) {
	b := &builder{}
	switch kind {
	case JSON:
		b.plainCode(b.withoutEscaped(text, `\u`, jsonEscape), "json")
	case XML:
		b.plainCode(b.withoutEscaped(withoutComments(text), "&#", xmlEscape), "xml")
	default:
		b.paragraphs(ctx, text)
	}
	b.endPassage()
	if b.err != nil {
		return nil, b.err
	}
	return &page.Page{Blocks: b.blocks, Withheld: b.passages}, ctx.Err()
}

func (b *builder) plainCode(text, language string) {
	if shown := strings.Trim(b.strip(text), "\n"); !isBlank(shown) {
		b.add(page.Block{Kind: page.Code, Text: shown, Language: language, Main: true})
	}
}

func (b *builder) paragraphs(ctx context.Context, text string) {
	text = b.strip(text)
	start, end := 0, 0
	flush := func() {
		if start < end {
			b.add(page.Block{Text: strings.TrimRight(text[start:end], " \t\n"), Main: true})
		}
	}
	for line := range strings.Lines(text) {
		if isBlank(line) {
			if flush(); b.err != nil || ctx.Err() != nil {
				return
			}
			start = end + len(line)
		}
		end += len(line)
	}
	flush()
}

// withoutComments drops XML comments. One in a CDATA section is text.
func withoutComments(text string) string {
	var out strings.Builder
	for {
		at := strings.Index(text, "<!")
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		text = text[at:]
		keep := len("<!")
		switch {
		case strings.HasPrefix(text, "<!--"):
			_, text, _ = strings.Cut(text[len("<!--"):], "-->")
			continue
		case strings.HasPrefix(text, "<![CDATA["):
			if keep = strings.Index(text, "]]>"); keep < 0 {
				keep = len(text)
			}
		}
		out.WriteString(text[:keep])
		text = text[keep:]
	}
}

// withoutEscaped drops the escapes of characters that can spell a hidden
// message, which a model reads as well as the characters themselves.
func (b *builder) withoutEscaped(text, prefix string, decode func(string) (rune, int)) string {
	var out, hidden strings.Builder
	for {
		at := strings.Index(text, prefix)
		if at < 0 {
			break
		}
		out.WriteString(text[:at])
		isLiteral := prefix[0] == '\\' && (at-len(strings.TrimRight(text[:at], `\`)))%2 == 1
		r, size := decode(text[at:])
		if size == 0 || isLiteral || !invisible.Smuggles(r) {
			size = len(prefix)
			out.WriteString(prefix)
		} else {
			hidden.WriteRune(r)
		}
		text = text[at+size:]
	}
	_, spelled := invisible.Strip(hidden.String(), 0)
	b.spelled = append(b.spelled, spelled...)
	return out.String() + text
}

// jsonEscape decodes \uXXXX, or a surrogate pair of them, and returns its length.
func jsonEscape(s string) (rune, int) {
	const size = len(`\u0000`)
	unit := func(s string) rune {
		if len(s) >= size && strings.HasPrefix(s, `\u`) {
			if value, err := strconv.ParseUint(s[2:size], 16, 16); err == nil {
				return rune(value)
			}
		}
		return utf8.RuneError
	}
	first := unit(s)
	if !utf16.IsSurrogate(first) {
		return first, size
	}
	return utf16.DecodeRune(first, unit(s[size:])), 2 * size
}

// xmlEscape decodes &#N; or &#xN; and returns its length.
func xmlEscape(s string) (rune, int) {
	const longest = 16
	end := strings.IndexByte(s[:min(len(s), longest)], ';')
	if end < 0 {
		return 0, 0
	}
	digits, base := s[2:end], 10
	if hex, found := strings.CutPrefix(strings.ToLower(digits), "x"); found {
		digits, base = hex, 16
	}
	value, err := strconv.ParseInt(digits, base, 32)
	if err != nil {
		return 0, 0
	}
	return rune(value), end + 1
}
