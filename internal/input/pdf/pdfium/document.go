package pdfium

import (
	"context"
	"errors"

	"example.com/plainview/internal/base/limit"
)

// The reasons why a file cannot be opened.
var (
	ErrEncrypted = errors.New("the PDF is encrypted, and needs a password or a key")
	ErrDamaged   = errors.New("the PDF is damaged or incomplete")
)

// Document is an open PDF. It is not safe for concurrent use.
type Document struct {
	in           *instance
	handle, form pointer
	// Pages counts the pages.
	Pages int
	// IsRepaired is true if PDFium had to search the file for its objects.
	IsRepaired bool

	fonts   map[pointer]*Font
	buffers [2]buffer // for a page's picture and its mask
}

// Open reads the structure of file, which must not change until Close. All work on
// the document stops when ctx ends.
func Open(ctx context.Context, file []byte) (*Document, error) {
	in, err := newInstance(ctx, file)
	if err != nil {
		return nil, err
	}
	d := &Document{in: in, fonts: map[pointer]*Font{}}
	d.handle = in.call("FPDF_LoadCustomDocument", in.call("FPDF_FILEACCESS_Create", uint64(len(file)), in.scratch), 0)
	if d.handle != 0 {
		d.Pages = in.int("FPDF_GetPageCount", d.handle)
		d.IsRepaired = !in.bool("FPDF_DocumentHasValidCrossReferenceTable", d.handle)
		d.startForm()
	}
	if d.Pages <= 0 || in.err != nil {
		return nil, errors.Join(d.openError(), in.close())
	}
	return d, nil
}

func (d *Document) openError() error {
	const needsPassword, unknownSecurity = 4, 5
	switch code := d.in.int("FPDF_GetLastError"); {
	case d.in.err != nil:
		return d.in.err
	case code == needsPassword || code == unknownSecurity:
		return ErrEncrypted
	}
	return ErrDamaged
}

// startForm has PDFium draw the fields that come without an appearance, as a viewer
// does. This build has no JavaScript.
func (d *Document) startForm() {
	in := d.in
	if !in.bool("FPDF_GetFormType", d.handle) {
		return
	}
	info := in.allocate(in.int("FPDF_FORMFILLINFO_Size"))
	in.bytes(info, 1)[0] = 1 // the version; every callback stays null
	d.form = in.call("FPDFDOC_InitFormFillEnvironment", d.handle, info)
}

// Err returns [ErrCrashed] or the context's error, once PDFium has stopped.
// Whatever was read since the last check is then incomplete.
func (d *Document) Err() error {
	if d.in.err == nil {
		d.in.err = d.in.ctx.Err()
	}
	return d.in.err
}

// Close releases the document's memory, with that of its pages and bitmaps.
func (d *Document) Close() error { return d.in.close() }

// Bookmark is an entry of the document's outline. Its title is not on any page.
type Bookmark struct {
	Title string
	Level int // from 1
	Page  int // from 0
}

// Bookmarks returns the outline, in order.
func (d *Document) Bookmarks() []Bookmark {
	const deepest, longestTitle = 6, 1000
	in := d.in
	var all []Bookmark
	seen := map[pointer]bool{}
	var walk func(parent pointer, level int)
	walk = func(parent pointer, level int) {
		b := in.call("FPDFBookmark_GetFirstChild", d.handle, parent)
		for ; b != 0 && !seen[b] && len(seen) < limit.PDFBookmarks; b = in.call("FPDFBookmark_GetNextSibling", d.handle, b) {
			seen[b] = true
			if title := in.callForBytes("FPDFBookmark_GetTitle", b); len(title) <= longestTitle {
				entry := Bookmark{Title: wide(title), Level: level}
				entry.Page = in.int("FPDFDest_GetDestPageIndex", d.handle, in.call("FPDFBookmark_GetDest", d.handle, b))
				all = append(all, entry)
			}
			if level < deepest {
				walk(b, level+1)
			}
		}
	}
	walk(0, 1)
	return all
}
