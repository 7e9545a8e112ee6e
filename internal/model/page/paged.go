package page

// Reasons that a rendered page of a PDF gives, besides those of styles and layout.
const (
	NotPainted     Reason = "not painted" // an invisible rendering mode, or an empty glyph
	HiddenLayer    Reason = "on a hidden layer"
	BusyBackground Reason = "lost in its background"
	Overprinted    Reason = "printed over other text"
	NotAsDrawn     Reason = "not the text that is drawn" // ActualText, ToUnicode or exchanged glyphs
	FontMissing    Reason = "in a font that the file lacks"
	Annotation     Reason = "in a comment or a hidden annotation"
	UnverifiedOCR  Reason = "unverified OCR layer"
)

// Notices for a document that has pages.
const (
	Scanned        Notice = "scanned"         // some pages are pictures, and have no text
	OCRWithheld    Notice = "ocr-withheld"    // some have an OCR layer
	OCRPassed      Notice = "ocr-unverified"  // which the operator lets through
	PageUnreadable Notice = "page-unreadable" // some are damaged, or past a limit
	FalseText      Notice = "false-text"      // some text could not be matched with what is drawn
	PagesOmitted   Notice = "pages-omitted"   // time or room ran out before the last one that was wanted
)

// Mark is what a block of the kind [PageStart] says about its page.
type Mark struct {
	Number int // from 1
	State  PageState
}

// PageState is why a page's text may be missing.
type PageState uint8

// The states of a page.
const (
	PageRead PageState = iota
	PageScanned
	PageFailed
)

// Extent tells which pages of a document were read. It is zero for one without pages.
type Extent struct {
	First, Last, Total int
	// Stopped is true if the reader had the Chars that were wanted before the last page.
	Stopped bool
	Chars   int
}
