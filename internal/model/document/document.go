// Package document holds what a reader of one format is given, and what it returns.
package document

import (
	"context"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/model/page"
)

// Raw is a document's bytes, with what is known about them.
type Raw struct {
	Body []byte
	// MediaType is the declared type in lower case and without parameters, or "".
	// Charset is the declared encoding, or "". A server may have chosen both.
	MediaType, Charset string
	// Name is the file's name, or the last part of the URL's path.
	Name string
	// URL resolves relative links. It is empty when unknown, and never fetched.
	URL string
	// Text is Body decoded. It is set only for the readers of text formats.
	Text string

	Options
}

// Extension returns that of Name, in lower case and without the dot.
func (r Raw) Extension() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(r.Name), "."))
}

// Parsed is a reader's result. Exactly one of Tree, Page and Parts is set.
type Parsed struct {
	// Tree is HTML that the visibility and extraction stages still have to read.
	Tree *html.Node
	// Page is the finished text, for formats that have no styles or apply their own.
	Page *page.Page
	// BrowserType is set if a browser shows the document itself as a page, and is
	// the media type to give it. Only then do the response's Content-Security-Policy,
	// a refresh and --render apply.
	BrowserType string
	// Offline is true if nothing that Tree links may be loaded.
	Offline bool
	// Mail is true if a mail client shows Tree, and not a browser.
	Mail bool
	// Parts are read one after another, each with its own styles.
	Parts []Parsed
}

// ReadFunc reads one format. Its errors never quote the document.
type ReadFunc func(ctx context.Context, raw Raw) (Parsed, error)
