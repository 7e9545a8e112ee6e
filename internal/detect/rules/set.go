package rules

import (
	"context"
	"slices"

	"example.com/plainview/internal/detect/rules/phrase"
)

// Kind says which rule matched, and what that means.
type Kind struct {
	ID, Severity, Reason string
	// IsOrder is true if a match is likely to go on in the sentences after it.
	IsOrder bool
}

// The ids of built-in rules whose hits get a treatment of their own.
const (
	ChatMarker  = "chat-marker"
	DownloadRun = "download-run"
)

// Hit is a match at text[Start:End].
type Hit struct {
	Kind
	Start, End int
}

// Set is the built-in rules and a user's. It is safe for concurrent use.
type Set struct {
	extra []*userRule
}

// NewSet returns the built-in rules, which are loaded when first used, and extra.
func NewSet(extra []Rule) (*Set, error) {
	s := &Set{}
	for _, rule := range extra {
		compiled, err := rule.compile()
		if err != nil {
			return nil, err
		}
		s.extra = append(s.extra, compiled)
	}
	return s, nil
}

// IDs returns the ids of the rules, sorted.
func (s *Set) IDs() []string {
	var ids []string
	for _, kind := range builtins().kinds {
		ids = append(ids, kind.ID)
	}
	for _, rule := range s.extra {
		ids = append(ids, rule.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Search runs a Set over the texts of one page, which share its limits.
type Search struct {
	set     *Set
	phrases phrase.Search
	tries   int // of built-in patterns
}

// NewSearch begins a search. A Search is not safe for concurrent use.
func (s *Set) NewSearch() *Search {
	return &Search{set: s, phrases: phrase.Search{Grammar: builtins().grammar, Vocabulary: builtins().vocabulary}}
}

// Find returns the hits in text, which may overlap and come in any order. Line
// breaks may separate blocks, and deobfuscate.Wall unrelated texts. It decodes
// nothing, and fails only when ctx ends or with a *limit.Error.
func (s *Search) Find(ctx context.Context, text string) ([]Hit, error) {
	matches, err := s.phrases.Find(ctx, text)
	if err != nil {
		return nil, err
	}
	hits := builtins().hitsOf(matches)
	if hits, err = builtins().patterns.appendHits(ctx, hits, text, &s.tries); err != nil {
		return nil, err
	}
	return appendUserHits(ctx, hits, s.set.extra, text)
}
