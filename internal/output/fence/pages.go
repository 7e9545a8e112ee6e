package fence

import (
	"fmt"
	"slices"

	"example.com/plainview/internal/model/page"
)

var pageNoticeTexts = map[page.Notice]string{
	page.Scanned:        "Some pages are scans or pictures, whose text cannot be read.",
	page.OCRWithheld:    "Some pages are scans. Their OCR text cannot be verified, and was withheld (an operator can set --ocr).",
	page.OCRPassed:      "Text marked as unverified OCR may differ from what the scan shows.",
	page.PageUnreadable: "Some pages are damaged or too complex, and could not be read.",
	page.FalseText:      "Some text could not be matched with what is drawn, and was withheld.",
}

// pageSentences tell which pages of a PDF were read, and what is missing from them.
func (r Report) pageSentences() []string {
	var parts []string
	switch e := r.Pages; {
	case slices.Contains(r.Notices, page.PagesOmitted):
		parts = append(parts, fmt.Sprintf("Only pages %d-%d of %d could be read in one request; ask for the section page=%d- for the rest.", e.First, e.Last, e.Total, e.Last+1))
	case e.Stopped:
		parts = append(parts, fmt.Sprintf("That total counts only pages %d-%d of %d; the section page=N or page=N-M selects any pages.", e.First, e.Last, e.Total))
	case e.First == e.Last && e.Total > 1:
		parts = append(parts, fmt.Sprintf("This is only page %d of %d.", e.First, e.Total))
	case e.First > 1 || e.Last < e.Total:
		parts = append(parts, fmt.Sprintf("These are only pages %d-%d of %d.", e.First, e.Last, e.Total))
	}
	for _, notice := range r.Notices {
		if text, ok := pageNoticeTexts[notice]; ok {
			parts = append(parts, text)
		}
	}
	return parts
}
