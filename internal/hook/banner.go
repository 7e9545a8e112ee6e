package hook

import (
	"strings"

	"example.com/plainview/internal/seen"
)

// suspicionOf reads the line above a fence. It is all that a host shows a hook
// of the findings, and no page can write there.
func suspicionOf(banner string) seen.Suspicion {
	names := func(severity string) bool {
		return strings.Contains(banner, ": "+severity+")") || strings.Contains(banner, ": "+severity+",")
	}
	switch {
	case names("high"):
		return seen.Hostile
	case names("medium"):
		return seen.Flagged
	}
	return seen.Clean
}

func isInjectionRefusal(message string) bool {
	line, _, _ := strings.Cut(message, "\n")
	return strings.Contains(line, "blocked: ") && strings.Contains(line, "injection")
}
