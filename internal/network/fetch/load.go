package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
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
	body, err := s.readAll(ctx, plain, limit.TooLarge(s.client.opt.MaxBytes))
	if err != nil {
		return nil, err
	}
	return &resource.Response{URL: target.URL().String(), Status: resp.StatusCode, Header: without(resp.Header, responseDetails), Body: body}, nil
}

func (s *Session) open(ctx context.Context, r policy.Request, req resource.Request) (*http.Response, *policy.Target, error) {
	if types, ok := acceptFor[req.Kind]; ok {
		get := accepting(types)
		get.referrer, get.referrerPolicy = r.From.URL(), req.ReferrerPolicy
		if importer, err := policy.Parse(req.Referrer); err == nil {
			get.referrer = importer
		}
		return s.follow(ctx, r, get, new(int))
	}
	// Pages query with POST, but reading one never needs PUT or DELETE.
	if !slices.Contains([]string{"", http.MethodGet, http.MethodHead, http.MethodPost, http.MethodOptions}, req.Method) {
		return nil, nil, &refusal.Error{Reason: "method not allowed"}
	}
	// A page's script must not write with the operator's credentials.
	return s.send(ctx, r, outgoing{method: req.Method, header: without(req.Header, requestDetails), body: req.Body, mayAuthenticate: req.Method != http.MethodPost})
}

// acceptFor has the kinds of request that no browser makes for us.
var acceptFor = map[resource.Kind]string{resource.Stylesheet: "text/css,*/*;q=0.1", resource.Picture: "image/*,*/*;q=0.1"}
