package fetch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"sync"
	"sync/atomic"

	"golang.org/x/net/publicsuffix"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/network/policy"
)

// Session fetches one page and what it links to, within one budget. The cookies
// that their responses set are kept in memory, and end with it.
type Session struct {
	// Permit, if set, can refuse the page or a redirect before its look-up.
	Permit func(ctx context.Context, u *policy.URL) error

	client    *Client
	referrer  *policy.Target // what led to the page, or nil when the caller named it
	redirects int
	cookies   func() *cookiejar.Jar
	page      atomic.Pointer[policy.Target] // whose requests these are
	leftHost  atomic.Bool                   // the page has moved from one host to another
	bytes     atomic.Int64
	requests  atomic.Int64
	unpinned  atomic.Bool
}

// NewSession starts a fresh budget.
func (c *Client) NewSession() *Session { return c.NewSessionFrom(nil) }

// NewSessionFrom is [Client.NewSession] for a page that another one led to.
func (c *Client) NewSessionFrom(referrer *policy.Target) *Session {
	return &Session{client: c, referrer: referrer, cookies: sync.OnceValue(func() *cookiejar.Jar {
		jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
		return jar
	})}
}

// acceptPages is what browsers send. Asking for more invites a version that no person sees.
const acceptPages = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

// Page fetches a document. A second call, as for a refresh, counts as a redirect
// from the first. It returns a *refusal.Error, a *limit.Error, a [*Failure] or the
// context's error.
func (s *Session) Page(ctx context.Context, u *policy.URL) (*Document, error) {
	r := policy.Request{URL: u, From: s.referrer}
	if previous := s.page.Load(); previous != nil {
		r.From = previous
		s.redirects++
	}
	resp, target, err := s.follow(ctx, r, accepting(acceptPages), &s.redirects)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	s.page.Store(target)

	// A part was not asked for, and is no better than a cut page.
	if resp.StatusCode/100 == 2 && resp.StatusCode != http.StatusPartialContent && !isChallenge(resp.Header) {
		return s.readDocument(ctx, resp, target.URL())
	}
	var body *Document
	if resp.StatusCode >= http.StatusBadRequest && !isChallenge(resp.Header) {
		if doc, err := s.readDocument(ctx, resp, target.URL()); err == nil { // otherwise the status is all there is to tell
			body = doc
		}
	}
	return nil, statusFailure(resp, body)
}

// Unpinned reports whether any request went to an address that was not checked.
func (s *Session) Unpinned() bool { return s.unpinned.Load() }

// outgoing is a request, but for its URL.
type outgoing struct {
	method         string // GET when empty
	header         http.Header
	body           []byte
	referrer       *policy.URL // nil sends no Referer
	referrerPolicy resource.ReferrerPolicy
	// mayAuthenticate is true while no other host has had a say in the request.
	mayAuthenticate bool
}

func accepting(types string) outgoing {
	return outgoing{header: http.Header{"Accept": {types}}, mayAuthenticate: true}
}

// follow sends a GET, and puts each redirect through policy as a new request.
func (s *Session) follow(ctx context.Context, r policy.Request, req outgoing, redirects *int) (*http.Response, *policy.Target, error) {
	for ; *redirects <= limit.Redirects; *redirects++ {
		req.mayAuthenticate = req.mayAuthenticate && staysOnHost(r)
		resp, target, err := s.send(ctx, r, req)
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

func staysOnHost(r policy.Request) bool {
	return r.From == nil || r.From.URL().Host() == r.URL.Host() && (r.From.URL().Port() == r.URL.Port() || r.URL.IsHTTPS() && r.URL.Port() == 443)
}

func isRedirect(resp *http.Response) bool {
	switch resp.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return resp.Header.Get("Location") != ""
	}
	return false
}

// admit makes the checks that come before a request.
func (s *Session) admit(ctx context.Context, r policy.Request) (*policy.Target, error) {
	if s.Permit != nil && !r.Subresource {
		if err := s.Permit(ctx, r.URL); err != nil {
			return nil, err
		}
	}
	if s.requests.Add(1) > limit.Requests {
		return nil, limit.Exceeded("requests for one page", limit.Requests)
	}
	target, err := s.client.Check(ctx, r)
	if err != nil {
		return nil, err
	}
	if target.Unpinned() {
		s.unpinned.Store(true)
	}
	if !r.Subresource && !staysOnHost(r) {
		s.leftHost.Store(true)
	}
	return target, nil
}

// send makes one request. Nothing else in the package uses a transport.
func (s *Session) send(ctx context.Context, r policy.Request, req outgoing) (*http.Response, *policy.Target, error) {
	target, err := s.admit(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	req.mayAuthenticate = req.mayAuthenticate && staysOnHost(r) && !s.leftHost.Load()
	wire := &http.Request{Method: cmp.Or(req.method, http.MethodGet), URL: s.client.requestURL(r.URL), Header: s.headerFor(target, req)}
	if len(req.body) > 0 {
		wire.Body, wire.ContentLength = io.NopCloser(bytes.NewReader(req.body)), int64(len(req.body))
	}
	transport := s.client.public
	if target.Excepted() {
		transport = s.client.excepted
	}
	traced := httptrace.WithClientTrace(context.WithValue(ctx, targetKey{}, target), &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) {
			if conn, ok := info.Conn.(*framedConn); ok {
				conn.expect(wire.Method)
			}
		},
	})
	resp, err := transport.RoundTrip(wire.WithContext(traced))
	if err != nil {
		return nil, nil, reword(ctx, err)
	}
	if resp.StatusCode == http.StatusSwitchingProtocols {
		// Its body is the bare connection, which the context no longer bounds.
		_ = resp.Body.Close()
		resp.Body = http.NoBody
	}
	if cookies := resp.Cookies(); len(cookies) > 0 {
		s.cookies().SetCookies(cookieURL(r.URL), cookies)
	}
	return resp, target, nil
}
