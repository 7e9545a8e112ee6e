// Package resource is how a stage asks for what a page links to without being
// able to dial: it is handed a [Loader], and the only real one is guarded.
package resource

import (
	"context"
	"net/http"
)

// Kind says what a request is for, which decides the policy that it meets.
type Kind uint8

// The kinds of request.
const (
	// Stylesheet is a GET whose redirects the loader follows.
	Stylesheet Kind = iota
	// Subresource is a browser's request for a script, style, font or data.
	// A redirect is returned, so that the browser asks again.
	Subresource
	// Navigation is a browser's request for a document. It meets the same
	// policy as a page, and a redirect is returned.
	Navigation
	// Picture is as Stylesheet, but the body is cut off after limit.PictureBytes.
	Picture
)

// Request asks for one absolute URL.
type Request struct {
	Kind Kind
	URL  string
	// Referrer is the URL of the stylesheet that asks for it, or "" for the page.
	Referrer string
	// ReferrerPolicy is for the kinds Stylesheet and Picture. A browser applies its own.
	ReferrerPolicy ReferrerPolicy

	Method string      // GET when empty
	Header http.Header // the loader drops cookies, credentials and the user agent
	Body   []byte
}

// Response is a whole, decompressed answer of any status.
type Response struct {
	URL    string // after redirects
	Status int
	Header http.Header // without cookies and transfer details
	Body   []byte
}

// Loader fetches on behalf of one page, within that page's policy and budget.
// It is safe for concurrent use. A spent budget is a *limit.Error.
type Loader interface {
	Load(ctx context.Context, req Request) (*Response, error)
}
