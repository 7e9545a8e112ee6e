package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/network/policy"
)

// Load fetches something for the page that [Session.Page] returned. It makes a
// Session a [resource.Loader].
func (s *Session) Load(ctx context.Context, req resource.Request) (*resource.Response, error) {
	u, err := policy.Parse(req.URL)
	if err != nil {
		return nil, err
	}
	r := policy.Request{URL: u, From: s.page.Load(), Subresource: req.Kind != resource.Navigation}
	if r.From == nil {
		return nil, errors.New("no page has been fetched")
	}
	resp, target, err := s.open(ctx, r, req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()

	// A browser's requests don't say which document made them. Once one from
	// elsewhere is in the browser, none of them may use the exceptions.
	if req.Kind == resource.Navigation && !target.Excepted() {
		s.page.Store(target)
	}
	plain, err := decompress(resp)
	if err != nil {
		return nil, reword(ctx, err)
	}
	switch req.Kind {
	case resource.Stylesheet:
		plain = admission.ReceiveSheet(ctx, plain)
	case resource.Picture:
		plain = io.LimitReader(plain, limit.PictureBytes)
	default: // a browser has only a few pages open
	}
	body, err := s.readAll(ctx, plain)
	if err != nil {
		return nil, err
	}
	return &resource.Response{URL: target.URL().String(), Status: resp.StatusCode, Header: without(resp.Header, responseDetails), Body: body}, nil
}

func (s *Session) open(ctx context.Context, r policy.Request, req resource.Request) (*http.Response, *policy.Target, error) {
	if req.Kind == resource.Stylesheet {
		return s.follow(ctx, r, "text/css,*/*;q=0.1", new(int))
	}
	if req.Kind == resource.Picture {
		return s.follow(ctx, r, "image/*,*/*;q=0.1", new(int))
	}
	// Pages query with POST, but reading one never needs PUT or DELETE.
	if !slices.Contains([]string{"", http.MethodGet, http.MethodHead, http.MethodPost, http.MethodOptions}, req.Method) {
		return nil, nil, &policy.Refusal{Reason: "method not allowed"}
	}
	if s.Permit != nil && !r.Subresource {
		if err := s.Permit(ctx, r.URL); err != nil {
			return nil, nil, err
		}
	}
	return s.send(ctx, r, req.Method, without(req.Header, requestDetails), req.Body)
}

// Prefixes of the headers that do not pass between a browser and a server.
var (
	requestDetails  = []string{"cookie", "authorization", "proxy-", "host", "connection", "upgrade", "content-length", "transfer-encoding", "sec-ch-"}
	responseDetails = []string{"set-cookie", "content-encoding", "content-length", "transfer-encoding", "connection", "alt-svc"}
)

func without(h http.Header, prefixes []string) http.Header {
	out := http.Header{}
	for name, values := range h {
		lower := strings.ToLower(name)
		if !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(lower, p) }) {
			out[http.CanonicalHeaderKey(name)] = values
		}
	}
	return out
}
