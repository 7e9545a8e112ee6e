package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
)

// File is the text of a file on its way to becoming a page. It differs from
// the source only in the characters that a person does not see.
type File struct {
	text    string
	spelled []byte // the message that removed characters spelled
	changed bool
}

// CodePoint is the notation for an invisible character in a format that has no escapes.
const CodePoint = "<U+%04X>"

// NewFile removes the invisible characters from source. It keeps tabs, CRLF and
// the form feeds that start a line. An invisible character that is quoted by
// itself is written in notation, a format for [fmt.Sprintf], since "" would be another string.
func NewFile(source, notation string) *File {
	if shown, _ := invisible.Strip(source, 0); shown == source {
		return &File{text: source}
	}
	f := &File{}
	var out strings.Builder
	out.Grow(len(source))
	for line := range strings.Lines(source) {
		start := len(line) - len(strings.TrimLeft(line, "\f"))
		end := len(line)
		if body, ended := strings.CutSuffix(line, "\n"); ended {
			end = len(strings.TrimSuffix(body, "\r"))
		}
		out.WriteString(line[:start])
		out.WriteString(f.strip(line[start:end], notation))
		out.WriteString(line[end:])
	}
	f.text = out.String()
	return f
}

// separators start no new line in an editor, so they must not shift line numbers.
var separators = strings.NewReplacer("\f", " ", "\v", " ", "\u0085", " ", "\u2028", " ", "\u2029", " ")

func (f *File) strip(line, notation string) string {
	line = strings.ReplaceAll(line, "\r", "\n") // as browsers show a lone one
	if shown, _ := invisible.Strip(line, 0); shown == line {
		return line
	}
	shown, spelled := invisible.Strip(separators.Replace(spellQuoted(line, notation)), 0)
	f.spelled, f.changed = append(f.spelled, spelled...), true
	return shown
}

// spellQuoted writes out each invisible character that stands alone between quotes.
func spellQuoted(line, notation string) string {
	var out strings.Builder
	for {
		after := strings.IndexAny(line, "\"'`") + 1
		if after == 0 {
			return out.String() + line
		}
		quote := line[after-1 : after]
		out.WriteString(line[:after])
		line = line[after:]
		r, size := utf8.DecodeRuneInString(line)
		if !strings.HasPrefix(line[size:], quote) || r == '\n' || r > 0xffff {
			continue
		}
		if shown, _ := invisible.Strip(line[:size], 0); shown != line[:size] {
			fmt.Fprintf(&out, notation, r)
			line = line[size:]
		}
	}
}

// DropEscapes removes the escapes of characters that can spell a hidden message,
// which a model reads as well as the characters themselves. decode is given the
// text from each lead byte on, and returns an escape's character and its length, at least 1.
func (f *File) DropEscapes(lead byte, decode func(string) (rune, int)) {
	var out, hidden strings.Builder
	copied := 0
	for at := 0; ; {
		next := strings.IndexByte(f.text[at:], lead)
		if next < 0 {
			break
		}
		at += next
		r, size := decode(f.text[at:])
		if invisible.Smuggles(r) {
			out.WriteString(f.text[copied:at])
			hidden.WriteRune(r)
			copied = at + size
		}
		at += size
	}
	if copied > 0 {
		_, spelled := invisible.Strip(hidden.String(), 0)
		f.text, f.spelled, f.changed = out.String()+f.text[copied:], append(f.spelled, spelled...), true
	}
}

// Parsed returns the page of the file: one code block, in which mark may set
// values, links and headings. An empty file has no block.
func (f *File) Parsed(language string, mark func(*page.Block)) document.Parsed {
	p := &page.Page{}
	if f.text != "" {
		p.Blocks = []page.Block{{Kind: page.Code, Main: true, Text: strings.TrimSuffix(f.text, "\n"), Language: language, File: &page.File{}}}
		mark(&p.Blocks[0])
	}
	if len(f.spelled) > 0 {
		p.Withheld = []page.Passage{{Text: string(f.spelled), Cause: page.Cause{Reason: page.InvisibleUnicode}, Before: len(p.Blocks)}}
	}
	if f.changed {
		p.Notices = []page.Notice{page.InvisibleRemoved}
	}
	return document.Parsed{Page: p}
}

// AddValue marks b.Text[start:end], without the white space around it, as a value.
func AddValue(b *page.Block, start, end int) {
	const space = " \t\r\n\f"
	end = start + len(strings.TrimRight(b.Text[start:end], space))
	start = end - len(strings.TrimLeft(b.Text[start:end], space))
	if start < end {
		b.Values = append(b.Values, page.Value{Start: start, End: end})
	}
}
