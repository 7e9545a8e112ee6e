package crawl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/plainview/internal/base/plural"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/network/fetch"
)

// Why a link gave no page, besides the reasons of other refusals.
const (
	Download   = "download"
	Broken     = "broken link"
	Duplicate  = "duplicate"
	Disallowed = "disallowed by robots.txt"
	LeavesSite = "redirect to another site"
)

// Why a crawl ended with links waiting.
const (
	PageLimit   = "the page limit was reached"
	DeadEnds    = "too many links gave no page"
	SiteFailing = "the site stopped answering"
	RateLimited = "the site asked for a pause"
)

// Report tells how far a crawl got. It holds only numbers and our own words, and
// has the fields of the root package's CrawlReport, which explains them.
type Report struct {
	Pages, Blocked   int
	Skipped          map[string]int
	Waiting, TooDeep int
	Overflowed       bool
	Stopped          string
}

// Tally keeps a crawl's Report up to date, and decides when to stop.
type Tally struct {
	Report
	deadEnds int // requests that gave no page
	failures int // in a row, of the site as a whole
}

// CountPage counts a page.
func (r *Tally) CountPage(blocked bool) {
	r.Pages, r.failures = r.Pages+1, 0
	if blocked {
		r.Blocked++
	}
}

// Miss is a link that gave no page.
type Miss struct {
	Reason    string
	Failure   fetch.Kind // if that is the reason
	Requested bool
}

// CountMiss counts m, unless it has no reason, which it reports.
func (r *Tally) CountMiss(m Miss) bool {
	if m.Reason == "" {
		return false
	}
	switch m.Failure {
	case fetch.RateLimited:
		r.Stopped = RateLimited
		r.Waiting++
		return true
	case fetch.DNS, fetch.Connection, fetch.TLS, fetch.Proxy, fetch.Timeout, fetch.BotWall:
		r.failures++
	}
	if m.Requested {
		r.deadEnds++
	}
	if m.Reason == refusal.NotText {
		m.Reason = Download
	}
	r.skip(m.Reason)
	return true
}

// A crawl's allowance of requests that give no page is spareDeadEnds, and
// deadEndsPerPage for each page that it may read.
const (
	spareDeadEnds, deadEndsPerPage = 50, 2
	maxFailures                    = 5
)

// ShouldStop reports whether a crawl of at most maxPages must leave its waiting
// links, and notes why.
func (r *Tally) ShouldStop(maxPages int) bool {
	switch {
	case r.Waiting == 0 || r.Stopped != "":
	case r.Pages >= maxPages:
		r.Stopped = PageLimit
	case r.failures >= maxFailures:
		r.Stopped = SiteFailing
	case r.deadEnds >= spareDeadEnds+deadEndsPerPage*maxPages:
		r.Stopped = DeadEnds
	}
	return r.Stopped != ""
}

// LeftOut reports whether any link to the site was not read, but for duplicates.
func (r Report) LeftOut() bool {
	return r.Waiting > 0 || r.TooDeep > 0 || r.Overflowed || len(r.Skipped) > min(r.Skipped[Duplicate], 1)
}

func (r *Report) skip(reason string) {
	if r.Skipped == nil {
		r.Skipped = map[string]int{}
	}
	r.Skipped[reason]++
}

// String words the report for a person or a model.
func (r Report) String() string {
	text := "Crawled " + plural.Count(r.Pages, "page")
	if r.Blocked > 0 {
		text += fmt.Sprintf(" (%d blocked)", r.Blocked)
	}
	text += "."
	var skips []string
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		skips = append(skips, fmt.Sprintf("%s: %d", reason, r.Skipped[reason]))
	}
	if len(skips) > 0 {
		text += " Links skipped (" + strings.Join(skips, "; ") + ")."
	}
	if r.Stopped != "" {
		text += fmt.Sprintf(" Stopped with %s waiting: %s.", plural.Count(r.Waiting, "link"), r.Stopped)
	}
	if r.TooDeep > 0 {
		text += fmt.Sprintf(" Past the depth limit: %s.", plural.Count(r.TooDeep, "link"))
	}
	if r.Overflowed {
		text += " The site has more links than a crawl keeps."
	}
	return text
}
