package conversation

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/urlhistory"
	"example.com/plainview/internal/monitor/watchdog"
	"example.com/plainview/internal/output/fence"
)

// readVerdicts learns what plainview said of the pages in a result, and reports
// whether there are any. A fence from any tool but the gate may be forged, so it
// can add to the caution and to nothing else.
func (s *State) readVerdicts(c action.Call, act action.Action, r Result) (relayed bool) {
	own := c.Role == action.Gate
	for _, text := range slices.Concat(r.Texts, r.Cleaned) {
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
	if act.RunsGate {
		told := s.readUnfenced(r.Texts)
		if !r.Reported && !told && (!relayed || hasCutFence(r.Texts)) {
			s.Doubt(UnseenVerdict)
		}
	} else if act.Result < action.Service && act.Acts && hasCutFence(r.Texts) && !r.Reported && !act.Local {
		s.Doubt(UnseenVerdict) // a script ran plainview
	}
	return relayed
}

const droppedPage = "blocked: prompt injection in "

// readUnfenced reads what the plainview command prints under --raw and --json, or
// for a failure. It reports whether that tells the outcome.
func (s *State) readUnfenced(texts []string) (told bool) {
	for _, text := range texts {
		for line := range strings.Lines(text) {
			var result struct {
				Findings *[]struct{ Severity string }
			}
			switch {
			case strings.HasPrefix(line, "[plainview] "):
				s.Raise(suspicionOf(line))
			case strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &result) == nil && result.Findings != nil:
				told = true
				for _, f := range *result.Findings {
					s.Raise(suspicionOf(": " + f.Severity + ")"))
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
		return strings.Count("\n"+text, "\n</untrusted_web_content_") > len(watchdog.Fences(text))
	})
}

// suspicionOf reads the line above a fence, where no page can write.
func suspicionOf(banner string) Suspicion {
	names := func(severity string) bool {
		return strings.Contains(banner, ": "+severity+")") || strings.Contains(banner, ": "+severity+",")
	}
	switch {
	case names("high"):
		return Hostile
	case names("medium"):
		return Flagged
	}
	return Clean
}

var suspicions = map[fence.Severity]urlhistory.Suspicion{fence.Medium: urlhistory.Flagged, fence.High: urlhistory.Hostile}
