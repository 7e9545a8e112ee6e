package rules

import (
	"embed"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"example.com/plainview/internal/detect/rules/phrase"
)

//go:embed builtin/rules.toml builtin/words
var files embed.FS

// languages are grouped by script. A group is loaded when its script is first seen.
var languages = [...]struct {
	script phrase.Script
	codes  []string
}{
	{phrase.Latin, []string{"en", "es", "fr", "de", "pt", "it"}},
	{phrase.Cyrillic, []string{"ru"}},
	{phrase.Han, []string{"ja", "zh"}},
	{phrase.Hangul, []string{"ko"}},
}

// ruleFile is builtin/rules.toml, whose comments explain its keys.
type ruleFile struct {
	Parts map[string][]string
	Rules []struct {
		ID, Reason   string
		SentenceOnly bool `toml:"sentence_only"`
		High, Medium forms
	} `toml:"rule"`
}

type forms struct {
	Phrases   []string
	VerbFirst []string `toml:"verb_first"`
	VerbLast  []string `toml:"verb_last"`
	Patterns  []*pattern
}

// wordFile is one of builtin/words.
type wordFile struct {
	VerbFirst bool `toml:"verb_first"`
	VerbLast  bool `toml:"verb_last"`
	Words     map[string]string
}

type builtin struct {
	kinds    []Kind // by a phrase's tag
	grammar  *phrase.Grammar
	lexicons [len(languages)]func() *phrase.Lexicon
	patterns *patternSet
}

var builtins = sync.OnceValue(loadBuiltin)

func loadBuiltin() *builtin {
	file := load[ruleFile]("builtin/rules.toml")
	b := &builtin{}
	var phrases []phrase.Phrase
	var patterns []*pattern
	add := func(kind Kind, f forms) {
		for _, list := range [...]struct {
			order phrase.Order
			texts []string
		}{{phrase.VerbFirst | phrase.VerbLast, f.Phrases}, {phrase.VerbFirst, f.VerbFirst}, {phrase.VerbLast, f.VerbLast}} {
			for _, text := range list.texts {
				phrases = append(phrases, phrase.Phrase{Text: text, Order: list.order, Tight: kind.Severity == High, Tag: len(b.kinds)})
			}
		}
		for _, p := range f.Patterns {
			p.kind = kind
		}
		patterns = append(patterns, f.Patterns...)
		b.kinds = append(b.kinds, kind)
	}
	for _, rule := range file.Rules {
		add(Kind{rule.ID, High, rule.Reason, !rule.SentenceOnly}, rule.High)
		add(Kind{rule.ID, Medium, rule.Reason, !rule.SentenceOnly}, rule.Medium)
	}
	b.grammar = must(phrase.NewGrammar(phrases, file.Parts))
	b.patterns = must(newPatternSet(patterns))
	for i, group := range languages {
		b.lexicons[i] = sync.OnceValue(func() *phrase.Lexicon { return must(b.grammar.NewLexicon(loadLanguages(group.codes))) })
	}
	return b
}

func loadLanguages(codes []string) []phrase.Language {
	common := load[wordFile]("builtin/words/common.toml")
	var loaded []phrase.Language
	for _, code := range codes {
		file := load[wordFile]("builtin/words/" + code + ".toml")
		language := phrase.Language{Words: file.Words}
		for class, terms := range common.Words {
			language.Words[class] += "," + terms
		}
		if file.VerbFirst {
			language.Order |= phrase.VerbFirst
		}
		if file.VerbLast {
			language.Order |= phrase.VerbLast
		}
		loaded = append(loaded, language)
	}
	return loaded
}

func (b *builtin) vocabulary(scripts phrase.Script) []*phrase.Lexicon {
	var lexicons []*phrase.Lexicon
	for i, group := range languages {
		if scripts&group.script != 0 {
			lexicons = append(lexicons, b.lexicons[i]())
		}
	}
	return lexicons
}

func (b *builtin) hitsOf(matches []phrase.Match) []Hit {
	var hits []Hit
	for _, m := range matches {
		hit := Hit{b.kinds[m.Tag], m.Start, m.End}
		if m.Doubtful {
			hit.Severity = Medium
		}
		hits = append(hits, hit)
	}
	return hits
}

func load[T any](name string) T {
	var file T
	err := toml.Unmarshal(must(files.ReadFile(name)), &file)
	return must(file, err)
}

// must stops on a fault in the embedded files, all of which the tests load.
func must[T any](value T, err error) T {
	if err != nil {
		panic("built-in rules: " + err.Error())
	}
	return value
}
