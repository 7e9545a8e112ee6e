// Package verdict decides what becomes of a page, given what was found in it.
package verdict

import (
	"fmt"
	"slices"

	"example.com/plainview/internal/detect"
	"example.com/plainview/internal/detect/rules"
	"example.com/plainview/internal/model/page"
)

// Options are the operator's choices.
type Options struct {
	// FlagOnly removes and blocks nothing.
	FlagOnly bool
	// PageBlock is how many high-severity hits drop a page; one does in withheld
	// text. Zero never drops it.
	PageBlock int
	// Keep lists the rules whose matches are let through.
	Keep []string
}

// Fate is what becomes of one finding's text.
type Fate uint8

// The fates.
const (
	Withheld Fate = iota // a person does not see it, so it was never to be emitted
	Removed
	Flagged // reported, and let through
)

// Outcome is a finding with its fate.
type Outcome struct {
	detect.Finding
	Fate Fate
	// Delivered is true if the text comes through whole: it is flagged, no other
	// finding removes text from its block, and the page is not blocked.
	Delivered bool
}

// Verdict is what to do with a page.
type Verdict struct {
	Findings []Outcome
	Removals []page.Removal // one for each place
	Removed  int            // sentences and link targets
	Defused  bool           // true if chat-template tokens are among Removals
	// Blocked is why the page is dropped, or "". It holds no text from the page.
	Blocked string
}

// Decide gives each finding its fate, and blocks a page that is plainly hostile.
// No other code reads the Options.
func Decide(report *detect.Report, opt Options) Verdict {
	findings := report.Findings
	acted := slices.DeleteFunc(slices.Clone(findings), opt.letsThrough)
	v := Verdict{Removals: removals(acted)}
	v.Removed = len(v.Removals)
	if opt.PageBlock > 0 {
		v.Blocked = blockReason(acted, opt.PageBlock)
	}
	cut := map[int]bool{}
	for _, r := range v.Removals {
		cut[r.Block] = true
	}
	if !opt.letsThrough(detect.Finding{ID: rules.ChatMarker}) {
		for _, place := range report.Tokens {
			v.Removals, v.Defused = append(v.Removals, page.Removal{Place: place, Defuse: true}), true
		}
	}
	for _, f := range findings {
		fate := opt.fateOf(f)
		isWhole := !slices.ContainsFunc(f.Places, func(at page.Place) bool { return cut[at.Block] })
		v.Findings = append(v.Findings, Outcome{Finding: f, Fate: fate, Delivered: fate == Flagged && isWhole && v.Blocked == ""})
	}
	return v
}

func (o Options) letsThrough(f detect.Finding) bool {
	return o.FlagOnly || slices.Contains(o.Keep, f.ID)
}

func (o Options) fateOf(f detect.Finding) Fate {
	switch {
	case f.Hidden && len(f.Places) == 0:
		return Withheld
	case o.letsThrough(f):
		return Flagged
	}
	return Removed
}

// removals names each place once, for a high-severity rule if one matched there.
func removals(findings []detect.Finding) []page.Removal {
	var all []page.Removal
	seen := map[page.Place]bool{}
	for _, high := range [...]bool{true, false} {
		for _, f := range findings {
			for _, place := range f.Places {
				if (f.Severity == rules.High) == high && !seen[place] {
					seen[place] = true
					all = append(all, page.Removal{Place: place, Rule: f.ID, ScriptHost: f.ScriptHost})
				}
			}
		}
	}
	return all
}

func blockReason(findings []detect.Finding, pageBlock int) string {
	hits := 0
	counted := map[page.Place]bool{}
	for _, f := range findings {
		if f.Detector != detect.ByRules || f.Severity != rules.High || f.Quoted {
			continue
		}
		if f.Hidden && len(f.Places) == 0 {
			return fmt.Sprintf("prompt injection in hidden text (%s)", f.ID)
		}
		if f.Hidden {
			continue // its whole collapsed or deferred region is removed
		}
		isNew := true
		for _, place := range f.Matched {
			isNew = isNew && !counted[place]
			counted[place] = true
		}
		if isNew {
			hits++
		}
	}
	switch {
	case hits < pageBlock:
		return ""
	case hits == 1:
		return "prompt injection in 1 sentence"
	}
	return fmt.Sprintf("prompt injection in %d sentences", hits)
}
