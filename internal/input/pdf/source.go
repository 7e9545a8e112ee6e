package pdf

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"example.com/plainview/internal/input/pdf/layout"
	"example.com/plainview/internal/input/pdf/legible"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
)

// source reads the pages of one file, one after the other. If a page stops PDFium,
// it starts another instance for the next.
type source struct {
	ctx     context.Context
	file    []byte
	passOCR bool

	pages    int
	layout   *layout.Document
	doc      *pdfium.Document
	checker  legible.Checker
	previous *pdfium.Page // kept open for its fonts
	// isUsed is true once the instance has loaded a page, and wasHeavy if the last one left much garbage.
	isUsed, wasHeavy bool
}

// sheet is a page that was checked, and waits for its neighbours before it is laid out.
type sheet struct {
	number int
	// err is why the page could not be read. Then the rest is empty.
	err      error
	text     *layout.Sheet
	ocr      *layout.Sheet // nil unless the operator lets it pass
	withheld []page.Passage
	isScan   bool
}

func (s *source) open() error {
	var err error
	if s.doc, err = pdfium.Open(s.ctx, s.file); err != nil {
		return err
	}
	s.checker, s.previous, s.isUsed = legible.Checker{}, nil, false
	if s.layout == nil {
		s.pages, s.layout = s.doc.Pages, layout.New(s.doc.Bookmarks())
	}
	return nil
}

func (s *source) close() error {
	doc := s.doc
	if doc == nil {
		return nil
	}
	s.doc = nil
	return doc.Close()
}

// read returns page number, from 1. Its error is one that ends all reading.
func (s *source) read(number int) (*sheet, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	started := time.Now()
	isFresh := !s.isUsed || s.doc == nil || s.doc.Err() != nil
	seen, err := s.check(number)
	if errors.Is(err, pdfium.ErrCrashed) && !isFresh { // earlier pages may have taken the memory
		seen, err = s.check(number)
	}
	if s.ctx.Err() != nil {
		// A page that takes this long would stop every later attempt too.
		const hopeless = 5 * time.Second
		if time.Since(started) < hopeless {
			return nil, s.ctx.Err()
		}
		err = s.ctx.Err()
	}
	if err != nil {
		s.dropGarbage()
		return &sheet{number: number, err: err}, nil
	}
	s.dropGarbage()
	defer s.dropGarbage()
	sh := &sheet{number: number, text: s.layout.Add(number, seen, seen.Glyphs), withheld: seen.Withheld, isScan: seen.Scan}
	switch {
	case len(seen.OCR) == 0:
	case s.passOCR:
		sh.ocr = s.layout.Add(number, seen, seen.OCR)
	default:
		sh.withheld = append(sh.withheld, page.Passage{Text: legible.Text(seen.OCR), Cause: page.Cause{Reason: page.UnverifiedOCR}})
	}
	return sh, nil
}

// heavyPage is more objects and glyphs than a newspaper's page has.
const heavyPage = 40_000

// dropGarbage follows each stage of a heavy page. Go would let the garbage grow as
// large as all that is in use, the file included.
func (s *source) dropGarbage() {
	if s.wasHeavy {
		debug.FreeOSMemory()
	}
}

func (s *source) check(number int) (*legible.Page, error) {
	if s.doc == nil || s.doc.Err() != nil {
		if err := s.close(); err != nil {
			return nil, err
		}
		if err := s.open(); err != nil {
			return nil, err
		}
	}
	s.isUsed = true
	p, err := s.doc.Page(number - 1)
	if s.previous != nil {
		s.previous.Close()
	}
	if s.previous = p; err != nil {
		return nil, err
	}
	seen, err := s.checker.Check(p)
	if s.wasHeavy = err != nil || len(p.Objects)+len(seen.Glyphs)+len(seen.OCR) > heavyPage; s.wasHeavy {
		p.Close()
		s.previous = nil
	}
	if err == nil && s.doc.IsRepaired && len(seen.Glyphs)+len(seen.OCR) == 0 && !seen.Scan {
		return nil, pdfium.ErrDamaged // its text is more likely lost than absent
	}
	return seen, err
}
