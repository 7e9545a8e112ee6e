// Package limit states every bound on input, and the error for passing one.
// docs/limits.md gives the same table to users.
package limit

import "fmt"

// Network.
const (
	Redirects    = 10        // for one page, meta refreshes included
	URLBytes     = 8192      // of a URL that is fetched
	HeaderBytes  = 256 << 10 // of one response's headers
	Compressions = 4         // of one response, inside one another
	Requests     = 1000      // for one page and all that it loads
)

// Documents.
const (
	Nodes           = 1_500_000   // of one tree, reopened formatting tags included, but not the spaces between cells
	ReopenedNodes   = 250_000     // of an HTML tree, beyond one for each byte of its source
	Depth           = 512         // of nested elements: HTML is flattened past it, and XHTML refused
	ParseSteps      = 150_000_000 // tags, each times the elements that are open around it
	XHTMLAttributes = 800_000     // counted by their equals signs
	Blocks          = 800_000     // paragraphs, cells and withheld passages of one page
	TextBytes       = 32 << 20    // of the text of one page, which CSS and SVG can multiply
	TitleBytes      = 500         // the rest of a title is withheld
	AltBytes        = 300         // likewise, of alt text and of a form control's value
	LinkBytes       = 2048        // a longer target is left out, and its text stays
	DataURIBytes    = 64 << 10    // likewise, where data: URIs are kept
	AllLinkBytes    = 24 << 20    // of all the link targets of one page
	TableColumns    = 200         // a wider table, spans included, is read as prose
	Indents         = 8           // deeper lists and quotations are not indented further

	MarkdownParts = 600_000       // lines, blocks, inline marks and table cells of served Markdown
	MarkdownDepth = 64            // of its nested lists and quotations
	MarkdownSteps = 2_000_000_000 // its inline marks, each times the bytes of its block
)

// PDFs. A page past one of the limits for a page is left out, and marked.
const (
	PDFMemory      = 256 << 20   // of PDFium, for one document
	PDFPageChars   = 100_000     // on one page
	PDFPageObjects = 300_000     // strings, paths and images on one page
	PDFImagePixels = 500_000_000 // of one image; PDFium would leave out a much larger one, and uncover the text behind it
	PDFAnnotations = 10_000      // on one page
	PDFBookmarks   = 10_000      // that help to find headings; the rest are ignored
)

// Pictured text.
const (
	FormulaBytes  = 4096 // of one formula's unseen source; a longer one gives a mark
	FormulaNodes  = 4000 // likewise, of a drawn formula
	PicturedWords = 3    // that nobody sees, in formulas and flags with no seen letter between them
)

// Styles.
const (
	Stylesheets  = 500         // linked or imported by one page
	ImportDepth  = 16          // of @import within @import
	StyleRules   = 500_000     // selectors, layers and keyframes of one page
	StyleNesting = 128         // of brackets and rules, and of var() within var()
	StyleTokens  = 200_000     // of one selector list or value, after var() is expanded
	StyleSteps   = 200_000_000 // of selector matching, cascade and layout for one page
	FlatDepth    = 4096        // of elements, once shadow trees and SVG <use> are expanded
	SVGUseNodes  = 100_000     // copied by SVG <use> elements
	Pictures     = 4           // that are fetched to see whether text can be read on them
	PictureBytes = 2 << 10     // of one that is looked into: a blank or plain picture needs few
)

// Inline scripts. Past these a script is not followed, and the page is not refused.
const (
	ScriptBytes    = 64 << 10   // of one script, and of one string that it makes
	AllScriptBytes = 512 << 10  // of those that are parsed for one page
	ScriptSteps    = 20_000_000 // of evaluating them
	LinkedScripts  = 16         // that --render=auto looks into; with more it renders
)

// Detection.
const (
	DecodingDepth   = 8          // encodings inside one another
	Rejoinings      = 4          // times that removing sentences may bring a new instruction together
	PhraseSteps     = 40_000_000 // words looked at while matching the rules' phrases
	RuleMatches     = 100_000
	TracedSentences = 1_000_000 // that matches lead back to, each as often as it is matched
	PatternTries    = 150_000   // places where a built-in regular expression is run
	JudgeCalls      = 16        // for one page; past it the other layers' verdict stands, with a notice
)

// ClassifierTokens bounds the text that the classifier reads closely, after its prefilter.
const ClassifierTokens = 150_000

// Browser.
const (
	BrowserPages      = 4         // open at once; more wait their turn
	BrowserRequests   = 1000      // made by one page
	BrowserImages     = 300       // of one page; later ones are left out, with a notice
	BrowserImageBytes = 3_000_000 // likewise
	BrowserNodes      = 250_000   // in a rendered page
	BrowserDepth      = 1024      // of nested elements in a rendered page
	BrowserMessage    = 128 << 20 // bytes in one answer from the browser
	Screenshots       = 400       // of one page
)

// Crawls.
const (
	CrawlPages      = 10_000    // of one crawl
	CrawlLinks      = 100_000   // that one crawl keeps track of; more are left out, and announced
	CrawlLinkBytes  = 4 << 20   // likewise, of the links that wait their turn
	RobotsBytes     = 512 << 10 // the rest of a robots.txt is ignored, as RFC 9309 allows
	RobotsWildcards = 5000      // rules for us in one robots.txt that search a whole path
)

// Guard.
const (
	GuardBatchSeconds = 30     // for about 4,000 bytes of text; past it the process is restarted, with a notice
	GuardScores       = 50_000 // remembered; the least recently used go first
)

// Pipe.
const (
	PipeLineBytes     = 64 << 20 // of one request
	PipeNameBytes     = 256      // of a conversation's name
	PipeRequests      = 512      // without a reply; more are not read until one has it
	PipeConversations = 256      // remembered; the least recently used is forgotten
)

// Watching an agent.
const (
	EventBytes     = 4 << 20  // of one event for the watchdog or a hook
	EncodingLayers = 3        // layers of base64, base32 or hexadecimal around a canary or secret
	CallValues     = 500      // different values that one tool call acts on; with more, the user is asked
	ResultBytes    = 64 << 20 // of a hook's event with a tool's result
	FlaggedLinks   = 3        // followed from one flagged page, under --urls seen

	// Past these, the oldest is forgotten.
	Canaries     = 1024     // in one watchdog
	SeenURLs     = 16384    // from pages, in one conversation
	UserURLs     = 4096     // from the user, in one conversation
	UserValues   = 32768    // words and addresses from the user
	FieldValues  = 65536    // values from structured fields and the user's files
	ProseBytes   = 8 << 20  // of the hashes of untrusted prose; then more calls are held
	Questions    = 64       // that wait for the user's answer
	WatchedFiles = 128      // downloads, and scripts that would be held if run
	AuditBytes   = 10 << 20 // in the audit log, and as many in its predecessor
)

// Wrapping an MCP server.
const (
	ProxyLineBytes = 64 << 20 // of one message
	ProxyWaiting   = 512      // questions, and as many tasks; the least recently used is forgotten
	ProxyTools     = 10_000   // of one server; later ones are cleaned, but not remembered
)

// The HTTP server.
const (
	ArgumentBytes      = 64 << 10 // of a request to /mcp or /v1/fetch
	RequestHeaderBytes = 32 << 10 // of a request's headers
	Connections        = 4096     // open at once, or twice the requests in progress; more wait
)

// Error reports input past a limit. It holds no text from the input.
type Error struct {
	What string // a plural noun, such as "nodes"
	Max  int
	Hint string // how an operator lifts the limit, if they can
}

// Exceeded returns the error for more than limit of what.
func Exceeded(what string, limit int) *Error { return &Error{What: what, Max: limit} }

func (e *Error) Error() string { return fmt.Sprintf("over the limit of %d %s", e.Max, e.What) }

// TooLarge is the error for content past the operator's size limit.
func TooLarge(maxBytes int) *Error {
	return &Error{What: "bytes", Max: maxBytes, Hint: "an operator can raise --max-bytes"}
}
