package plainview

import (
	"context"
	"fmt"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/output/excerpt"
)

// sizeLimit returns the limit on a document that reader reads, or the refusal of its format.
func (g *Gate) sizeLimit(reader *input.Reader) (*limit.Error, error) {
	switch {
	case !reader.IsDocument:
		return limit.TooLarge(g.config.MaxBytes), nil
	case g.config.NoDocuments:
		return nil, &refusal.Error{Reason: refusal.NotText, Hint: "PDF, mail and Word are refused; an operator can turn off --no-documents"}
	}
	return &limit.Error{What: "bytes", Max: g.config.MaxDocumentBytes, Hint: "an operator can raise --max-document-bytes"}, nil
}

type readOptionsKey struct{}

// withPart tells the readers of ctx's request how much is wanted, and what the operator allows.
func (g *Gate) withPart(ctx context.Context, part document.Part) context.Context {
	return context.WithValue(ctx, readOptionsKey{}, document.Options{Part: part, OCR: g.config.OCR, OnCompile: g.config.OnCompile})
}

func readOptions(ctx context.Context) document.Options {
	options, _ := ctx.Value(readOptionsKey{}).(document.Options)
	return options
}

// partFor returns which attachment, and how much of a PDF, must be read to answer query.
func (g *Gate) partFor(query Query, fragment string) document.Part {
	selection, attachments := takeAttachments(excerpt.Query{Outline: query.Outline, Section: query.Section, Find: query.Find, Fragment: fragment})
	selection, pages := takePages(selection)
	part := document.Part{Attachments: attachments, Pages: pages}
	if selection != (excerpt.Query{}) || query.ChunkChars > 0 {
		return part
	}
	for _, size := range []int{g.config.MaxChars, query.MaxChars, query.MaxBytes} {
		if size > 0 && (part.Chars == 0 || query.Start+size < part.Chars) {
			part.Chars = max(query.Start+size, 0)
		}
	}
	return part
}

// takePages splits a range of pages off a selection. The reader applies the one, and excerpt the rest.
func takePages(selection excerpt.Query) (excerpt.Query, document.Pages) {
	pages, inFragment := document.ParsePages(selection.Fragment)
	if inFragment {
		selection.Fragment = ""
	}
	if named, inSection := document.ParsePages(selection.Section); inSection {
		pages, selection.Section, selection.Fragment = named, "", ""
	}
	return selection, pages
}

// partKey tells apart the scanned copies of one URL. A longer copy takes the place of a shorter one.
func partKey(part document.Part) string {
	if part.Chars = 0; part == (document.Part{}) {
		return ""
	}
	return fmt.Sprint(" ", part)
}

// covers reports whether s has as much of its document as part asks for.
func (s *scanned) covers(part document.Part) bool {
	extent := s.page.Extent
	return !extent.Stopped || part.Chars > 0 && part.Chars <= extent.Chars
}

func (s *scanned) hasPages() bool { return s.page.Extent != page.Extent{} }
