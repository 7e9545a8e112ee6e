package page

// Place is a part of a block: Text[Start:End], or the target of one span.
type Place struct {
	Block      int
	Start, End int
	// InTarget is true when the place is Spans[Span].Target instead.
	InTarget bool
	Span     int
}

// Removal tells rendering to leave out a place and put a marker there.
// Removals may overlap, and come in any order.
type Removal struct {
	Place
	Rule string // the id for the marker; never text from the page
	// ScriptHost, if set, is named after the marker. It has only letters, digits, '.' and '-'.
	ScriptHost string
	// Defuse keeps the text, a chat template's token, and turns its brackets into parentheses.
	Defuse bool
}
