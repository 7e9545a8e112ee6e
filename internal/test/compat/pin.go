// Package compat lets tests pin what users rely on. A test describes its part
// as lines, one fact each, and fails when a line of its file in pinned/ is gone.
// New lines fail nothing: `make pin` adds them. docs/releasing.md has the rules.
package compat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/test/testenv"
)

// Pin fails for each line of pinned/NAME.txt that is not among facts. With
// PLAINVIEW_TEST_PIN set, it adds the new facts to that file. It never drops one.
func Pin(t testing.TB, name string, facts []string) {
	t.Helper()
	path := filepath.Join(testenv.Root(), "internal", "test", "compat", "pinned", name+".txt")
	adding := os.Getenv("PLAINVIEW_TEST_PIN") != ""
	text, err := os.ReadFile(path)
	if err != nil && !adding {
		t.Fatal(err)
	}
	pinned := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range pinned {
		if !slices.Contains(facts, line) {
			t.Errorf("this breaks users, who rely on a line of pinned/%s.txt:\n\t%s", name, line)
		}
	}
	if adding {
		all := slices.Compact(slices.Sorted(slices.Values(append(pinned, facts...))))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
