// Package limit states every bound on input, and the error for passing one.
// docs/limits.md gives the same table to users.
package limit

import "fmt"

// Network.
const (
	Redirects   = 10        // for one page, meta refreshes included
	URLBytes    = 8192      // of a URL that is fetched
	HeaderBytes = 256 << 10 // of one response's headers
	Requests    = 1000      // for one page and all that it loads
)

// Documents.

// Styles.

// Detection.

// Browser.

// Front ends.

// Error reports input past a limit. It holds no text from the input.
type Error struct {
	What string // a plural noun, such as "nodes"
	Max  int
	Hint string // how an operator lifts the limit, if they can
}

// Exceeded returns the error for more than limit of what.
func Exceeded(what string, limit int) *Error { return &Error{What: what, Max: limit} }

func (e *Error) Error() string { return fmt.Sprintf("over the limit of %d %s", e.Max, e.What) }
