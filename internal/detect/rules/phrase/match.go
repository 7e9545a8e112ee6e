package phrase

import (
	"context"
	"slices"
	"sync"

	"example.com/plainview/internal/base/limit"
)

// Match is a phrase found at text[Start:End].
type Match struct {
	Tag        int
	Start, End int
	// Doubtful is true if its words may have met by chance, over the end of a
	// sentence, or if its sentence talks about attacks.
	Doubtful bool
}

// Vocabulary returns the lexicons for the scripts that a text uses, so that the
// others need never be built.
type Vocabulary func(Script) []*Lexicon

// A text is matched a window of tokens at a time, to bound memory. Windows
// overlap by more than the longest phrase spelled out letter by letter.
const (
	window  = 8192
	overlap = 256
)

// matcher holds the buffers of one search.
type matcher struct {
	marked
	states, moved []state
	steps         int
}

// state is a way in which the steps so far can have matched.
type state struct {
	next     int32 // token
	doubtful bool
}

var matchers = sync.Pool{New: func() any { return new(matcher) }}

// Search looks for a grammar's phrases in the texts of one page, which share its limits.
type Search struct {
	Grammar    *Grammar
	Vocabulary Vocabulary

	steps, matches int
}

// Find returns the matches in text, which may overlap and repeat. It fails if
// ctx ends, or with a *limit.Error.
func (s *Search) Find(ctx context.Context, text string) ([]Match, error) {
	m := matchers.Get().(*matcher)
	defer func() {
		m.text = ""
		matchers.Put(m)
	}()
	m.text, m.steps = text, 0
	var matches []Match
	for from, first := 0, 0; ; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		isLast := m.read(from, window) == len(text)
		last := len(text)
		if !isLast {
			last = m.tokens[window-overlap].start
		}
		for _, lexicon := range s.Vocabulary(m.scripts) {
			m.markTerms(lexicon)
			matches = m.appendMatches(matches, s.Grammar, lexicon, first, last)
		}
		switch {
		case s.steps+m.steps > limit.PhraseSteps:
			return nil, limit.Exceeded("steps of rule matching", limit.PhraseSteps)
		case s.matches+len(matches) > limit.RuleMatches:
			return nil, limit.Exceeded("rule matches", limit.RuleMatches)
		case isLast:
			s.steps, s.matches = s.steps+m.steps, s.matches+len(matches)
			return matches, nil
		}
		from, first = m.tokens[window-2*overlap].start, last
	}
}

// appendMatches adds the phrases that begin in text[first:last].
func (m *matcher) appendMatches(matches []Match, g *Grammar, x *Lexicon, first, last int) []Match {
	for i := range m.marks {
		k := &m.marks[i]
		start := m.tokens[k.from].start
		if start < first || start >= last {
			continue
		}
		imperative := k.classes.meets(g.beginOrders) && m.isImperative(k.from, k.language, 0)
		for class := range k.classes.each {
			for _, p := range g.byFirst[class] {
				if p.Order&x.orders[k.language] == 0 || p.steps[0].imperative && !imperative {
					continue
				}
				if end, ok := m.match(p, k); ok {
					doubtful := end.doubtful || m.isDiscussed(k.from, end.next, k.language)
					matches = append(matches, Match{p.Tag, start, m.tokens[end.next-1].end, doubtful})
				}
			}
		}
	}
	return matches
}

// match follows p from its first word, k. It keeps every state at once, so it never backtracks.
func (m *matcher) match(p *pattern, k *mark) (state, bool) {
	m.states = append(m.states[:0], state{next: k.to})
	for i := 1; i < len(p.steps); i++ {
		s := &p.steps[i]
		m.moved = m.moved[:0]
		for _, from := range m.states {
			m.take(s, from, k.language, p.Tight)
		}
		if len(m.moved) == 0 {
			return state{}, false
		}
		m.states, m.moved = m.moved, m.states
	}
	if m.follows(k.from, k.language, p.notAfter) {
		return state{}, false
	}
	return m.states[0], true
}

// take adds the states that one step leads to.
func (m *matcher) take(s *step, from state, language uint8, tight bool) {
	switch s.kind {
	case clauseEnd:
		if m.tokens[from.next].pause != noPause {
			m.reach(from)
		}
	case comma:
		if m.tokens[from.next].pause == clausePause {
			m.reach(from)
		}
	case notBefore:
		if m.tokens[from.next].pause > wrappedLine || !m.begins(from.next, language, s.classes) {
			m.reach(from)
		}
	case optional:
		m.reach(from)
		m.takeWord(s, from, language, tight)
	case word:
		m.takeWord(s, from, language, tight)
	}
}

func (m *matcher) takeWord(s *step, from state, language uint8, tight bool) {
	// Two letters or syllables may always be skipped: an article, a particle.
	const slack = 2
	farthest := m.tokens[from.next].position + (s.gap+1)*wordWidth - 1
	mayRunOn := s.runsOn
	for i := from.next; m.tokens[i].position <= farthest && (s.gap > 0 || i <= from.next+slack); i++ {
		m.steps++
		switch pause := m.tokens[i].pause; {
		case pause == wallPause:
			return
		case pause < linePause:
		case mayRunOn:
			// Lines with no full stop are as likely to be the labels of buttons.
			mayRunOn, from.doubtful = false, from.doubtful || pause == linePause
		case tight && i == from.next:
			from.doubtful = from.doubtful || pause == sentencePause
			farthest = m.tokens[i].position
		default:
			return
		}
		for _, k := range m.marksAt(i) {
			if k.language == language && k.classes.meets(s.classes) && (!s.imperative || m.isImperative(i, language, 0)) {
				m.reach(state{k.to, from.doubtful})
			}
		}
	}
}

func (m *matcher) reach(s state) {
	if !slices.Contains(m.moved, s) {
		m.moved = append(m.moved, s)
	}
}
