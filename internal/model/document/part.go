package document

import (
	"strconv"
	"strings"
)

// Options are what a request and the operator ask of a reader.
type Options struct {
	Part Part
	// OCR is true if the OCR layer of a scan may pass.
	OCR bool
	// OnCompile, unless nil, is called before a reader is compiled for its first use.
	OnCompile func()
}

// Part says how much of a document that has pages is wanted. The zero value is all of it.
type Part struct {
	// Attachments, unless empty, chooses a file within a mail. The other fields then apply to that.
	Attachments Attachments
	Pages       Pages
	// Chars, unless zero, lets the reader stop once it has more characters than this.
	// What it has read by then is the same as if it had gone on.
	Chars int
}

// Pages is a range of page numbers, from 1. A Last of zero is the end, and the zero value is every page.
type Pages struct{ First, Last int }

// ParsePages reads a URL's fragment as RFC 8118 has it, such as page=3 or
// page=3&zoom=50, and the ranges page=3-5 and page=3-.
func ParsePages(fragment string) (pages Pages, ok bool) {
	for parameter := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(fragment), "#"), "&") {
		value, isPage := strings.CutPrefix(strings.ToLower(parameter), "page=")
		if !isPage {
			continue
		}
		first, last, isRange := strings.Cut(value, "-")
		if !isRange {
			last = first
		}
		var err error
		if pages.First, err = strconv.Atoi(first); err == nil && last != "" {
			pages.Last, err = strconv.Atoi(last)
		}
		if err == nil && pages.First > 0 && (last == "" || pages.Last >= pages.First) {
			return pages, true
		}
		break
	}
	return Pages{}, false
}
