// Package text reads plain text and source code. A file comes out exactly, as one
// code block. The readers of JSON, XML and CSV build on its [File].
package text

import (
	"context"
	"strings"

	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
)

// Read reads a file that is shown as it is written. Its name or type tells the language.
func Read(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	lang := languageOf(raw)
	return NewFile(raw.Text, CodePoint).Parsed(lang.name, func(b *page.Block) {
		if lang.isProse {
			markParagraphs(b)
		}
		if lang.name == markdown {
			markOutline(b, raw.URL)
		}
	}), ctx.Err()
}

// markParagraphs makes a value of each run of lines up to a blank one. Otherwise
// the file would be scanned as quoted code, which never blocks a page.
func markParagraphs(b *page.Block) {
	start, end := 0, 0
	for line := range strings.Lines(b.Text) {
		if strings.TrimSpace(line) == "" {
			AddValue(b, start, end)
			start = end + len(line)
		}
		end += len(line)
	}
	AddValue(b, start, end)
}
