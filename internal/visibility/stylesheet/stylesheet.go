// Package stylesheet asks for a page's stylesheets in the same way for every engine, and
// keeps track of those that could not be had.
//
// A missing sheet can leave hidden text in sight. So a sheet of the page's own site gets
// time and a second try. Another site's gets little, since that is often a blocked font host.
package stylesheet

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
)

const (
	// ownPatience is for each try at a sheet of the page's site, if the page has no deadline.
	ownPatience = 8 * time.Second
	// otherPatience is for both tries at another site's sheet.
	otherPatience = 3 * time.Second
	retryPause    = 100 * time.Millisecond
)

// Fetcher gets the stylesheets of one page. It is safe for concurrent use.
type Fetcher struct {
	loader resource.Loader
	site   string

	mu       sync.Mutex
	failures []view.SheetFailure
	// adopted holds the addresses to which the site's own sheets redirect.
	adopted map[string]bool
	// stalled holds the other sites that did not answer in time. They are not asked again.
	stalled map[string]bool
}

// NewFetcher returns a Fetcher for the page at an address.
func NewFetcher(loader resource.Loader, page string) *Fetcher {
	return &Fetcher{loader: loader, site: SiteOf(page), adopted: map[string]bool{}, stalled: map[string]bool{}}
}

// SiteOf returns the registrable domain of an address: example.com for cdn.example.com.
// Where there is none, as for an IP address, each port is a site.
func SiteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
	if err != nil || net.ParseIP(u.Hostname()) != nil {
		return u.Host
	}
	return domain
}

// Fetch returns the last response to a request, of any status, or nil if there was none.
// An error ends the page: it is a passed limit, a want of memory or the end of ctx.
func (f *Fetcher) Fetch(ctx context.Context, req resource.Request) (*resource.Response, error) {
	site := SiteOf(req.URL)
	f.mu.Lock()
	isOwn, isStalled := site == f.site || f.adopted[req.URL], f.stalled[site]
	f.mu.Unlock()
	if isStalled && !isOwn {
		return nil, nil
	}
	response, err := f.try(ctx, req, isOwn)
	if isFatal(err) {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	f.note(req, isOwn, response, err)
	return response, nil
}

func (f *Fetcher) try(ctx context.Context, req resource.Request, isOwn bool) (*resource.Response, error) {
	patience := ownPatience
	if deadline, ok := ctx.Deadline(); ok {
		patience = time.Until(deadline) * 2 / 5 // two tries leave time to say what failed
	}
	if !isOwn {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(otherPatience, patience))
		defer cancel()
	}
	response, err := f.load(ctx, req, patience)
	if _, isRefused := errors.AsType[*refusal.Error](err); isRefused || isFatal(err) || isAnswer(req, response) {
		return response, err
	}
	select {
	case <-ctx.Done():
		return response, err
	case <-time.After(retryPause):
		return f.load(ctx, req, patience)
	}
}

func (f *Fetcher) load(ctx context.Context, req resource.Request, patience time.Duration) (*resource.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	response, err := f.loader.Load(ctx, req)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil && !isFatal(err):
		return nil, ctx.Err()
	}
	return nil, err
}

func isFatal(err error) bool {
	_, isOverLimit := errors.AsType[*limit.Error](err)
	return isOverLimit || errors.Is(err, admission.ErrBusy)
}

// isAnswer reports whether a response settles a request. A sheet that does not exist
// styles nothing in a person's browser either.
func isAnswer(req resource.Request, response *resource.Response) bool {
	return response != nil && (response.Status/100 == 2 || response.Status == http.StatusNotFound || response.Status == http.StatusGone ||
		redirectOf(req, response) != "")
}

// redirectOf returns where a browser is sent on to, or "".
func redirectOf(req resource.Request, response *resource.Response) string {
	from, err := url.Parse(req.URL)
	if err != nil || req.Kind != resource.Subresource || response.Status/100 != 3 || response.Header.Get("Location") == "" {
		return ""
	}
	to, err := from.Parse(response.Header.Get("Location"))
	if err != nil {
		return ""
	}
	return to.String()
}

func (f *Fetcher) note(req resource.Request, isOwn bool, response *resource.Response, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case isAnswer(req, response):
		if target := redirectOf(req, response); target != "" && isOwn {
			f.adopted[target] = true
		}
	case response != nil:
		f.failures = append(f.failures, view.SheetFailure{Own: isOwn, Status: response.Status})
	default:
		f.failures = append(f.failures, view.SheetFailure{Own: isOwn, Err: err})
		if errors.Is(err, context.DeadlineExceeded) {
			f.stalled[SiteOf(req.URL)] = true
		}
	}
}

// Failures returns the requests that have failed so far.
func (f *Fetcher) Failures() []view.SheetFailure {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.failures)
}
