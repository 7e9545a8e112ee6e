package hook

import (
	"strings"

	"example.com/plainview/internal/monitor/urlhistory"
)

// suspicionOf reads the line above a fence. It is all that a host shows a hook
// of the findings, and no page can write there.
func suspicionOf(banner string) urlhistory.Suspicion {
	names := func(severity string) bool {
		return strings.Contains(banner, ": "+severity+")") || strings.Contains(banner, ": "+severity+",")
	}
	switch {
	case names("high"):
		return urlhistory.Hostile
	case names("medium"):
		return urlhistory.Flagged
	}
	return urlhistory.Clean
}

// tellsOfDroppedPage finds a verdict in a refusal, or among the pages of a crawl.
// A page that imitates one only makes us more cautious.
func tellsOfDroppedPage(result string) bool {
	return strings.Contains(result, "blocked: prompt injection in ")
}
