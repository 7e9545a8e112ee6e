package plainview

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"example.com/plainview/internal/base/plural"
	"example.com/plainview/internal/detect"
	"example.com/plainview/internal/detect/verdict"
	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/output/fence"
)

// scanned is a whole page with the verdict on it. It is immutable, and all
// output is made from one.
type scanned struct {
	page     *page.Page
	findings []detect.Finding
	verdict  verdict.Verdict
	options  verdict.Options

	url         *policy.URL // nil for content at hand
	from        string      // the provenance line
	contentType string
	status      int
	redirects   int
	sha256      string
	fetchedAt   time.Time
	hiddenChars int
	guardScore  *float64
	notices     []page.Notice
}

// fetchAndScan runs the pipeline from the network to the verdict.
func (g *Gate) fetchAndScan(ctx context.Context, session *fetch.Session, asked *policy.URL) (*scanned, error) {
	in, err := fetchInput(ctx, session, asked)
	if err != nil {
		return nil, err
	}
	s, err := g.scan(ctx, in, session)
	if err != nil {
		return nil, err
	}
	if session.Unpinned() {
		s.notice(page.Unpinned)
	}
	s.url = in.URL
	return s, g.stateProvenance(ctx, s, asked)
}

// fetchInput follows meta refreshes as the redirects that they are.
func fetchInput(ctx context.Context, session *fetch.Session, u *policy.URL) (*input, error) {
	for {
		doc, err := session.Page(ctx, u)
		if err != nil {
			return nil, err
		}
		in, err := parse(ctx, doc)
		if err != nil || in.root == nil {
			return in, err
		}
		target, ok := extract.Refresh(in.root)
		if !ok {
			return in, nil
		}
		if u, err = doc.URL.Resolve(target); err != nil {
			return nil, err
		}
		if u.String() == doc.URL.String() {
			return in, nil // a page that reloads itself
		}
	}
}

// scan runs the pipeline from parsed input to the verdict. load is nil for
// content at hand, whose base URL is only a claim and so earns no overrides.
func (g *Gate) scan(ctx context.Context, in *input, load resource.Loader) (*scanned, error) {
	settings := func() HostConfig {
		if load == nil {
			return g.settingsFor(nil)
		}
		return g.settingsFor(in.URL)
	}
	p, err := g.see(ctx, in, load, settings().Render)
	if err != nil {
		return nil, err
	}
	in.root, in.text = nil, "" // the tree is most of a request's memory
	s := &scanned{
		page: p, contentType: string(in.Type), status: in.Status, redirects: in.Redirects,
		sha256: digest(in.Body), fetchedAt: now(), hiddenChars: p.HiddenChars(), notices: slices.Clone(p.Notices),
	}
	if in.lossy {
		s.notice(page.UndecodableBytes)
	}
	host := settings() // a browser may have navigated
	s.options = verdict.Options{FlagOnly: host.OnInjection == OnInjectionFlag, PageBlock: max(g.config.PageBlock, 0), Keep: host.KeepRules}
	if s.findings, err = g.detect(ctx, p, s); err != nil {
		return nil, err
	}
	s.verdict = verdict.Decide(s.findings, s.options)
	return s, nil
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// detect scans p, and notes in s how the detectors fared.
func (g *Gate) detect(ctx context.Context, p *page.Page, s *scanned) ([]detect.Finding, error) {
	if g.scanner == nil {
		return nil, nil
	}
	report, err := g.scanner.Scan(ctx, p)
	if err != nil {
		return nil, err
	}
	if report.Unavailable {
		s.notice(page.DetectorUnavailable)
	}
	if report.GuardScore != nil && (s.guardScore == nil || *report.GuardScore > *s.guardScore) {
		s.guardScore = report.GuardScore
	}
	return report.Findings, nil
}

// stateProvenance writes the line that names the final URL. A server that
// redirects chooses that URL, so it is scanned like a link's target.
func (g *Gate) stateProvenance(ctx context.Context, s *scanned, asked *policy.URL) error {
	shown := fence.Quote(s.url.String())
	if s.url.String() != asked.String() {
		const text = "From"
		link := page.Block{Text: text, Spans: []page.Span{{Kind: page.Link, End: len(text), Target: s.url.String()}}}
		findings, err := g.detect(ctx, &page.Page{Blocks: []page.Block{link}}, s)
		if err != nil {
			return err
		}
		if v := verdict.Decide(findings, s.options); len(v.Removals) > 0 {
			shown = "[removed: " + v.Removals[0].Rule + "]"
			s.verdict.Removed++
		}
		for _, f := range findings {
			f.Places = nil // they point into the link, not the page
			s.findings = append(s.findings, f)
		}
	}
	s.from = fmt.Sprintf("From: %s (%s)", shown, s.contentType)
	if s.redirects > 0 {
		s.from += ", after " + plural.Count(s.redirects, "redirect")
	}
	return nil
}

func (s *scanned) notice(n page.Notice) {
	if !slices.Contains(s.notices, n) {
		s.notices = append(s.notices, n)
	}
}
