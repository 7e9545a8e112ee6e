package plainview

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"example.com/plainview/internal/detect/verdict"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/monitor/canary"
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
	// Content and Format replace the Config's, unless empty.
	Content Content
	Format  Format
	// NoLinks leaves out the targets of links, which take many tokens, and keeps their text.
	NoLinks bool

	// Outline lists the headings and API entries with their sizes, in place of the text.
	Outline bool
	// OutlineDepth, unless 0, asks for only that many levels of the outline.
	OutlineDepth int
	// Section selects what stands under one heading, by its text or anchor. A
	// URL's fragment does the same. For a PDF it may be page=3, page=3-5 or page=3-.
	// For a mail it may start with attachment=1, and go on after "&" within that file.
	Section string
	// Find selects the passages that match some words.
	Find string

	// ChunkChars, unless zero, also divides all the selected text into the Result's
	// Chunks, of about this many characters.
	ChunkChars int
}

func (q Query) validate() error {
	if q.Start < 0 || q.MaxChars < 0 || q.MaxBytes < 0 || q.ChunkChars < 0 || q.OutlineDepth < 0 {
		return errors.New("offsets, sizes and depths must not be negative")
	}
	return cmp.Or(oneOf("content", q.Content, ContentAll, ContentMain), oneOf("format", q.Format, FormatMarkdown, FormatText))
}

func (q Query) wantsOutline() bool { return q.Outline || q.OutlineDepth > 0 }

func (q Query) followsUp() bool {
	return q.Start > 0 || q.wantsOutline() || q.Section != "" || q.Find != ""
}

// deliver fills result with the part of s that query selects. asked is the
// caller's name for the source.
func (g *Gate) deliver(s *scanned, asked string, query Query, fragment string, result *Result) error {
	s.describe(result, g.config.Excerpts)
	if s.verdict.Blocked != "" {
		return &refusal.Error{
			Reason: s.verdict.Blocked,
			Hint:   "use another source; an operator can see why with plainview explain, and read the rest with --page-block 0",
		}
	}
	whole := g.render(s, query)
	selection := excerpt.Query{
		Outline: query.wantsOutline(), OutlineDepth: query.OutlineDepth, Section: query.Section, Find: query.Find, Fragment: fragment,
	}
	if s.isAttachment {
		selection, _ = takeAttachments(selection)
	}
	if s.hasPages() {
		selection, _ = takePages(selection)
	}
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
	result.Author, result.Published, result.byline = whole.Author, whole.Published, window.Byline
	if window.End < window.Total || s.page.Extent.Stopped {
		result.Truncated, result.NextStart = true, &window.End
		result.Notices = append(result.Notices, string(page.Truncated))
	}
	if query.ChunkChars > 0 {
		for _, chunk := range excerpt.Chunks(part, query.ChunkChars) {
			result.Chunks = append(result.Chunks, Chunk(chunk))
		}
	}
	result.report = s.report(window)
	if result.report.Section = excerpt.Narrows(whole, selection); result.report.Section {
		result.Notices = append(result.Notices, string(page.SectionOnly))
	}
	if result.report.Section || query.followsUp() || result.Truncated {
		result.report.Version = s.version()
	}
	result.envelope = fence.New(asked, canary.New())
	result.body = window.Byline + window.Before + window.Text + window.After
	if s.from != "" {
		result.body = s.from + "\n\n" + result.body
	}
	return nil
}

func (g *Gate) render(s *scanned, query Query) *markdown.Document {
	return markdown.Page(s.page, s.verdict.Removals, markdown.Options{
		Text:     cmp.Or(query.Format, g.config.Format) == FormatText,
		MainOnly: cmp.Or(query.Content, g.config.Content) == ContentMain,
		NoLinks:  query.NoLinks,
	})
}

// describe fills in what a result tells even of a blocked page. Without allExcerpts,
// findings quote only text that is delivered.
func (s *scanned) describe(r *Result, allExcerpts bool) {
	if s.url != nil {
		r.URL, r.finalURL = s.shownURL, s.url.String()
	}
	r.Status, r.ContentType, r.Redirects, r.SHA256, r.FetchedAt = s.status, s.contentType, s.redirects, s.sha256, s.fetchedAt
	r.HiddenChars = s.hiddenChars
	if s.guardScore != nil {
		r.GuardScore = new(*s.guardScore)
	}
	for _, n := range s.notices {
		r.Notices = append(r.Notices, string(n))
	}
	for _, f := range s.verdict.Findings {
		finding := Finding{ID: f.ID, Severity: Severity(f.Severity), Where: "visible", Detector: f.Detector}
		if f.Hidden {
			finding.Where = "hidden"
		}
		if allExcerpts || f.Delivered && s.verdict.Blocked == "" {
			finding.Excerpt = f.Excerpt
		}
		r.Findings = append(r.Findings, finding)
	}
}

// version names the page's text. Its bytes would not do, since a nonce in a
// script changes them with every request.
func (s *scanned) version() string {
	if s.hasPages() { // of which s may have only some
		return s.sha256[:8]
	}
	sum := sha256.New()
	for i := range s.page.Blocks {
		block := &s.page.Blocks[i]
		fmt.Fprintln(sum, block.Kind, block.Visibility, block.Text)
		for _, span := range block.Spans {
			fmt.Fprintln(sum, span.Kind, len(span.Target)) // which moves offsets
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:4])
}

func (s *scanned) report(window excerpt.Window) fence.Report {
	r := fence.Report{Removed: s.verdict.Removed, Start: window.Start, End: window.End, Total: window.Total, Notices: s.notices, Pages: s.page.Extent}
	lists := map[verdict.Fate]*[]fence.Hit{verdict.Withheld: &r.HiddenBy, verdict.Flagged: &r.FlaggedBy, verdict.Removed: &r.RemovedBy}
	for _, f := range s.verdict.Findings {
		*lists[f.Fate] = append(*lists[f.Fate], fence.Hit{ID: f.ID, Severity: f.Severity})
	}
	return r
}
