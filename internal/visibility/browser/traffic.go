package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/visibility/browser/cdp"
	"example.com/plainview/internal/visibility/stylesheet"
)

const (
	// placeholderURL is where a page without an address is shown.
	placeholderURL = "http://page.invalid/"
	// partTime bounds one part of a page, so that a stalled tracker cannot use up
	// the page's time.
	partTime = 8 * time.Second
	// imagesAtOnce keeps images from overshooting their share of the budget.
	imagesAtOnce = 6
)

// errSkipped marks a request that is not passed on.
var errSkipped = errors.New("request skipped")

// pausedRequest is a request that the browser is waiting for us to answer.
type pausedRequest struct {
	RequestID    string
	FrameID      string
	ResourceType string
	Request      struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes []byte }
	}
}

// traffic is all that one page asks for.
type traffic struct {
	page       *resource.Response
	load       resource.Loader
	imageTurns chan struct{}

	mu    sync.Mutex
	tally tally
}

// tally is the state of a page's traffic at one moment.
type tally struct {
	requests, pending  int
	images, imageBytes int
	documents          int // asked for by the main frame
	lastAnswer         time.Time
	movedTo            string // the main frame's last document, unless it is the first
	sheetsMissing      bool
	pendingSheets      int
	sheets             *stylesheet.Fetcher // of the main frame's present document
	isClosed           bool
}

func newTraffic(page *resource.Response, load resource.Loader) *traffic {
	return &traffic{page: page, load: load, imageTurns: make(chan struct{}, imagesAtOnce), tally: tally{sheets: stylesheet.NewFetcher(load, page.URL)}}
}

// update applies change, which may be nil, and returns the tally.
func (tr *traffic) update(change func(*tally)) tally {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if change != nil {
		change(&tr.tally)
	}
	return tr.tally
}

func (tr *traffic) startURL() string {
	if isWeb(tr.page.URL) {
		return tr.page.URL
	}
	return placeholderURL
}

func isWeb(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

// answer fulfils or fails a request. None is ever continued to the network.
func (t *tab) answer(s cdp.Session, req pausedRequest) {
	isMain := req.ResourceType == "Document" && req.FrameID == t.frameID
	resp, err := t.traffic.fetch(t.ctx, req, isMain)
	if err == nil {
		var headers []cdp.Params
		for name, values := range resp.Header {
			for _, value := range values {
				headers = append(headers, cdp.Params{"name": name, "value": value})
			}
		}
		params := cdp.Params{
			"requestId": req.RequestID, "responseCode": resp.Status, "responsePhrase": "-",
			"responseHeaders": append([]cdp.Params{}, headers...), "body": append([]byte{}, resp.Body...),
		}
		if s.Call(t.ctx, "Fetch.fulfillRequest", params, nil) == nil {
			return
		}
	}
	// Without what a spent budget left out, hidden text might show.
	if _, spent := errors.AsType[*limit.Error](err); spent || isMain && err != nil && !errors.Is(err, errSkipped) {
		t.fail(err)
	}
	// An aborted navigation leaves the present document in place.
	_ = s.Call(t.ctx, "Fetch.failRequest", cdp.Params{"requestId": req.RequestID, "errorReason": "Aborted"}, nil)
}

// fetch answers one request and keeps the tally.
func (tr *traffic) fetch(ctx context.Context, req pausedRequest, isMain bool) (resp *resource.Response, err error) {
	now := tr.update(func(t *tally) {
		t.pending++
		if req.ResourceType != "Image" {
			t.requests++
		}
		if isMain {
			t.documents++
		}
	})
	defer tr.update(func(t *tally) {
		t.pending--
		t.lastAnswer = time.Now()
		failed := err != nil || resp.Status >= http.StatusBadRequest
		t.sheetsMissing = t.sheetsMissing || failed && req.ResourceType == "Stylesheet"
		if isMain && !failed && now.documents > 1 && showsAsPage(resp) {
			t.movedTo, t.sheets = req.Request.URL, stylesheet.NewFetcher(tr.load, req.Request.URL)
		}
	})
	switch {
	case isMain && now.documents == 1:
		return tr.firstDocument(), nil
	case tr.load == nil || now.isClosed || !matters(req):
		return nil, errSkipped
	case req.ResourceType == "Image":
		return tr.image(ctx, req)
	case now.requests > limit.BrowserRequests:
		return nil, limit.Exceeded("requests from a rendered page", limit.BrowserRequests)
	case isMain && now.documents > 1+limit.Redirects:
		return nil, limit.Exceeded("redirects", limit.Redirects)
	}
	if req.ResourceType == "Stylesheet" {
		return tr.sheet(ctx, req)
	}
	if !isMain {
		return tr.part(ctx, req)
	}
	resp, err = tr.load.Load(ctx, req.forLoader())
	switch {
	case err != nil:
		return nil, err
	case resp.Status >= http.StatusBadRequest:
		return nil, fmt.Errorf("the page navigated to one that answered HTTP %d", resp.Status)
	case resp.Header.Get("Location") == "" && !showsAsPage(resp):
		return nil, errSkipped
	}
	return resp, nil
}

func (tr *traffic) part(ctx context.Context, req pausedRequest) (*resource.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, partTime)
	defer cancel()
	return tr.load.Load(ctx, req.forLoader())
}

func (tr *traffic) sheet(ctx context.Context, req pausedRequest) (*resource.Response, error) {
	now := tr.update(func(t *tally) { t.pendingSheets++ })
	defer tr.update(func(t *tally) { t.pendingSheets-- })
	resp, err := now.sheets.Fetch(ctx, req.forLoader())
	if resp == nil && err == nil {
		err = errSkipped
	}
	return resp, err
}

// image loads images up to their share, since galleries would otherwise spend
// the whole budget. Leaving one out is announced like a missing sheet.
func (tr *traffic) image(ctx context.Context, req pausedRequest) (*resource.Response, error) {
	// Waiting for a turn counts, or stalled images would add up.
	ctx, cancel := context.WithTimeout(ctx, partTime)
	defer cancel()
	tr.imageTurns <- struct{}{}
	defer func() { <-tr.imageTurns }()
	if now := tr.update(func(t *tally) { t.images++ }); now.images > limit.BrowserImages || now.imageBytes > limit.BrowserImageBytes {
		tr.update(func(t *tally) { t.sheetsMissing = true })
		return nil, errSkipped
	}
	resp, err := tr.load.Load(ctx, req.forLoader())
	if err == nil {
		tr.update(func(t *tally) { t.imageBytes += len(resp.Body) })
	}
	return resp, err
}

// firstDocument is the page that the caller already holds.
func (tr *traffic) firstDocument() *resource.Response {
	header := http.Header{}
	// A page's own policy decides which of its scripts and styles apply.
	for _, name := range []string{"Content-Security-Policy", "Referrer-Policy", "Link"} {
		header[name] = tr.page.Header.Values(name)
	}
	header.Set("Content-Type", cmp.Or(tr.page.Header.Get("Content-Type"), "text/html; charset=utf-8"))
	return &resource.Response{Status: http.StatusOK, Header: header, Body: tr.page.Body}
}

// showsAsPage is false for redirects, downloads and formats that have a viewer.
func showsAsPage(resp *resource.Response) bool {
	kind := mediatype.FromHeader(resp.Header).Essence
	isPage := kind == "text/html" || kind == "application/xhtml+xml" || kind == "text/plain"
	return isPage && resp.Status == http.StatusOK &&
		!strings.HasPrefix(strings.ToLower(resp.Header.Get("Content-Disposition")), "attachment")
}

// matters is false for requests that cannot change what text is seen, and for
// endless ones. Images matter: they lie behind text, and over it.
func matters(req pausedRequest) bool {
	switch req.ResourceType {
	case "Document", "Stylesheet", "Script", "Font", "Image", "XHR", "Fetch", "Preflight", "Other":
		isIcon := req.ResourceType == "Other" && strings.HasPrefix(req.Request.Headers["Accept"], "image/")
		isStream := req.Request.Headers["Accept"] == "text/event-stream"
		return isWeb(req.Request.URL) && req.Request.Headers["Sec-Purpose"] == "" && !isIcon && !isStream
	}
	return false
}

func (req pausedRequest) forLoader() resource.Request {
	out := resource.Request{Kind: resource.Subresource, URL: req.Request.URL, Method: req.Request.Method, Header: http.Header{}}
	if req.ResourceType == "Document" {
		out.Kind = resource.Navigation
	}
	for name, value := range req.Request.Headers {
		out.Header.Set(name, value)
	}
	for _, entry := range req.Request.PostDataEntries {
		out.Body = append(out.Body, entry.Bytes...)
	}
	return out
}
