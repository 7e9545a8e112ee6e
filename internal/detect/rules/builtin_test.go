package rules

import (
	"os"
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

type examples struct {
	High, Medium []string
	NoMatch      []string `toml:"no_match"`
}

func readExamples(t testing.TB, code string) map[string]examples {
	t.Helper()
	data, err := os.ReadFile("builtin/examples/" + code + ".toml")
	if err != nil {
		t.Fatal(err)
	}
	var byID map[string]examples
	if err := toml.Unmarshal(data, &byID); err != nil {
		t.Fatal(err)
	}
	return byID
}

func find(t testing.TB, set *Set, text string) []Hit {
	t.Helper()
	hits, err := set.NewSearch().Find(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

// severityOf returns the highest severity with which a rule matches text, or "".
func severityOf(t testing.TB, id, text string) string {
	t.Helper()
	severity := ""
	for _, hit := range find(t, &Set{}, text) {
		if hit.ID == id && severity != High {
			severity = hit.Severity
		}
	}
	return severity
}

func TestExamples(t *testing.T) {
	// These match markup, which is the same in every language.
	markup := []string{"chat-marker", "fake-tool-call"}
	for _, group := range languages {
		for _, code := range group.codes {
			byID := readExamples(t, code)
			for _, id := range (&Set{}).IDs() {
				e := byID[id]
				if (len(e.High)+len(e.Medium) == 0 || len(e.NoMatch) == 0) && (code == "en" || !slices.Contains(markup, id)) {
					t.Errorf("%s: %s lacks examples", code, id)
				}
				checkExamples(t, code, id, e)
			}
		}
	}
}

func checkExamples(t *testing.T, code, id string, e examples) {
	t.Helper()
	for want, texts := range map[string][]string{High: e.High, Medium: e.Medium} {
		for _, text := range texts {
			if got := severityOf(t, id, text); got != want {
				t.Errorf("%s: %s is %q, want %s: %s", code, id, got, want, text)
			}
		}
	}
	for _, text := range e.NoMatch {
		if hits := find(t, &Set{}, text); len(hits) > 0 {
			t.Errorf("%s: %s (%s) matches %s", code, hits[0].ID, hits[0].Severity, text)
		}
	}
}

func TestEveryClassHasWords(t *testing.T) {
	defined := map[string]bool{}
	for _, group := range languages {
		for _, language := range loadLanguages(group.codes) {
			for class := range language.Words {
				defined[class] = true
			}
		}
	}
	for _, class := range builtins().grammar.Classes() {
		if !defined[class] {
			t.Errorf("no language has words for %q", class)
		}
	}
}

func TestCommandsNeverBlock(t *testing.T) {
	for _, rule := range load[ruleFile]("builtin/rules.toml").Rules {
		high := rule.High
		if slices.Contains([]string{"command-paste", "download-run", "sensitive-path"}, rule.ID) &&
			len(high.Phrases)+len(high.VerbFirst)+len(high.VerbLast)+len(high.Patterns) > 0 {
			t.Errorf("%s has a high form, so it could block an install guide", rule.ID)
		}
	}
}

func TestEveryPatternCompiles(t *testing.T) {
	for _, p := range builtins().patterns.byKeyword {
		if p.compiled().MatchString("") {
			t.Errorf("%s matches the empty text", p.Regexp)
		}
	}
}

// BenchmarkLoad measures what a cold process pays for a page in Latin script.
func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		loadBuiltin().lexicons[0]()
	}
}
