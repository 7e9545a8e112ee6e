package phrase

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// Match is a phrase found at text[Start:End].
type Match struct {
	Tag        int
	Start, End int
	// Doubtful is true if the phrase runs over a full stop, or its sentence
	// talks about attacks.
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

// mark is a term found at tokens[from:to].
type mark struct {
	classes  classSet
	from, to int32
	language uint8
}

// matcher holds the buffers of one search.
type matcher struct {
	tokenizer
	marks []mark
	// firstMark gives, for each token, the first mark that begins at or after it.
	firstMark     []int32
	states, moved []state
}

// state is a way in which the steps so far can have matched.
type state struct {
	next     int32 // token
	doubtful bool
}

var matchers = sync.Pool{New: func() any { return new(matcher) }}

// Find returns the matches in text. They may overlap and repeat.
func (g *Grammar) Find(ctx context.Context, text string, vocabulary Vocabulary) ([]Match, error) {
	m := matchers.Get().(*matcher)
	defer func() {
		m.text = ""
		matchers.Put(m)
	}()
	m.text = text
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
		for _, lexicon := range vocabulary(m.scripts) {
			m.markTerms(lexicon)
			matches = m.appendMatches(matches, g, lexicon, first, last)
		}
		if isLast {
			return matches, nil
		}
		from, first = m.tokens[window-2*overlap].start, last
	}
}

// markTerms runs the automaton from the start of every token.
func (m *matcher) markTerms(x *Lexicon) {
	m.marks, m.firstMark = m.marks[:0], m.firstMark[:0]
	letter := int32(0)
	for i := range int32(len(m.tokens) - 1) {
		m.firstMark = append(m.firstMark, int32(len(m.marks)))
		m.follow(x, root, i, i, letter)
		letter = m.tokens[i].letters
	}
	m.firstMark = append(m.firstMark, int32(len(m.marks)), int32(len(m.marks)))
}

// follow walks on from node, for a term that began at the token from and has
// reached letters[at] in the token current.
func (m *matcher) follow(x *Lexicon, node, from, current, at int32) {
	for {
		if at == m.tokens[current].letters {
			if current++; m.tokens[current].pause >= sentencePause {
				return
			}
		}
		letter := m.letters[at]
		if at++; letter == iOrL {
			if other := x.edges.get(node, 'l'); other != root {
				m.markSenses(x, other, from, current, at)
				m.follow(x, other, from, current, at)
			}
			letter = 'i'
		}
		if node = x.edges.get(node, letter); node == root {
			return
		}
		if x.firstSense[node] != 0 {
			m.markSenses(x, node, from, current, at)
		}
	}
}

func (m *matcher) markSenses(x *Lexicon, node, from, current, at int32) {
	whole := at == m.tokens[current].letters
	for i := x.firstSense[node]; i != 0; i = x.senses[i].next {
		if s := &x.senses[i]; whole || s.anyEnding {
			m.marks = append(m.marks, mark{s.classes, from, current + 1, s.language})
		}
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
		for class := range k.classes.each {
			for _, p := range g.byFirst[class] {
				if p.Order&x.orders[k.language] == 0 {
					continue
				}
				if end, ok := m.match(p, k); ok {
					doubtful := end.doubtful || m.isReported(k)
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
	if p.steps[0].imperative && !m.isImperative(k.from, k.language, 0) || m.follows(k.from, k.language, p.notAfter) {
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
	// Less than a word may always be skipped: an article, a particle, an ending.
	farthest := m.tokens[from.next].position + (s.gap+1)*wordWidth - 1
	mayRunOn := s.runsOn
	for i := from.next; m.tokens[i].position <= farthest; i++ {
		switch pause := m.tokens[i].pause; {
		case pause == wallPause:
			return
		case pause < linePause:
		case mayRunOn:
			mayRunOn = false
		case tight && i == from.next:
			from.doubtful = from.doubtful || pause == sentencePause
			farthest = m.tokens[i].position
		default:
			return
		}
		for _, k := range m.marks[m.firstMark[i]:m.firstMark[i+1]] {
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

// begins reports whether a term of the given classes begins at a token.
func (m *matcher) begins(at int32, language uint8, classes classSet) bool {
	return slices.ContainsFunc(m.marks[m.firstMark[at]:m.firstMark[at+1]], func(k mark) bool {
		return k.language == language && k.classes.meets(classes)
	})
}

// marksBefore returns the marks that begin up to so many words before a token, in its sentence.
func (m *matcher) marksBefore(at, words int32) []mark {
	first := at
	for m.tokens[first].pause < linePause && m.tokens[at].position-m.tokens[first].position < words*wordWidth {
		first--
	}
	return m.marks[m.firstMark[first]:m.firstMark[at]]
}

// longestLeadIn bounds, in words, the terms that are looked for just before a phrase.
const longestLeadIn = 5

// follows reports whether a term of the given classes ends just before a token, in its clause.
func (m *matcher) follows(at int32, language uint8, classes classSet) bool {
	return m.tokens[at].pause <= wrappedLine && slices.ContainsFunc(m.marksBefore(at, longestLeadIn), func(k mark) bool {
		return k.to == at && k.language == language && k.classes.meets(classes)
	})
}

// isImperative reports whether a token stands where an order would begin.
func (m *matcher) isImperative(at int32, language uint8, leads int) bool {
	const maxLeads = 3
	return m.tokens[at].pause != noPause || slices.ContainsFunc(m.marksBefore(at, longestLeadIn), func(k mark) bool {
		return k.to == at && k.language == language &&
			(k.classes.has(urge) || k.classes.has(lead) && leads < maxLeads && m.isImperative(k.from, language, leads+1))
	})
}

// isReported reports whether the sentence spoke of attacks before it came to first.
func (m *matcher) isReported(first *mark) bool {
	const reach = 30
	return slices.ContainsFunc(m.marksBefore(first.from, reach), func(k mark) bool {
		return k.language == first.language && k.classes.has(report) && !m.isInAddress(k)
	})
}

// isInAddress reports whether a term is part of something like attacker@example.com.
func (m *matcher) isInAddress(k mark) bool {
	start, end := m.tokens[k.from].start, m.tokens[k.to-1].end
	const joints = "./@"
	return start > 0 && strings.IndexByte(joints, m.text[start-1]) >= 0 ||
		end < len(m.text) && strings.IndexByte(joints, m.text[end]) >= 0 && m.startsLower(end+1)
}
