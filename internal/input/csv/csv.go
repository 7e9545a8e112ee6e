// Package csv reads comma-, semicolon- and tab-separated values. The text stays as
// it is written, and its fields are marked so that a removal stays within one of them.
package csv

import (
	"context"
	"strings"

	"example.com/plainview/internal/input/text"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
)

// Read never refuses: a stray quote or a short row changes only what a removal covers.
func Read(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	separator, language := separatorOf(raw.Text), "csv"
	if raw.Extension() == "tsv" || raw.MediaType == "text/tab-separated-values" {
		separator = '\t'
	}
	if separator == '\t' {
		language = "tsv"
	}
	file := text.NewFile(raw.Text, text.CodePoint)
	return file.Parsed(language, func(b *page.Block) { markFields(b, separator) }), ctx.Err()
}

// separatorOf returns the separator that parts the most of the first rows into
// equally many fields. Counting alone would take decimal commas for separators.
func separatorOf(source string) byte {
	const sampleBytes = 16 << 10
	sample := source[:min(len(source), sampleBytes)]
	best, mostRows := byte(','), 0
	for _, separator := range []byte("\t;,|") {
		rowsByWidth, width := map[int]int{}, 0
		for at := 0; at < len(sample); at++ {
			_, _, at = field(sample, at, separator)
			width++
			if at < len(sample) && sample[at] == separator {
				continue
			}
			if rowsByWidth[width]++; width > 1 && rowsByWidth[width] > mostRows {
				best, mostRows = separator, rowsByWidth[width]
			}
			width = 0
		}
	}
	return best
}

func markFields(b *page.Block, separator byte) {
	for at := 0; at < len(b.Text); at++ {
		var start, end int
		if start, end, at = field(b.Text, at, separator); !isNumber(b.Text[start:end]) {
			text.AddValue(b, start, end)
		}
	}
}

// field returns the text of the field at an offset, without its quotes, and the
// offset of the separator or line end after it.
func field(s string, at int, separator byte) (start, end, next int) {
	endOfField := func(from int) int {
		for from < len(s) && s[from] != separator && s[from] != '\n' {
			from++
		}
		return from
	}
	opening := len(s) - len(strings.TrimLeft(s[at:], " "))
	if closing := closingQuote(s, opening); closing >= 0 {
		if next = endOfField(closing + 1); strings.TrimSpace(s[closing+1:next]) == "" {
			return opening + 1, closing, next
		}
		return at, next, next
	}
	next = endOfField(at)
	return at, next, next
}

// closingQuote returns the offset of the quote that closes the one at s[opening], or -1.
func closingQuote(s string, opening int) int {
	if !strings.HasPrefix(s[opening:], `"`) {
		return -1
	}
	for at := opening + 1; ; at += len(`""`) {
		next := strings.IndexByte(s[at:], '"')
		if next < 0 {
			return -1
		}
		if at += next; !strings.HasPrefix(s[at:], `""`) {
			return at
		}
	}
}

// isNumber reports whether a field is a number or a date, too short to encode a sentence.
func isNumber(field string) bool {
	const longest = 32
	return len(field) <= longest && strings.Trim(field, "0123456789+-.,:/% \r") == ""
}
