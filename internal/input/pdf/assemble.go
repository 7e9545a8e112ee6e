package pdf

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/layout"
	"example.com/plainview/internal/model/page"
)

// reach is how many pages on each side show what a page's running headers are.
const reach = 2

// assemble reads the pages from first to last. Unless chars is zero, it stops one
// page after it has that many, so that a sentence at the cut is scanned whole.
func assemble(ctx context.Context, s *source, first, last, chars int) (*page.Page, error) {
	b := builder{page: &page.Page{Extent: page.Extent{First: first, Total: s.pages}}}
	var window []*sheet
	var ended error
	read := func(from, to int) {
		for number := max(from, 1); number <= min(to, s.pages) && ended == nil; number++ {
			var sh *sheet
			if sh, ended = s.read(number); ended == nil {
				window = append(window, sh)
			}
		}
	}
	// The wanted page comes first, so that an endless one before it cannot keep it from being read.
	read(first, first)
	read(first-reach, first-1)
	read(first+1, first+reach-1)
	for number := first; number <= last; number++ {
		read(number+reach, number+reach)
		window = slices.DeleteFunc(window, func(sh *sheet) bool { return sh.number < number-reach })
		at := slices.IndexFunc(window, func(sh *sheet) bool { return sh.number == number })
		if at < 0 || b.isFull() {
			b.notice(page.PagesOmitted)
			break
		}
		hadEnough := chars > 0 && b.chars > chars
		if err := b.add(ctx, s.layout, window, at); err != nil {
			return nil, err
		}
		if hadEnough && number < last {
			b.page.Extent.Stopped, b.page.Extent.Chars = true, chars
			break
		}
	}
	if errors.Is(ended, context.Canceled) {
		return nil, ended
	}
	if b.read == 0 && b.failure != nil {
		return nil, b.failure
	}
	if b.read == 0 {
		return nil, ended
	}
	return b.page, nil
}

// builder collects the blocks of pages.
type builder struct {
	page                    *page.Page
	read                    int   // pages that did not fail
	failure                 error // of the first that did
	chars, bytes, linkBytes int
}

func (b *builder) isFull() bool {
	return b.bytes+b.linkBytes > limit.TextBytes/4 || len(b.page.Blocks)+len(b.page.Withheld) > limit.Blocks/2
}

func (b *builder) notice(n page.Notice) {
	if !slices.Contains(b.page.Notices, n) {
		b.page.Notices = append(b.page.Notices, n)
	}
}

// add lays out the sheet window[at].
func (b *builder) add(ctx context.Context, doc *layout.Document, window []*sheet, at int) error {
	sh := window[at]
	mark := &page.Mark{Number: sh.number}
	b.page.Extent.Last = sh.number
	b.page.Blocks = append(b.page.Blocks, page.Block{Kind: page.PageStart, Mark: mark, Main: true})
	if sh.err != nil {
		mark.State = page.PageFailed
		b.notice(page.PageUnreadable)
		if b.failure == nil {
			b.failure = sh.err
		}
		return nil
	}
	b.read++
	var near, nearOCR []*layout.Sheet
	for _, other := range window {
		if other != sh && other.text != nil {
			near = append(near, other.text)
		}
		if other != sh && other.ocr != nil {
			nearOCR = append(nearOCR, other.ocr)
		}
	}
	b.withhold(sh.withheld)
	b.append(doc.Blocks(ctx, sh.text, near), page.Visible)
	if sh.ocr != nil {
		b.append(doc.Blocks(ctx, sh.ocr, nearOCR), page.Recognized)
		b.notice(page.OCRPassed)
	}
	if sh.isScan {
		mark.State = page.PageScanned
	}
	if hasOCR := sh.ocr != nil || slices.ContainsFunc(sh.withheld, isOCR); sh.isScan && !hasOCR {
		b.notice(page.Scanned)
	}
	if b.linkBytes > limit.AllLinkBytes {
		return limit.Exceeded("bytes of link targets", limit.AllLinkBytes)
	}
	return ctx.Err()
}

func isOCR(p page.Passage) bool { return p.Cause.Reason == page.UnverifiedOCR }

func (b *builder) withhold(passages []page.Passage) {
	for _, p := range passages {
		p.Before = len(b.page.Blocks)
		b.page.Withheld, b.bytes = append(b.page.Withheld, p), b.bytes+len(p.Text)
		if isOCR(p) {
			b.notice(page.OCRWithheld)
		} else if p.Cause == (page.Cause{Reason: page.NotAsDrawn}) || p.Cause.Reason == page.FontMissing {
			b.notice(page.FalseText)
		}
	}
}

func (b *builder) append(blocks []page.Block, visibility page.Visibility) {
	for _, block := range blocks {
		block.Visibility = visibility
		b.page.Blocks = append(b.page.Blocks, block)
		b.chars, b.bytes = b.chars+utf8.RuneCountInString(block.Text), b.bytes+len(block.Text)
		for _, span := range block.Spans {
			b.linkBytes += len(span.Target)
		}
	}
}
