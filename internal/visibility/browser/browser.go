// Package browser runs a page in a contained Chromium and reports what a person
// would see of it.
//
// A page loads with every request answered by a [resource.Loader], settles, and
// is frozen. Package snapshot then rules out the text that styles and boxes plainly
// hide, and screenshots with and without its glyphs decide the rest.
package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/browser/cdp"
)

// ErrClosed reports the use of a Browser after Close.
var ErrClosed = errors.New("the browser is closed")

// Browser renders pages. It is safe for concurrent use.
type Browser struct {
	path    string
	network []string // the flags that take the network away
	turns   chan struct{}

	mu      sync.Mutex
	current *process
	closed  bool
}

// New returns a Browser that runs the program which [Find] gives for path.
// Nothing starts before the first page.
func New(path string) (*Browser, error) {
	found, err := Find(path)
	if err != nil {
		return nil, err
	}
	return &Browser{path: found, network: noNetwork(), turns: make(chan struct{}, limit.BrowserPages)}, nil
}

// Render shows page at its URL, in a context that shares nothing with other
// pages, and hands every further request to load. With a nil load they all fail.
// It returns a *limit.Error for a page past a limit, and load's error when the
// page navigates to a document that cannot be had.
func (b *Browser) Render(ctx context.Context, page *resource.Response, load resource.Loader) (*view.Document, error) {
	select {
	case b.turns <- struct{}{}:
		defer func() { <-b.turns }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	proc, err := b.running()
	if err != nil {
		return nil, err
	}
	t := newTab(ctx, proc, page, load)
	defer t.close()
	if err := t.open(); errors.Is(err, cdp.ErrClosed) {
		return nil, fmt.Errorf("%w at its start: check that %s runs headless here, with its sandbox", err, b.path)
	} else if err != nil {
		return nil, err
	}
	return t.render()
}

// running returns a live process, starting one if need be.
func (b *Browser) running() (*process, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, ErrClosed
	}
	if b.current != nil {
		if b.current.alive() {
			return b.current, nil
		}
		_ = b.current.stop() // a later sweep deletes what this cannot
	}
	var err error
	b.current, err = startProcess(b.path, b.network)
	return b.current, err
}

// Close kills the browser's processes and deletes its profile. Pages in
// progress fail.
func (b *Browser) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	if b.current == nil {
		return nil
	}
	return b.current.stop()
}
