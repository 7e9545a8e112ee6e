package plainview

import (
	"context"

	"example.com/plainview/internal/input"
)

// FetchUnscannedSource returns the final URL and the decoded source of a page,
// hidden text and all, which no model should read. Network policy, the leak
// check and the audit log apply, and the errors are those of [Gate.Fetch].
func (c *Conversation) FetchUnscannedSource(ctx context.Context, url string) (finalURL, source string, err error) {
	g := c.gate
	result, err := g.run(ctx, url, func(ctx context.Context, result *Result) error {
		u, err := g.admit(url)
		if err != nil {
			return err
		}
		doc, err := g.client.NewSession().Page(ctx, u)
		if err != nil {
			return err
		}
		reader, err := input.ForResponse(doc.Raw)
		if err != nil {
			return err
		}
		result.URL, result.SHA256 = doc.URL, digest(doc.Body)
		result.Status, result.ContentType, result.Redirects = doc.Status, reader.MediaType, doc.Redirects
		result.Text, _, err = reader.Decode(doc.Raw)
		return err
	})
	if err != nil {
		return "", "", err
	}
	return g.headers.mask(result.URL), g.headers.mask(result.Text), nil
}
