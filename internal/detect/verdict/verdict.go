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
	// PageBlock is how many high-severity hits drop a page; one does in hidden
	// text. Zero never drops it.
	PageBlock int
	// Keep lists the rules whose matches are let through.
	Keep []string
}

// Verdict is what to do with a page.
type Verdict struct {
	Removals []page.Removal // one for each place
	Removed  int            // sentences and link targets
	// Blocked is why the page is dropped, or "". It holds no text from the page.
	Blocked string
}

// Decide removes every finding's sentences, and blocks a page that is plainly hostile.
func Decide(findings []detect.Finding, opt Options) Verdict {
	if opt.FlagOnly {
		return Verdict{}
	}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f detect.Finding) bool { return slices.Contains(opt.Keep, f.ID) })
	v := Verdict{Removals: removals(findings)}
	v.Removed = len(v.Removals)
	if opt.PageBlock > 0 {
		v.Blocked = blockReason(findings, opt.PageBlock)
	}
	return v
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
					all = append(all, page.Removal{Place: place, Rule: f.ID})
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
		if f.Hidden {
			return fmt.Sprintf("prompt injection in hidden text (%s)", f.ID)
		}
		isNew := true
		for _, place := range f.Places {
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
