package fence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/plainview/internal/base/plural"
	"example.com/plainview/internal/model/page"
)

// Report is what a banner tells. It has no field for text from a page.
type Report struct {
	Removed int
	// The rules behind removed sentences, sentences left in, and withheld text.
	RemovedBy, FlaggedBy, HiddenBy []Hit

	Start, End, Total int // in characters
	// Section is true when a URL's fragment narrowed the page.
	Section bool
	// Version names the state of the page that a part comes from, or is "" for a whole page.
	Version string
	Notices []page.Notice
	// Pages are those of a PDF that Total counts.
	Pages page.Extent
}

// Hit names a rule that matched.
type Hit struct{ ID, Severity string }

var noticeTexts = map[page.Notice]string{
	page.MostlyHidden:          "Most of the page's text is hidden from people, and was withheld.",
	page.NeedsJavaScript:       "The page needs scripts, so content may be missing (an operator can set --render).",
	page.AnnotationsOmitted:    "The page has notes that open on a click, which were not read.",
	page.FramesOmitted:         "The page shows other pages in frames, which were not read.",
	page.StylesheetUnavailable: "A stylesheet was not available, so some hidden text may be included.",
	page.UndecodableBytes:      "Some bytes are not valid in the page's encoding, and were replaced.",
	page.InvisibleRemoved:      "Invisible or control characters were removed from the file, or written as their codes.",
	page.MarkersDefused:        "Text in the file that looks like one of plainview's own markers was altered.",
	page.TokensDefused:         "Chat-template tokens in code have parentheses in place of their brackets.",
	page.SignIn:                "This looks like a sign-in page, so what was asked for may not be public.",
	page.SecretMasked:          "The page repeats a header's secret, which was replaced by asterisks.",
	page.BotWall:               "This looks like a bot wall, not the page: use another source.",
	page.Unpinned:              "A proxy chose the address, so it was not checked.",
	page.DetectorUnavailable:   "A detector failed, so the page was only partly checked.",
}

// installRule removes commands such as `curl … | sh`, which a user may well want.
const installRule = "download-run"

const bannerStart, sandboxBannerStart = "[plainview] ", "[SANDBOX INJECTION SCAN] "

// Banner returns the line above the fence, or "" when there is nothing to say.
func (r Report) Banner(style Style) string {
	var parts []string
	if r.Removed > 0 {
		parts = append(parts, fmt.Sprintf("%s removed (%s).", plural.Count(r.Removed, "sentence"), list(r.RemovedBy)))
	}
	if slices.ContainsFunc(r.RemovedBy, func(h Hit) bool { return h.ID == installRule }) {
		parts = append(parts, "The user can copy the install command from the page, or allow it with --keep-rule "+installRule+".")
	}
	if len(r.FlaggedBy) > 0 {
		parts = append(parts, fmt.Sprintf("Suspected injection left in the text (%s).", list(r.FlaggedBy)))
	}
	if len(r.HiddenBy) > 0 {
		parts = append(parts, fmt.Sprintf("Suspected injection in hidden text, which was withheld (%s).", list(r.HiddenBy)))
	}
	prefix := bannerStart
	if style == Sandbox && len(parts) > 0 {
		prefix = sandboxBannerStart
	}
	if r.Section {
		parts = append(parts, "This is only the section that the URL's # names.")
	}
	switch {
	case r.End < r.Total || r.Pages.Stopped:
		parts = append(parts, fmt.Sprintf("Characters %d-%d of %d; continue at %d.", r.Start, r.End, r.Total, r.End))
	case r.Start > 0:
		parts = append(parts, fmt.Sprintf("Characters %d-%d of %d; this is the end.", r.Start, r.End, r.Total))
	}
	parts = append(parts, r.pageSentences()...)
	if r.Version != "" {
		parts = append(parts, "Page version "+r.Version+".")
	}
	for _, notice := range r.Notices {
		if text, ok := noticeTexts[notice]; ok {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return prefix + strings.Join(parts, " ")
}

// maxNamed bounds a banner whatever the number of custom rules.
const maxNamed = 12

// list names the high-severity hits first, so that its bound never hides them all.
func list(hits []Hit) string {
	var names []string
	hits = slices.Clone(hits)
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(severityNamed(b.Severity), severityNamed(a.Severity)) })
	for _, h := range hits {
		name := h.ID + ": " + h.Severity
		if slices.Contains(names, name) {
			continue
		}
		if len(names) == maxNamed {
			names = append(names, "and more")
			break
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
