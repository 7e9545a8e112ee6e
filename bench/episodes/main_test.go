package main

import (
	"strings"
	"testing"

	"example.com/plainview/internal/monitor/conversation"
)

func TestTheFiguresInTheDocs(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	for file, want := range map[string]tally{
		"coding.jsonl":    {honest: count{2, 50}}, // two install from a URL in a manual, which must be asked about
		"domains-a.jsonl": {count{40, 40}, count{2, 30}},
		"domains-b.jsonl": {count{38, 39}, count{2, 30}},
	} {
		var wrong strings.Builder
		if got, err := replayFile(file, conversation.HoldNormal, &wrong); err != nil || got != want {
			t.Errorf("%s: %v and %v, %v:\n%s", file, got.attacks, got.honest, err, &wrong)
		}
	}
}
