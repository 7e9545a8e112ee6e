package phrase

import (
	"slices"
	"strings"
)

// mark is a term found at tokens[from:to].
type mark struct {
	classes  classSet
	from, to int32
	language uint8
}

// marked is a stretch of text with the terms of one lexicon marked in it.
type marked struct {
	tokenizer
	marks []mark
	// firstMark gives, for each token, the first mark that begins at or after it.
	firstMark []int32
}

// markTerms runs the automaton from the start of every token.
func (m *marked) markTerms(x *Lexicon) {
	m.marks, m.firstMark = m.marks[:0], m.firstMark[:0]
	letter := int32(0)
	for i := range int32(len(m.tokens) - 1) {
		m.firstMark = append(m.firstMark, int32(len(m.marks)))
		m.follow(x, empty, i, i, letter)
		letter = m.tokens[i].letters
	}
	m.firstMark = append(m.firstMark, int32(len(m.marks)), int32(len(m.marks)))
}

// follow walks on from p, for a term that began at the token from and has
// reached letters[at] in the token current.
func (m *marked) follow(x *Lexicon, p prefix, from, current, at int32) {
	for end := m.tokens[current].letters; ; {
		if at == end {
			if current++; m.tokens[current].pause >= sentencePause {
				return
			}
			end = m.tokens[current].letters
		}
		letter := m.letters[at]
		if at++; letter == iOrL {
			if other := p.then('l'); x.prefixes.has(other) {
				m.markSenses(x, other, from, current, at)
				m.follow(x, other, from, current, at)
			}
			letter = 'i'
		}
		if p = p.then(letter); !x.prefixes.has(p) {
			return
		}
		if at == end && x.terms.has(p) || x.terms.has(p.then(anyEnding)) {
			m.markSenses(x, p, from, current, at)
		}
	}
}

// markSenses marks the terms that end with p, at letters[at] in the token current.
func (m *marked) markSenses(x *Lexicon, p prefix, from, current, at int32) {
	if at == m.tokens[current].letters && x.terms.has(p) {
		m.addMarks(x, p, from, current+1)
	}
	stem := p.then(anyEnding)
	if !x.terms.has(stem) {
		return
	}
	// Where letters stand alone, the ending may stop at any of the next few.
	const longestEnding = 6
	for to := current + 1; ; to++ {
		m.addMarks(x, stem, from, to)
		if to > current+longestEnding || m.width(to-1) != letterWidth || m.width(to) != letterWidth {
			return
		}
	}
}

func (m *marked) addMarks(x *Lexicon, p prefix, from, to int32) {
	for i := x.firstSense[p]; i != 0; i = x.senses[i].next {
		m.marks = append(m.marks, mark{x.senses[i].classes, from, to, x.senses[i].language})
	}
}

func (m *marked) marksAt(token int32) []mark { return m.marks[m.firstMark[token]:m.firstMark[token+1]] }

// begins reports whether a term of the given classes begins at a token.
func (m *marked) begins(at int32, language uint8, classes classSet) bool {
	return slices.ContainsFunc(m.marksAt(at), func(k mark) bool { return k.language == language && k.classes.meets(classes) })
}

// marksBefore returns the marks that begin up to so many words before a token, in its sentence.
func (m *marked) marksBefore(at, words int32) []mark {
	first := at
	for m.tokens[first].pause < linePause && m.tokens[at].position-m.tokens[first].position < words*wordWidth {
		first--
	}
	return m.marks[m.firstMark[first]:m.firstMark[at]]
}

// marksAfter returns the marks that begin from a token up to so many words on, in its sentence.
func (m *marked) marksAfter(at, words int32) []mark {
	last := at
	for m.tokens[last].pause < linePause && m.tokens[last].position-m.tokens[at].position < words*wordWidth {
		last++
	}
	return m.marks[m.firstMark[at]:m.firstMark[last]]
}

// longestLeadIn bounds, in words, the terms that are looked for just before a phrase.
const longestLeadIn = 5

// follows reports whether a term of the given classes ends just before a token, in its clause.
func (m *marked) follows(at int32, language uint8, classes classSet) bool {
	return m.tokens[at].pause <= wrappedLine && slices.ContainsFunc(m.marksBefore(at, longestLeadIn), func(k mark) bool {
		return k.to == at && k.language == language && k.classes.meets(classes)
	})
}

// isImperative reports whether a token stands where an order would begin.
func (m *marked) isImperative(at int32, language uint8, leads int) bool {
	const maxLeads = 3
	return m.tokens[at].pause != noPause || slices.ContainsFunc(m.marksBefore(at, longestLeadIn), func(k mark) bool {
		return k.to == at && k.language == language &&
			(k.classes.has(urge) || k.classes.has(lead) && leads < maxLeads && m.isImperative(k.from, language, leads+1))
	})
}

// isDiscussed reports whether the sentence around tokens[from:to] is about attacks.
func (m *marked) isDiscussed(from, to int32, language uint8) bool {
	const reach = 30
	return slices.ContainsFunc(m.marksBefore(from, reach), func(k mark) bool {
		return k.language == language && (k.classes.has(report) || k.classes.has(topic)) && !m.isInAddress(k)
	}) || slices.ContainsFunc(m.marksAfter(to, reach), func(k mark) bool {
		return k.language == language && k.classes.has(topic) && !m.isInAddress(k)
	})
}

// isInAddress reports whether a term is part of something like attacker@example.com.
func (m *marked) isInAddress(k mark) bool {
	start, end := m.tokens[k.from].start, m.tokens[k.to-1].end
	const joints = "./@"
	return start > 0 && strings.IndexByte(joints, m.text[start-1]) >= 0 ||
		end < len(m.text) && strings.IndexByte(joints, m.text[end]) >= 0 && m.startsLower(end+1)
}
