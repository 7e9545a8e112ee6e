// Package page is the data that passes from extraction through detection to
// rendering: blocks of plain text with formatting laid over them, and the text
// that was withheld. Offsets count bytes of a block's Text.
package page

import "unicode/utf8"

// Page is all the text of one document. Nothing changes it after extraction.
type Page struct {
	// Blocks is what may be emitted, in reading order. A title comes first.
	Blocks []Block
	// Withheld is text that is never emitted, and is checked as evidence.
	Withheld []Passage
	Notices  []Notice
	// Anchors are the places that a URL's fragment can name.
	Anchors []Anchor
	// Extent is set for a document that has pages.
	Extent Extent
}

// HiddenChars counts the characters that were withheld.
func (p *Page) HiddenChars() int {
	total := 0
	for _, passage := range p.Withheld {
		total += utf8.RuneCountInString(passage.Text)
	}
	return total
}

// Kind is a block's role.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	Title
	Heading
	Code
	Cell      // of a data table
	Divider   // has no text
	PageStart // likewise
	// Author and Published come from a page's metadata, and stand after all other blocks.
	Author
	Published
)

// Visibility is how a person comes to see a block.
type Visibility uint8

// The states in which text is passed. A page can fake all but the first, so a rule
// hit in them counts as one in concealed text.
const (
	Visible    Visibility = iota
	Collapsed             // behind a visible control
	Deferred              // put in place by a script, or shown without one
	Recognized            // the OCR layer of a scan
)

// Block is one paragraph, heading, code block or table cell.
type Block struct {
	Kind       Kind
	Visibility Visibility
	Region     Region
	// Quoted is true inside a block quotation.
	Quoted bool
	// Main is true for the blocks that make up the page's main content.
	Main bool
	// Box is shared by the blocks of one dialog, comment or review. It is 0 outside any.
	Box   int32
	Level int // of a heading, 1 to 6
	// Text is exactly what the page shows, without invisible characters.
	// Nothing in it is escaped or normalised.
	Text  string
	Spans []Span
	// Language is that of a code block, from a fixed list of names, or empty.
	Language string
	// Values are set on a code block of structured data, such as JSON or CSV.
	Values []Value
	// File is set on a code block that is a whole text file.
	File *File
	// Container is the innermost list item or quotation around the block, or nil.
	Container *Container
	// Slot is where a cell lies in its table.
	Slot *Slot
	// Mark is set on a [PageStart].
	Mark *Mark
}

// Value is the text of one string, key, field or text node in structured data:
// Text[Start:End], without its quotes. Values are in order and do not overlap.
// Each is scanned as a paragraph of prose, and a removal never reaches past its
// ends or splits an escape, so the data still parses.
type Value struct{ Start, End int }

// SpanKind is what a span does to its text.
type SpanKind uint8

// The kinds of span.
const (
	Link  SpanKind = iota
	Image          // its text is the alt text
	Strong
	Emphasis
	Strike
	InlineCode
	Quotation
	Frame // the mark for a document within the page that was not read
)

// Span lays formatting over Text[Start:End].
type Span struct {
	Kind       SpanKind
	Start, End int
	Target     string // of a link, image or frame; emitted, so it must be scanned
}

// Passage is a run of withheld text.
type Passage struct {
	Text  string
	Cause Cause
	// Before is the index of the block that follows it in the document.
	Before int
}

// Notice is the stable id of something that the reader should know.
type Notice string

// The notices.
const (
	Truncated             Notice = "truncated"
	SectionOnly           Notice = "section-only"
	AnnotationsOmitted    Notice = "annotations-omitted"
	FramesOmitted         Notice = "frames-omitted"
	MostlyHidden          Notice = "mostly-hidden"
	NeedsJavaScript       Notice = "needs-javascript"
	StylesheetUnavailable Notice = "stylesheet-unavailable"
	UndecodableBytes      Notice = "undecodable-bytes"
	SecretMasked          Notice = "secret-masked"
	SignIn                Notice = "sign-in"
	BotWall               Notice = "bot-wall"
	Unpinned              Notice = "unpinned"
	DetectorUnavailable   Notice = "detector-unavailable"
	TokensDefused         Notice = "chat-tokens-defused"
)
