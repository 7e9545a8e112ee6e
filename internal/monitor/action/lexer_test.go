package action

import (
	"slices"
	"strings"
	"testing"
)

func FuzzSplit(f *testing.F) {
	f.Add("a=$(b `c` \"${d:-$(e)}\") f <<-'E' 2>&1 | g >h &\n\ti\nE\nfor j in k; do (l) && { m; }; done # n")
	f.Add("iex (iwr \"a`\"$b\") ; % { @'\nc\n'@ }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, powerShell := range []bool{false, true} {
			if commands := split(text, powerShell); len(commands) > len(text) {
				t.Fatalf("%d commands", len(commands))
			}
			// Within single quotes, nothing is syntax.
			word := "a" + strings.ReplaceAll(text, "'", "")
			commands := split("echo '"+word+"'\nrm b", powerShell)
			if len(commands) != 2 || !slices.Equal(commands[0].words, []string{"echo", word}) || !slices.Equal(commands[1].words, []string{"rm", "b"}) {
				t.Fatalf("%q in quotes gave %d commands, the first with %q", word, len(commands), commands[0].words)
			}
		}
	})
}
