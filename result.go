package plainview

import (
	"errors"
	"strings"
	"time"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/output/fence"
)

// Result is the outcome for one input: delivered, blocked or failed.
//
// Its fields are for programs and people. URL, Title, Author, Text and the excerpts
// of Findings come from the server, so give a model only [Result.Fenced].
type Result struct {
	URL  string `json:"url,omitempty"`  // after redirects
	File string `json:"file,omitempty"` // instead of URL, for content at hand

	// Text is the unfenced content, or the part of it that was asked for.
	Text    string `json:"text"`
	Removed int    `json:"removed"` // sentences, on the whole page
	// Blocked is the reason for a refusal, or nil.
	Blocked *string `json:"blocked"`
	// GuardScore is the guard's highest score, or nil when none ran.
	GuardScore *float64 `json:"guard_score"`

	Error      string `json:"error,omitempty"`
	ErrorKind  string `json:"error_kind,omitempty"`  // see [FetchError]
	RetryAfter int    `json:"retry_after,omitempty"` // seconds
	Hint       string `json:"hint,omitempty"`        // what to do about Blocked or Error

	// Author and Published are what the page's metadata says, if anything. The date is as in 2019-03-01.
	Author    string `json:"author,omitempty"`
	Published string `json:"published,omitempty"`

	Title       string    `json:"title"`
	Status      int       `json:"status"`
	ContentType string    `json:"content_type"`
	Redirects   int       `json:"redirects"`
	SHA256      string    `json:"sha256"` // of the decompressed content
	FetchedAt   time.Time `json:"fetched_at"`

	// Truncated is true when more text follows, from the offset NextStart.
	// Offsets and sizes count Unicode code points.
	Truncated   bool `json:"truncated"`
	NextStart   *int `json:"next_start"`
	TotalChars  int  `json:"total_chars"`
	HiddenChars int  `json:"hidden_chars"`

	Findings []Finding `json:"findings"`
	Notices  []string  `json:"notices"`
	Chunks   []Chunk   `json:"chunks,omitempty"` // if the Query asked for them

	finalURL string // for the audit log, even where URL has a marker in its place
	envelope fence.Envelope
	report   fence.Report
	body     string // what goes inside the fence
	byline   string

	// A crawl's fences all name its start. These are the link that led to this
	// page, and the links that the crawl may take from it.
	link  string
	links []string
}

// Chunk is a piece of one section, for retrieval. Like Text, it is scanned but not fenced.
type Chunk struct {
	Text     string   `json:"text"`
	Headings []string `json:"headings"` // from the outermost to the section's own
	Anchor   string   `json:"anchor"`   // a URL's fragment that selects the section, or ""
	Start    int      `json:"start"`    // the offset in the selected text
}

// Finding is one passage that a detector took for an injection.
type Finding struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Where    string   `json:"where"`    // "visible" or "hidden"
	Detector string   `json:"detector"` // "rules", "classifier", "guard", "judge" or "custom"
	// Excerpt quotes the page. It is empty for text that was withheld or removed,
	// unless [Config.Excerpts] is set.
	Excerpt string `json:"excerpt"`
}

// Severity is how sure a finding is.
type Severity string

// Both severities remove a sentence. Only High counts toward blocking a page.
const (
	High   Severity = "high"
	Medium Severity = "medium"
)

// FenceStyle is a form of fence.
type FenceStyle string

// The forms of fence.
const (
	// FenceTags is a tag with a random name.
	FenceTags FenceStyle = "tags"
	// FenceSandbox has the fixed markers of agent-web-sandbox.
	FenceSandbox FenceStyle = "sandbox"
)

// Fenced returns what a model should read: a banner if there is something to
// say, and the text inside a fence with a canary. For a refusal or failure it
// is the reason and what to do next, and then any text that the server sent with
// its error, fenced.
func (r *Result) Fenced() string { return r.FencedAs(FenceTags) }

// FencedAs is [Result.Fenced] in the given style.
func (r *Result) FencedAs(style FenceStyle) string {
	if r.Blocked != nil {
		return withHint("blocked: "+*r.Blocked, r.Hint)
	}
	var parts []string
	if r.Error != "" {
		parts = append(parts, withHint("error: "+r.Error, r.Hint))
	}
	if r.Canary() != "" {
		parts = append(parts, r.envelope.Wrap(fence.Style(style), r.report, r.body).String())
	}
	return strings.Join(parts, "\n")
}

// Banner returns the line that tells what was removed, cut or left unchecked,
// or "". Callers who use Text without the fence should pass it on.
func (r *Result) Banner() string { return r.BannerAs(FenceTags) }

// BannerAs is [Result.Banner] in the given style.
func (r *Result) BannerAs(style FenceStyle) string { return r.report.Banner(fence.Style(style)) }

// Byline returns the paragraph with the author and the date that stands before
// the first part of Text in the fence, or "".
func (r *Result) Byline() string { return r.byline }

// Canary returns the token inside this result's fence, or "" if there is no fence.
func (r *Result) Canary() string { return r.envelope.Canary }

func withHint(message, hint string) string {
	if hint == "" {
		return message
	}
	return message + "\nhint: " + hint
}

func newResult() *Result {
	return &Result{FetchedAt: now(), Findings: []Finding{}, Notices: []string{}}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// fail records err in r, and returns it in its public form.
func (r *Result) fail(err error) error {
	err = publicError(err)
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		r.Blocked, r.Hint = &blocked.Reason, blocked.Hint
	} else if err != nil {
		r.Error = err.Error()
	}
	if f, ok := errors.AsType[*FetchError](err); ok {
		r.ErrorKind, r.Hint, r.Status, r.RetryAfter = f.Kind, f.Hint, f.Status, int(f.RetryAfter/time.Second)
		if f.Kind == string(fetch.BotWall) {
			r.Notices = append(r.Notices, string(page.BotWall))
		}
	}
	return err
}
