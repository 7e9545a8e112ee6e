package plainview

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"example.com/plainview/internal/base/plural"
	"example.com/plainview/internal/detect/verdict"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/output/fence"
	"example.com/plainview/internal/output/fence/marker"
)

// scanned is a whole page with the verdict on it. It is immutable, and all
// output is made from one.
type scanned struct {
	page    *page.Page
	verdict verdict.Verdict

	url         *policy.URL // nil for content at hand
	shownURL    string      // url, less any part that was removed
	from        string      // the provenance line
	contentType string
	// isAttachment is true if page is a file within the mail that was asked for.
	isAttachment bool
	status       int
	redirects    int
	sha256       string
	fetchedAt    time.Time
	hiddenChars  int
	guardScore   *float64
	notices      []page.Notice
}

// fetchAndScan runs the pipeline from the network to the verdict.
func (g *Gate) fetchAndScan(ctx context.Context, session *fetch.Session, asked *policy.URL) (*scanned, error) {
	in, err := fetchAndParse(ctx, session, asked)
	if err != nil {
		return nil, err
	}
	return g.scanResponse(ctx, in, session, asked)
}

func (g *Gate) scanResponse(ctx context.Context, in *parsed, session *fetch.Session, asked *policy.URL) (*scanned, error) {
	s, err := g.scan(ctx, in, session)
	if err != nil {
		return nil, err
	}
	if session.Unpinned() {
		s.notice(page.Unpinned)
	}
	if s.url = in.fetched.Location; g.headers.mask(s.url.String()) != s.url.String() {
		return nil, &refusal.Error{Reason: "secret in URL", Hint: "the server redirected to a URL that carries a header's secret"}
	}
	return s, g.stateProvenance(ctx, s, asked)
}

// scan runs the pipeline from parsed input to the verdict. load is nil for
// content at hand, whose base URL is only a claim and so earns no overrides.
func (g *Gate) scan(ctx context.Context, in *parsed, load resource.Loader) (*scanned, error) {
	settings := func() HostConfig {
		if load == nil {
			return g.settingsFor(nil)
		}
		return g.settingsFor(in.fetched.Location)
	}
	p, err := g.see(ctx, in, load, settings().Render)
	if err != nil {
		return nil, err
	}
	g.headers.maskPage(p)
	in.Tree, in.Source = nil, "" // the tree is most of a request's memory
	s := &scanned{
		page: p, contentType: in.reader.MediaType, isAttachment: in.isAttachment,
		status: in.fetched.Status, redirects: in.fetched.Redirects,
		sha256: digest(in.fetched.Body), fetchedAt: now(), hiddenChars: p.HiddenChars(), notices: slices.Clone(p.Notices),
	}
	if in.Lossy {
		s.notice(page.UndecodableBytes)
	}
	if slices.ContainsFunc(p.Blocks, imitatesMarker) {
		s.notice(page.MarkersDefused)
	}
	s.verdict, err = g.decide(ctx, p, s, settings()) // a browser may have navigated
	return s, err
}

// imitatesMarker reports whether b is a file that will not come out exactly.
func imitatesMarker(b page.Block) bool { return b.File != nil && marker.DefuseFile(b.Text) != b.Text }

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// decide scans p for its verdict, and notes in s how the detectors fared.
func (g *Gate) decide(ctx context.Context, p *page.Page, s *scanned, host HostConfig) (verdict.Verdict, error) {
	if g.scanner == nil {
		return verdict.Verdict{}, nil
	}
	report, err := g.scanner.Scan(ctx, p)
	if err != nil {
		return verdict.Verdict{}, err
	}
	if report.Unavailable {
		s.notice(page.DetectorUnavailable)
	}
	s.noteGuardScore(report.GuardScore)
	v := verdict.Decide(report, verdict.Options{
		FlagOnly: host.OnInjection == OnInjectionFlag, PageBlock: max(g.config.PageBlock, 0), Keep: host.KeepRules,
	})
	if v.Defused {
		s.notice(page.TokensDefused)
	}
	return v, nil
}

// stateProvenance writes the line that names the final URL. A server that
// redirects chooses that URL, so it is scanned like a link's target.
func (g *Gate) stateProvenance(ctx context.Context, s *scanned, asked *policy.URL) error {
	s.shownURL = s.url.String()
	shown := fence.Quote(s.shownURL)
	if s.url.String() != asked.String() {
		const text = "From"
		link := page.Block{Text: text, Spans: []page.Span{{Kind: page.Link, End: len(text), Target: s.url.String()}}}
		v, err := g.decide(ctx, &page.Page{Blocks: []page.Block{link}}, s, g.settingsFor(s.url))
		if err != nil {
			return err
		}
		if len(v.Removals) > 0 {
			shown = marker.Removed(v.Removals[0].Rule)
			s.shownURL = shown
			s.verdict.Removed++
		}
		for _, f := range v.Findings {
			f.Places = nil // they point into the link, not the page
			s.verdict.Findings = append(s.verdict.Findings, f)
		}
	}
	s.from = fmt.Sprintf("From: %s (%s)", shown, s.contentType)
	if s.redirects > 0 {
		s.from += ", after " + plural.Count(s.redirects, "redirect")
	}
	return nil
}

// noteGuardScore keeps the highest score. nil means that no guard ran.
func (s *scanned) noteGuardScore(score *float64) {
	if score != nil && (s.guardScore == nil || *score > *s.guardScore) {
		s.guardScore = score
	}
}

func (s *scanned) notice(n page.Notice) {
	if !slices.Contains(s.notices, n) {
		s.notices = append(s.notices, n)
	}
}
