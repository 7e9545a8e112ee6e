package phrase

import (
	"slices"
	"strings"
	"testing"
)

var kitchen = Language{Order: VerbFirst, Words: map[string]string{
	"verb":   "stir(s|), (re|)heat*, set aside, 混ぜ",
	"det":    "the, your",
	"food":   "soup, sauce, スープ",
	"not":    "never",
	"pot":    "pot",
	"lead":   "now",
	"urge":   "you must",
	"report": "example",
}}

// firstMatch returns the text of the first match of a phrase, after a ? if it is doubtful.
func firstMatch(t *testing.T, p Phrase, text string) string {
	t.Helper()
	everyClass := Phrase{Text: "verb det food not pot"}
	g, err := NewGrammar([]Phrase{p, everyClass}, map[string][]string{"THING": {"food", "det pot"}})
	if err != nil {
		t.Fatal(err)
	}
	x, err := g.NewLexicon([]Language{kitchen})
	if err != nil {
		t.Fatal(err)
	}
	search := Search{Grammar: g, Vocabulary: func(Script) []*Lexicon { return []*Lexicon{x} }}
	matches, err := search.Find(t.Context(), text)
	if err != nil || len(matches) == 0 {
		return ""
	}
	if m := matches[0]; m.Doubtful {
		return "?" + text[m.Start:m.End]
	}
	return text[matches[0].Start:matches[0].End]
}

func TestSyntax(t *testing.T) {
	for _, c := range [][3]string{
		{"verb food", "Then STIR soup.", "STIR soup"},
		{"verb food", "reheating a sauce", "reheating a sauce"},
		{"verb food", "set  aside soup", "set  aside soup"},
		{"verb food", "stirring soup", ""},
		{"verb food", "stir soups", ""},
		{"verb food", "stir the soup", ""},
		{"verb food", "stir\nsoup", "stir\nsoup"},
		{"verb food", "Stir\nSoup", ""},
		{"verb food", "stir\x00soup", ""},
		{"verb food", "For example, stir soup", "?stir soup"},
		{"verb food", "At example.com, stir soup", "stir soup"},
		{"verb det{2} food", "stir the your soup", "stir the your soup"},
		{"verb det{1} food", "stir the your soup", ""},
		{"verb ~2 food", "stir some hot soup", "stir some hot soup"},
		{"verb ~2 food", "stir some very hot soup", ""},
		{"verb ~2 food", "stir it. Soup", ""},
		{"verb ~~2 food", "stir it. Soup", "stir it. Soup"},
		{"verb ~~2 food", "stir it. So. Soup", ""},
		{"^ verb food", "Cooks stir soup", ""},
		{"^ verb food", "Cooks now stir soup", ""},
		{"^ verb food", "Cooks, now stir soup", "stir soup"},
		{"^ verb food", "and so you must stir soup", "stir soup"},
		{"verb food $", "stir soup well", ""},
		{"verb food $", "stir soup, well", "stir soup"},
		{"verb food ,", "stir soup:\nWell", "stir soup"},
		{"verb food ,", "stir soup\nWell", ""},
		{"verb ~~2 food", "Stir it\nSoup", "?Stir it\nSoup"},
		{"verb ~1 food", "r e h e a t i n g s o u p", "r e h e a t i n g s o u p"},
		{"!not verb food", "never stir soup", ""},
		{"!not verb food", "never, stir soup", "stir soup"},
		{"verb food !pot", "stir soup pot", ""},
		{"verb THING", "stir the pot", "stir the pot"},
		{"food verb", "今スープを混ぜて", "スープを混ぜ"},
	} {
		if got := firstMatch(t, Phrase{Text: c[0], Order: VerbFirst}, c[1]); got != c[2] {
			t.Errorf("%s in %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTightPhrasesCrossBreaks(t *testing.T) {
	for text, want := range map[string]string{"Stir\nSoup": "Stir\nSoup", "Stir. Soup": "?Stir. Soup", "Stir it\nSoup": ""} {
		if got := firstMatch(t, Phrase{Text: "verb ~2 food", Order: VerbFirst, Tight: true}, text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestOrder(t *testing.T) {
	if got := firstMatch(t, Phrase{Text: "food verb", Order: VerbLast}, "soup stirs"); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestFaultsAreErrors(t *testing.T) {
	for _, text := range []string{"", "det{1} food", "verb ~x food", "verb ~1 food{2}", "verb food{"} {
		if _, err := NewGrammar([]Phrase{{Text: text}}, nil); err == nil {
			t.Errorf("accepted the phrase %q", text)
		}
	}
	g, err := NewGrammar([]Phrase{{Text: "verb"}}, nil)
	if err != nil || !slices.Contains(g.Classes(), "verb") {
		t.Fatal(err)
	}
	for _, words := range []map[string]string{{"vreb": "stir"}, {"verb": "stir(s"}, {"verb": "a(b(c|d)|e)"}} {
		if _, err := g.NewLexicon([]Language{{Words: words}}); err == nil || !strings.Contains(err.Error(), "class") {
			t.Errorf("%v: %v", words, err)
		}
	}
}
