// Package pdf reads a PDF as a person sees it. Package pdfium loads and renders its
// pages, legible decides which characters can be read, and layout orders them.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/refusal"
)

// Recognises reports whether a file starts as a PDF does. A text that only quotes
// the header must not pass for one, so only blanks may come before it.
func Recognises(head document.Raw) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head.Body, "\xef\xbb\xbf\x00\t\r\n "), []byte("%PDF-"))
}

// FollowsOtherBytes reports whether the header comes after a few lines of text, such as
// a server's warning. Viewers look for it in the first kilobyte.
func FollowsOtherBytes(head document.Raw) bool {
	const reach = 1024
	before, _, found := bytes.Cut(head.Body[:min(len(head.Body), reach)], []byte("%PDF-"))
	return found && len(before) > 0 && !bytes.ContainsRune(before, 0) // an archive has zeros
}

// Read is the [document.ReadFunc] for PDFs. When most of ctx's time is gone, it
// returns the pages that it has, and says so.
func Read(ctx context.Context, raw document.Raw) (parsed document.Parsed, err error) {
	// However small the file, PDFium may take all the memory that it is allowed.
	if err := admission.Outgrow(ctx); err != nil {
		return parsed, err
	}
	const largeFile = 16 << 20
	if len(raw.Body) > largeFile {
		debug.FreeOSMemory() // of the buffers that it outgrew as it arrived
	}
	if err := pdfium.Prepare(ctx, raw.OnCompile); err != nil {
		return parsed, err
	}
	reading, cancel := leaveTimeToScan(ctx)
	defer cancel()
	source := &source{ctx: reading, file: raw.Body, passOCR: raw.OCR}
	if err := source.open(); err != nil {
		return parsed, asRefusal(err)
	}
	defer func() { err = errors.Join(err, source.close()) }()

	first, last := max(raw.Part.Pages.First, 1), source.pages
	if raw.Part.Pages.Last > 0 {
		last = min(raw.Part.Pages.Last, last)
	}
	if first > last {
		return parsed, fmt.Errorf("there is no page %d: the PDF ends with page %d", first, source.pages)
	}
	parsed.Page, err = assemble(ctx, source, first, last, raw.Part.Chars)
	return parsed, asRefusal(err)
}

func asRefusal(err error) error {
	for cause, hint := range map[error]string{
		pdfium.ErrEncrypted: "ask for a copy that opens without one",
		pdfium.ErrDamaged:   "download it again, or use another source",
		pdfium.ErrCrashed:   "use another source",
	} {
		if errors.Is(err, cause) {
			return &refusal.Error{Reason: cause.Error(), Hint: hint}
		}
	}
	return err
}

func leaveTimeToScan(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Until(deadline)*3/4)
}
