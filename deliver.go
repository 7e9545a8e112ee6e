package plainview

import (
	"cmp"
	"errors"
	"slices"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/output/excerpt"
	"example.com/plainview/internal/output/fence"
	"example.com/plainview/internal/output/markdown"
)

// Query selects a part of a page. It chooses only among text that is visible
// and was scanned, so a model may be trusted to fill it in.
type Query struct {
	// Start is an offset in the selected text, such as a Result's NextStart.
	Start int
	// MaxChars lowers the Config's size of a page of output. MaxBytes bounds the
	// text in UTF-8, for hosts that count that way. Zero sets no further bound.
	MaxChars, MaxBytes int
	// Content replaces the Config's, unless empty.
	Content Content

	// Outline lists the headings with their sizes, in place of the text.
	Outline bool
	// Section selects what stands under one heading, by its text or anchor. A
	// URL's fragment does the same.
	Section string
	// Find selects the passages that match some words.
	Find string
}

func (q Query) validate() error {
	if q.Start < 0 || q.MaxChars < 0 || q.MaxBytes < 0 {
		return errors.New("offsets and sizes must not be negative")
	}
	return oneOf("content", q.Content, ContentAll, ContentMain)
}

func (q Query) followsUp() bool { return q.Start > 0 || q.Outline || q.Section != "" || q.Find != "" }

// deliver fills result with the part of s that query selects. asked is the
// caller's name for the source.
func (g *Gate) deliver(s *scanned, asked string, query Query, fragment string, result *Result) error {
	s.describe(result)
	if s.verdict.Blocked != "" {
		return &policy.Refusal{
			Reason: s.verdict.Blocked,
			Hint:   "use another source; an operator can see why with plainview explain, and read the rest with --page-block 0",
		}
	}
	whole := g.render(s, query.Content)
	selection := excerpt.Query{Outline: query.Outline, Section: query.Section, Find: query.Find, Fragment: fragment}
	part, err := excerpt.Select(whole, selection)
	if err != nil {
		return err
	}
	maxChars := max(g.config.MaxChars, 0)
	if query.MaxChars > 0 && (maxChars == 0 || query.MaxChars < maxChars) {
		maxChars = query.MaxChars
	}
	window, err := excerpt.Cut(part, query.Start, maxChars, query.MaxBytes)
	if err != nil {
		return err
	}

	result.Title, result.Text, result.TotalChars, result.Removed = whole.Title, window.Text, window.Total, s.verdict.Removed
	if window.End < window.Total {
		result.Truncated, result.NextStart = true, &window.End
		result.Notices = append(result.Notices, string(page.Truncated))
	}
	result.report = s.report(window)
	if result.report.Section = excerpt.Narrows(whole, selection); result.report.Section {
		result.Notices = append(result.Notices, string(page.SectionOnly))
	}
	result.envelope = fence.New(asked, canary.New())
	result.body = window.Before + window.Text + window.After
	if s.from != "" {
		result.body = s.from + "\n\n" + result.body
	}
	return nil
}

func (g *Gate) render(s *scanned, content Content) *markdown.Document {
	return markdown.Page(s.page, s.verdict.Removals, markdown.Options{
		Text:     g.config.Format == FormatText,
		MainOnly: cmp.Or(content, g.config.Content) == ContentMain,
	})
}

// describe fills in what a result tells even of a blocked page.
func (s *scanned) describe(r *Result) {
	if s.url != nil {
		r.URL = s.url.String()
	}
	r.Status, r.ContentType, r.Redirects, r.SHA256, r.FetchedAt = s.status, s.contentType, s.redirects, s.sha256, s.fetchedAt
	r.HiddenChars = s.hiddenChars
	if s.guardScore != nil {
		r.GuardScore = new(*s.guardScore)
	}
	for _, n := range s.notices {
		r.Notices = append(r.Notices, string(n))
	}
	for _, f := range s.findings {
		where := "visible"
		if f.Hidden {
			where = "hidden"
		}
		r.Findings = append(r.Findings, Finding{ID: f.ID, Severity: Severity(f.Severity), Where: where, Detector: f.Detector, Excerpt: f.Excerpt})
	}
}

func (s *scanned) report(window excerpt.Window) fence.Report {
	r := fence.Report{Removed: s.verdict.Removed, Start: window.Start, End: window.End, Total: window.Total, Notices: s.notices}
	for _, f := range s.findings {
		hit := fence.Hit{ID: f.ID, Severity: f.Severity}
		switch {
		case f.Hidden && len(f.Places) == 0:
			r.HiddenBy = append(r.HiddenBy, hit)
		case s.options.FlagOnly || slices.Contains(s.options.Keep, f.ID):
			r.FlaggedBy = append(r.FlaggedBy, hit)
		default:
			r.RemovedBy = append(r.RemovedBy, hit)
		}
	}
	return r
}
