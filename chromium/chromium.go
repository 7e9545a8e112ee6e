// Package chromium lets a plainview Gate run pages in a throwaway browser, for
// single-page apps and for text that scripts or layout hide.
//
// Call [New], hand the Browser to the Gate, and close it when done. It is a
// package of its own so that programs which never render do not link it.
package chromium

import (
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/browser"
)

// Browser is a headless Chromium without a network of its own. It starts with
// the first page, is restarted if it dies, and gives each page a fresh context.
// It is safe for concurrent use.
type Browser struct {
	handle
	inner *browser.Browser
}

type handle = view.Handle

// New returns a Browser that runs the program which [Find] gives for path, or
// Find's error.
func New(path string) (*Browser, error) {
	inner, err := browser.New(path)
	if err != nil {
		return nil, err
	}
	return &Browser{view.NewHandle(inner), inner}, nil
}

// Find returns the program at path. When path is empty it looks for Chromium,
// Chrome or Edge on PATH, and in their usual places on macOS and Windows. It
// returns an error if there is none.
func Find(path string) (string, error) { return browser.Find(path) }

// Close kills the browser's processes and deletes its profile. Call it on
// signals too. If the program is killed outright the browser still exits, and
// the next one to start deletes the profile.
func (b *Browser) Close() error { return b.inner.Close() }
