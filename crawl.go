package plainview

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/network/crawl"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// CrawlOptions bound one crawl. None loosens policy, so a model may fill them in.
type CrawlOptions struct {
	// Depth is how many links away from the start a page may be. Zero reads only the start.
	Depth int
	// MaxPages is how many pages are yielded, or [DefaultCrawlPages] if zero.
	MaxPages int
	// Skip passes over the pages that an earlier crawl with the same start gave.
	// For a few minutes that takes no requests for them.
	Skip int
	// Query selects a part of each page. It may have no Start and no Section.
	Query Query
	// MaxBytes, unless zero, is shared out among the pages' fenced texts. It is an
	// aim: each page gets at least a few lines.
	MaxBytes int
	// Progress, if set, is called as links are dealt with, and last when the crawl ends.
	Progress func(CrawlReport)
}

// CrawlReport counts a crawl's pages and the links that it left out. It holds no
// text from the site, so its String may be shown to a model.
type CrawlReport struct {
	// Pages counts the pages so far, and Blocked those of them that a verdict dropped.
	Pages, Blocked int
	// Skipped counts the links that gave no page, by reason.
	Skipped map[string]int
	// Waiting links have not had their turn, and TooDeep ones lie past the depth limit.
	Waiting, TooDeep int
	// Overflowed is true if the site has more links than a crawl keeps.
	Overflowed bool
	// Stopped is why the crawl ended early, or "".
	Stopped string
}

// String words the report for a person or a model.
func (r CrawlReport) String() string { return crawl.Report(r).String() }

// LeftOut reports whether any link to the site was not read, but for duplicates.
func (r CrawlReport) LeftOut() bool { return crawl.Report(r).LeftOut() }

// DefaultCrawlPages is the default for [CrawlOptions.MaxPages].
const DefaultCrawlPages = 20

func (o CrawlOptions) validate() error {
	switch {
	case o.Depth < 0 || o.MaxPages < 0 || o.Skip < 0 || o.MaxBytes < 0:
		return errors.New("a crawl's depth, counts and sizes must not be negative")
	case o.Query.Start != 0 || o.Query.Section != "":
		return errors.New("a crawl takes no offset and no section")
	case o.MaxPages > limit.CrawlPages-o.Skip:
		return limit.Exceeded("pages in a crawl", limit.CrawlPages)
	}
	return o.Query.validate()
}

// Crawl reads the page at url and then, breadth first, the pages on the same
// site that visible links lead to. It obeys robots.txt, and shares each host's
// pace with the gate's other crawls.
//
// It yields what [Gate.Read] would for each page, with url as the source on every
// fence. A page that a verdict blocks is yielded with its [*BlockedError] and
// gives no links. A link that gives no page is only counted in the report. Any
// other error, such as the start's, is the last.
func (g *Gate) Crawl(ctx context.Context, url string, options CrawlOptions) iter.Seq2[*Result, error] {
	options.MaxPages = cmp.Or(options.MaxPages, DefaultCrawlPages)
	return func(yield func(*Result, error) bool) {
		c := &crawler{gate: g, source: url, options: options}
		defer c.tellProgress()
		for link, more := (crawl.Link{URL: url}), true; more; link, more = c.next() {
			v := c.visit(ctx, link)
			switch {
			case v.isPage:
				if c.countPage(v) && !yield(v.result, v.err) {
					return
				}
			case link.Depth == 0 || ctx.Err() != nil || !c.report.CountMiss(v.miss()):
				yield(v.result, v.err)
				return
			}
			c.tellProgress()
		}
	}
}

// Crawl is [Gate.Crawl] in this conversation.
func (c *Conversation) Crawl(ctx context.Context, url string, options CrawlOptions) iter.Seq2[*Result, error] {
	return c.gate.Crawl(ctx, url, options)
}

type crawler struct {
	gate    *Gate
	source  string
	options CrawlOptions

	// site and frontier are made once the start has passed policy.
	site     *crawl.Site
	frontier *crawl.Frontier
	report   crawl.Tally
	bytes    int // of the fenced texts so far
}

func (c *crawler) tellProgress() {
	if c.options.Progress != nil {
		report := CrawlReport(c.report.Report)
		report.Skipped = maps.Clone(report.Skipped)
		c.options.Progress(report)
	}
}

func (c *crawler) next() (crawl.Link, bool) {
	if c.report.ShouldStop(c.options.Skip + c.options.MaxPages) {
		return crawl.Link{}, false
	}
	return c.frontier.Next()
}

// countPage reports whether the page is past those that are skipped.
func (c *crawler) countPage(v visit) bool {
	if c.report.CountPage(v.err != nil); c.report.Pages <= c.options.Skip {
		return false
	}
	c.bytes += len(v.result.Fenced())
	return true
}

// visit is what came of one link.
type visit struct {
	result *Result
	err    error
	// isPage is true for new content that was delivered, or blocked by a verdict.
	isPage bool
	// requested is true if it took a request.
	requested bool
}

// miss says why there is no page. Its reason is empty if the fault is not the link's.
func (v visit) miss() crawl.Miss {
	miss := crawl.Miss{Requested: v.requested}
	if blocked, ok := errors.AsType[*BlockedError](v.err); ok {
		miss.Reason = blocked.Reason
	} else if failed, ok := errors.AsType[*FetchError](v.err); ok {
		miss.Reason, miss.Failure = crawl.Broken, fetch.Kind(failed.Kind)
	} else if v.err == nil {
		miss.Reason = crawl.Duplicate
	}
	return miss
}

// visit tries once more after a pause that the site asked for.
func (c *crawler) visit(ctx context.Context, link crawl.Link) visit {
	v, paused := c.attempt(ctx, link)
	if paused {
		v, _ = c.attempt(ctx, link)
	}
	return v
}

func (c *crawler) attempt(ctx context.Context, link crawl.Link) (v visit, paused bool) {
	// Waiting for a turn does not count against the page's deadline.
	u, s, refused := c.approach(ctx, link)
	v.result, v.err = c.gate.run(ctx, link.URL, func(ctx context.Context, result *Result) (err error) {
		if refused != nil {
			return refused
		}
		if v.requested = s == nil; v.requested {
			if s, err = c.gate.fetchAndKeep(ctx, c.session(u), u); err != nil {
				paused = c.site.Heed(err)
				return err
			}
		}
		if err := s.makeRoom(ctx); err != nil {
			return err
		}
		links, isNew := c.explore(u, s, link.Depth)
		result.link, result.links = link.URL, links
		err = c.gate.deliver(s, c.source, c.query(s), "", result)
		v.isPage = isNew && (err == nil || s.verdict.Blocked != "")
		return err
	})
	return v, paused
}

// approach makes the checks that come before a request, and waits for its turn.
// For a page that is skipped, it may return a copy instead.
func (c *crawler) approach(ctx context.Context, link crawl.Link) (*policy.URL, *scanned, error) {
	if err := c.options.validate(); err != nil {
		return nil, nil, err
	}
	u, err := c.gate.admit(link.URL)
	if err != nil {
		return nil, nil, err
	}
	if c.site == nil {
		if err := c.begin(ctx, u); err != nil {
			return nil, nil, err
		}
	}
	if c.report.Pages < c.options.Skip {
		if s, ok := c.gate.copies.Get(c.gate.copyKey(u)); ok {
			return u, s, cmp.Or(c.site.Permit(ctx, u), c.site.Permit(ctx, s.url))
		}
	}
	return u, nil, c.site.Wait(ctx, u)
}

func (c *crawler) begin(ctx context.Context, u *policy.URL) error {
	g := c.gate
	ctx, cancel := context.WithTimeout(ctx, g.config.Timeout)
	defer cancel()
	start, err := g.client.Check(ctx, policy.Request{URL: u})
	if err != nil {
		return err
	}
	c.site = &crawl.Site{Client: g.client, Pacer: g.pacer, Start: start, UserAgent: g.config.UserAgent, Timeout: g.config.Timeout}
	c.frontier = crawl.NewFrontier(u, c.options.Depth, &c.report.Report)
	return nil
}

// session holds redirects, meta refreshes and a browser's navigations to the
// rules for a link.
func (c *crawler) session(link *policy.URL) *fetch.Session {
	session := c.gate.client.NewSessionFrom(c.site.Start)
	session.Permit = func(ctx context.Context, u *policy.URL) error {
		if u != link && crawl.SameSite(link, u) && c.frontier.WasRead(u) {
			return &refusal.Error{Reason: crawl.Duplicate}
		}
		return c.site.Permit(ctx, u)
	}
	return session
}

// explore adds a page's links to the frontier, unless it is blocked or was seen before.
func (c *crawler) explore(link *policy.URL, s *scanned, depth int) (links []string, isNew bool) {
	c.frontier.MarkRead(link)
	c.frontier.MarkRead(s.url)
	if s.verdict.Blocked != "" {
		return nil, c.frontier.IsNew(s.sha256)
	}
	// The second form knows a page again whose scripts hold a time or a nonce.
	doc := c.gate.render(s, Query{Content: ContentAll})
	if !c.frontier.IsNew(s.sha256, doc.Text+strings.Join(doc.Links, " ")) {
		return nil, false
	}
	for _, link := range doc.Links {
		c.frontier.Add(link, depth)
	}
	return doc.Links, true
}

// query gives a page an even share of the bytes that are left.
func (c *crawler) query(s *scanned) Query {
	const fenceBytes, leastBytes = 400, 500
	query := c.options.Query
	if c.options.MaxBytes > 0 {
		toCome := min(c.options.Skip+c.options.MaxPages-c.report.Pages, 1+c.report.Waiting)
		share := max((c.options.MaxBytes-c.bytes)/toCome-fenceBytes-len(c.source)-len(s.from), leastBytes)
		query.MaxBytes = min(cmp.Or(query.MaxBytes, share), share)
	}
	return query
}
