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
const (
	BrowserPages    = 4         // open at once; more wait their turn
	BrowserRequests = 1000      // made by one page
	BrowserNodes    = 250_000   // in a rendered page
	BrowserDepth    = 1024      // of nested elements in a rendered page
	BrowserMessage  = 128 << 20 // bytes in one answer from the browser
	Screenshots     = 400       // of one page
)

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
