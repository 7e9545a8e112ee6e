package pipe

import (
	"context"
	"strings"

	"example.com/plainview"
)

type crawlBounds struct {
	Depth    int `json:"depth"`
	MaxPages int `json:"max_pages"`
	Skip     int `json:"skip"`
	MaxBytes int `json:"max_bytes"`
}

type crawlResult struct {
	Pages  []result `json:"pages"`
	Report string   `json:"report"`
	Fenced string   `json:"fenced"`
}

func (s *server) crawl(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
	out := crawlResult{Pages: []result{}}
	var fenced strings.Builder
	for page := range c.Crawl(ctx, r.URL, plainview.CrawlOptions{
		Depth: r.Crawl.Depth, MaxPages: r.Crawl.MaxPages, Skip: r.Crawl.Skip, MaxBytes: r.Crawl.MaxBytes, Query: s.query(r.Query),
		Progress: func(report plainview.CrawlReport) { out.Report = report.String() },
	}) {
		out.Pages = append(out.Pages, present(page, r)) // which describes its error
		fenced.WriteString("\n\n" + page.FencedAs(r.Fence))
	}
	out.Fenced = "[plainview] " + out.Report + fenced.String()
	return out, nil
}
