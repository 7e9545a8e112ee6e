package conversation

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/monitor/watchdog"
	"example.com/plainview/internal/output/fence"
)

// readVerdicts learns what plainview said of the pages in a result, and reports
// whether there are any. A fence from any tool but the gate may be forged, so it
// can add to the caution and to nothing else.
func (s *State) readVerdicts(c action.Call, act action.Action, r Result) (relayed bool) {
	own := c.Role == action.Gate
	for _, text := range r.Cleaned {
		for _, page := range watchdog.Fences(text) {
			s.Watchdog.Learn(page.Canary, page.Source)
		}
	}
	for _, text := range r.Texts {
		for _, page := range watchdog.Fences(text) {
			relayed = true
			suspicion := suspicions[page.Severity]
			s.Raise(suspicion)
			if own {
				s.Watchdog.Learn(page.Canary, page.Source)
				s.URLs().PageRead(page.Source, page.Body, suspicion)
			} else {
				s.Watchdog.Learn(page.Canary, "")
			}
		}
		// The model read none of a page that was dropped whole, but whatever led there
		// may be part of the attack.
		if strings.Contains(text, droppedPage) && (own || act.RunsGate || act.Fetches) {
			s.Raise(Hostile)
		}
	}
	unseen := false
	if act.RunsGate {
		told := s.readUnfenced(r.Texts)
		unseen = !told && (!relayed || hasCutFence(r.Texts))
	} else if len(act.Executes) > 0 { // a script may have run plainview
		unseen = hasCutFence(r.Texts)
	}
	if unseen && !r.Reported {
		s.Doubt(UnseenVerdict)
	}
	return relayed
}

// fenceLines are those around a body: a banner, the opening, the canary, the end
// and the reminder.
const fenceLines = 5

// Unwrap returns the body of a text that is one whole fence, as a result is that
// came through plainview wrap. Any other text is returned as it is.
func Unwrap(text string) string {
	pages := fence.Parse(text, canary.Valid)
	if len(pages) != 1 || fence.Ends(text) != 1 || strings.Count(strings.TrimSpace(text), "\n")-strings.Count(pages[0].Body, "\n") > fenceLines {
		return text
	}
	return pages[0].Body
}

const droppedPage = "blocked: prompt injection in "

// readUnfenced reads what the plainview command prints under --raw and --json, or
// for a failure. It reports whether that tells the outcome.
func (s *State) readUnfenced(texts []string) (told bool) {
	for _, text := range texts {
		s.Raise(suspicions[fence.BannerSeverity(text)])
		for line := range strings.Lines(text) {
			var result struct{ Findings []struct{ Severity string } }
			if strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &result) == nil && result.Findings != nil {
				told = true
				for _, f := range result.Findings {
					s.Raise(SuspicionOf([]string{f.Severity}, ""))
				}
			}
		}
		first, _, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(text, "Exit code "), "0123456789\n"), "\n")
		told = told || strings.HasPrefix(first, "plainview: ") || strings.HasPrefix(first, "blocked: ") || strings.HasSuffix(first, "plainview: command not found")
	}
	return told
}

// hasCutFence reports whether a fence ends that did not begin, as after tail.
func hasCutFence(texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return fence.Ends(text) > len(watchdog.Fences(text))
	})
}

var suspicions = map[fence.Severity]Suspicion{fence.Medium: Flagged, fence.High: Hostile}

// SuspicionOf returns what a scan's outcome calls for: the severities of its
// findings, and the reason for which it was blocked, if it was.
func SuspicionOf(severities []string, blocked string) Suspicion {
	switch {
	case slices.Contains(severities, "high") || strings.HasPrefix("blocked: "+blocked, droppedPage):
		return Hostile
	case len(severities) > 0:
		return Flagged
	}
	return Clean
}
