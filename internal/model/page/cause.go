package page

// Cause says why text is withheld. Rule and Sheet come from the page, so they
// are for people only.
type Cause struct {
	Reason Reason
	Rule   string // such as ".note { display: none }", where one is to blame
	Sheet  string // its URL, "<style>", "style attribute" or "browser default"
}

// Reason is a family of causes, worded for a person.
type Reason string

// Reasons that styles and layout give.
const (
	NotDisplayed   Reason = "not displayed"  // display: none, the hidden attribute
	ClosedDetails  Reason = "closed details" // the content of a closed <details>
	NotRendered    Reason = "not rendered"   // fallback content, unslotted children, SVG definitions
	NoControl      Reason = "closed details with no visible control"
	Removed        Reason = "removed by a script"
	Invisible      Reason = "visibility hidden"
	ContentSkipped Reason = "content-visibility hidden"
	Transparent    Reason = "transparent" // opacity and filters
	LowContrast    Reason = "same colour as its background"
	TooSmall       Reason = "too small to read" // font size, zoom and transforms
	OffScreen      Reason = "off screen"
	Clipped        Reason = "clipped"     // clip, clip-path and masks
	Overflowing    Reason = "overflowing" // outside a box that hides its overflow
	Covered        Reason = "covered"
	BehindDialog   Reason = "behind a dialog" // seen once a cookie notice or the like is closed
)

// Reasons that extraction gives.
const (
	AriaHidden       Reason = "aria-hidden"
	Attribute        Reason = "attribute" // alt, title, aria-label
	InvisibleUnicode Reason = "invisible characters"
	StrictMode       Reason = "collapsed or deferred"
)
