// Package refusal holds the error for a request or a document that is turned away on purpose.
package refusal

// Error is a decision against a request. Both texts are our own, never a host, a
// path or a document's words, since a server can choose those.
type Error struct {
	Reason string
	Hint   string // what it means, and how an operator lifts it
}

func (e *Error) Error() string { return e.Reason }

// NotText is the Reason for a document in a format that is not read.
const NotText = "not a text document"
