package fetch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"sync/atomic"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/network/policy"
)

// Session fetches one page and what it links to, within one budget.
type Session struct {
	// Permit, if set, can refuse the page or a redirect before its look-up.
	Permit func(ctx context.Context, u *policy.URL) error

	client    *Client
	referrer  *policy.Target // what led to the page, or nil when the caller named it
	redirects int
	page      atomic.Pointer[policy.Target] // whose requests these are
	bytes     atomic.Int64
	requests  atomic.Int64
	unpinned  atomic.Bool
}

// NewSession starts a fresh budget.
func (c *Client) NewSession() *Session { return &Session{client: c} }

// NewSessionFrom is [Client.NewSession] for a page that another one led to.
func (c *Client) NewSessionFrom(referrer *policy.Target) *Session {
	return &Session{client: c, referrer: referrer}
}

// Document is a whole page of a type that is read.
type Document struct {
	URL       *policy.URL // after redirects
	Redirects int
	Status    int
	Type      mediatype.Type
	XHTML     bool        // HTML in the syntax of XML
	Charset   string      // as the header declares it
	Header    http.Header // for a browser; never emitted
	Body      []byte
}

const acceptPages = "text/html,application/xhtml+xml,text/markdown;q=0.9,text/plain;q=0.9,application/json;q=0.8,application/xml;q=0.8,*/*;q=0.1"

// Page fetches a document. A second call, as for a meta refresh, counts as a
// redirect from the first. It returns a *policy.Refusal, a *limit.Error, a
// [*Failure] or the context's error.
func (s *Session) Page(ctx context.Context, u *policy.URL) (*Document, error) {
	r := policy.Request{URL: u, From: s.referrer}
	if previous := s.page.Load(); previous != nil {
		r.From = previous
		s.redirects++
	}
	resp, target, err := s.follow(ctx, r, acceptPages, &s.redirects)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	s.page.Store(target)

	// A part was not asked for, and is no better than a cut page.
	if resp.StatusCode/100 != 2 || resp.StatusCode == http.StatusPartialContent || isChallenge(resp.Header) {
		return nil, statusFailure(resp)
	}
	doc, err := s.readDocument(ctx, resp)
	if err != nil {
		return nil, err
	}
	doc.URL, doc.Redirects = target.URL(), s.redirects
	return doc, nil
}

// Unpinned reports whether any request went to an address that was not checked.
func (s *Session) Unpinned() bool { return s.unpinned.Load() }

// follow sends a GET, and puts each redirect through policy as a new request.
func (s *Session) follow(ctx context.Context, r policy.Request, accept string, redirects *int) (*http.Response, *policy.Target, error) {
	for ; *redirects <= limit.Redirects; *redirects++ {
		if s.Permit != nil && !r.Subresource {
			if err := s.Permit(ctx, r.URL); err != nil {
				return nil, nil, err
			}
		}
		resp, target, err := s.send(ctx, r, http.MethodGet, http.Header{"Accept": {accept}}, nil)
		if err != nil || !isRedirect(resp) {
			return resp, target, err
		}
		_ = resp.Body.Close()
		if r.URL, err = r.URL.Resolve(resp.Header.Get("Location")); err != nil {
			return nil, nil, err
		}
		r.From = target
	}
	return nil, nil, limit.Exceeded("redirects", limit.Redirects)
}

func isRedirect(resp *http.Response) bool {
	switch resp.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return resp.Header.Get("Location") != ""
	}
	return false
}

// send makes one request. Nothing else in the package uses a transport.
func (s *Session) send(ctx context.Context, r policy.Request, method string, header http.Header, body []byte) (*http.Response, *policy.Target, error) {
	if s.requests.Add(1) > limit.Requests {
		return nil, nil, limit.Exceeded("requests for one page", limit.Requests)
	}
	target, err := s.client.Check(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	if target.Unpinned() {
		s.unpinned.Store(true)
	}
	header.Set("User-Agent", s.client.opt.UserAgent)
	header.Set("Accept-Encoding", "gzip")
	req := &http.Request{Method: cmp.Or(method, http.MethodGet), URL: r.URL.Request(), Header: header}
	if len(body) > 0 {
		req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	}
	transport := s.client.public
	if target.Excepted() {
		transport = s.client.excepted
	}
	resp, err := transport.RoundTrip(req.WithContext(context.WithValue(ctx, targetKey{}, target)))
	if err != nil {
		return nil, nil, reword(ctx, err)
	}
	if resp.StatusCode == http.StatusSwitchingProtocols {
		// Its body is the bare connection, which the context no longer bounds.
		_ = resp.Body.Close()
		resp.Body = http.NoBody
	}
	return resp, target, nil
}
