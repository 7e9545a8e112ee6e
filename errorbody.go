package plainview

import (
	"cmp"
	"context"
	"errors"

	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// errorBodyChars is room for an API's explanation, and not for a site's menus.
const errorBodyChars = 4000

// deliverErrorBody adds to result what a server said with an error's status. If
// that cannot be read, or is blocked, the status still stands.
func (g *Gate) deliverErrorBody(ctx context.Context, cause error, session *fetch.Session, asked *policy.URL, query Query, result *Result) {
	failure, ok := errors.AsType[*fetch.Failure](cause)
	if !ok || failure.Body == nil || len(failure.Body.Body) == 0 {
		return
	}
	in, err := parseResponse(ctx, failure.Body)
	if err != nil {
		return
	}
	s, err := g.scanResponse(ctx, in, session, asked)
	if err != nil || len(s.page.Blocks) == 0 {
		return
	}
	part := Query{Start: query.Start, MaxChars: min(cmp.Or(query.MaxChars, errorBodyChars), errorBodyChars), MaxBytes: query.MaxBytes, Content: ContentMain}
	_ = g.deliver(s, result.URL, part, "", result)
}
