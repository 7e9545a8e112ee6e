package explain

import (
	"fmt"
	"io"
	"strings"

	"example.com/plainview"
	"example.com/plainview/internal/base/plural"
)

// longestQuote is how many characters are shown of a passage that no detector hit.
const longestQuote = 400

// Select Graphic Rendition parameters.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "36"
)

type terminal struct {
	strings.Builder
	colour bool
}

// Terminal writes e as lines of text. The page's own words follow a bar, so they
// cannot pass for ours.
func Terminal(w io.Writer, e *plainview.Explanation, colour bool) error {
	r, t := newReport(e), &terminal{colour: colour}
	t.line(t.paint(bold, oneLine(r.Source)))
	if r.Blocked != "" {
		t.line(t.paint(red, "blocked") + ": " + r.Blocked)
		t.detail("override", r.Hint)
		t.line(r.Summary)
	} else {
		t.line(t.paint(green, r.Summary))
	}
	if len(r.Notices) > 0 {
		t.line("notices: " + strings.Join(r.Notices, ", "))
	}
	for _, p := range r.Alarms {
		t.passage(p, red, []string{oneLine(p.Text)})
	}
	for _, g := range r.Groups {
		quotes := make([]string, len(g.Texts))
		for i, text := range g.Texts {
			quotes[i] = shorten(oneLine(text))
		}
		t.passage(g.Passage, yellow, quotes)
	}
	if len(e.Passages) > 0 {
		t.line("\n" + t.paint(dim, "Text that a person cannot see has no override unless one is named."))
	}
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *terminal) passage(p plainview.Passage, tone string, quotes []string) {
	heading := t.paint(tone, string(p.Fate))
	if p.Cause != "" {
		heading += ": " + p.Cause
	}
	t.line("\n" + heading)
	for _, quote := range quotes {
		t.line("  " + t.paint(dim, "│") + " " + quote)
	}
	if p.Sheet != "" {
		t.detail("style", p.Rule+" in "+p.Sheet)
	} else {
		t.detail("from", p.Rule)
	}
	for _, hit := range p.Hits {
		t.detail("finding", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", hit.ID, hit.Severity, hit.Reason), ": "))
	}
	t.detail("override", p.Override)
}

func (t *terminal) detail(label, value string) {
	if value != "" {
		t.line("  " + t.paint(cyan, fmt.Sprintf("%-9s", label)) + oneLine(value))
	}
}

func (t *terminal) line(s string) { t.WriteString(s + "\n") }

func (t *terminal) paint(parameters, s string) string {
	if !t.colour {
		return s
	}
	return "\x1b[" + parameters + "m" + s + "\x1b[0m"
}

func shorten(s string) string {
	runes := []rune(s)
	if len(runes) <= longestQuote {
		return s
	}
	return fmt.Sprintf("%s… (%s more)", string(runes[:longestQuote]), plural.Count(len(runes)-longestQuote, "character"))
}
