// Package explain writes a [plainview.Explanation] for a person, in a terminal
// or as a web page. All that it quotes is hostile until shown otherwise, and
// stays inert text in both.
package explain

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"example.com/plainview"
	"example.com/plainview/internal/base/plural"
)

// report is an explanation in the order in which both forms tell it.
type report struct {
	Source  string
	Blocked string
	Hint    string
	Summary string
	Notices []string
	// Alarms are the passages that a detector hit, and Groups the other withheld ones.
	Alarms []plainview.Passage
	Groups []*group
}

// group is the passages that one rule withheld.
type group struct {
	plainview.Passage
	Texts []string
}

func newReport(e *plainview.Explanation) report {
	result := e.Result
	r := report{Source: cmp.Or(result.File, result.URL), Notices: result.Notices}
	if result.Blocked != nil {
		r.Blocked, r.Hint = *result.Blocked, "--page-block 0"
	}
	groups := map[[3]string]*group{}
	withheld, flagged := 0, 0
	for _, p := range e.Passages {
		switch p.Fate {
		case plainview.Withheld:
			withheld++
		case plainview.Flagged:
			flagged++
		}
		if len(p.Hits) > 0 {
			r.Alarms = append(r.Alarms, p)
			continue
		}
		key := [3]string{p.Cause, p.Rule, p.Sheet}
		if groups[key] == nil {
			groups[key] = &group{Passage: p}
			r.Groups = append(r.Groups, groups[key])
		}
		groups[key].Texts = append(groups[key].Texts, p.Text)
	}
	r.Summary = fmt.Sprintf("%s withheld, %d removed", plural.Count(withheld, "passage"), len(e.Passages)-withheld-flagged)
	if flagged > 0 {
		r.Summary += fmt.Sprintf(", %d flagged", flagged)
	}
	if r.Blocked == "" {
		r.Summary = plural.Count(result.TotalChars, "character") + " delivered, " + r.Summary
	}
	return r
}

// harmless spells out the characters that could drive a terminal, reorder text
// or pass unseen. Line breaks, tabs and the joiners of scripts and emoji stay.
func harmless(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' || r == '\u200c' || r == '\u200d' {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "<U+%04X>", r)
		}
	}
	return b.String()
}

// oneLine is harmless for text that must not start a line of its own.
func oneLine(s string) string { return strings.Join(strings.Fields(harmless(s)), " ") }
