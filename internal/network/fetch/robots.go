package fetch

import (
	"context"
	"io"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/network/policy"
)

// Robots fetches a robots.txt of any content type, under the policy for a page.
// It stops one byte past [limit.RobotsBytes], and returns the errors of [Session.Page].
func (s *Session) Robots(ctx context.Context, u *policy.URL) ([]byte, error) {
	resp, _, err := s.follow(ctx, policy.Request{URL: u, From: s.referrer}, accepting("text/plain,*/*;q=0.1"), &s.redirects)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode/100 != 2 {
		return nil, statusFailure(resp, nil)
	}
	plain, err := decompress(resp)
	if err != nil {
		return nil, reword(ctx, err)
	}
	file, err := io.ReadAll(io.LimitReader(plain, limit.RobotsBytes+1))
	if err != nil {
		return nil, reword(ctx, err)
	}
	return file, nil
}
