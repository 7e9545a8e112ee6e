package phrase

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"
)

// Language is a vocabulary for a grammar.
type Language struct {
	Order Order
	// Words lists the terms of each class, separated by commas. In a term,
	// "(a|b|)" is a choice, and a final "*" stands for any ending.
	Words map[string]string
}

// Lexicon is the keyword automaton of some languages.
//
// It is a trie without nodes: a state is the hash of the letters read so far, and
// one bit says that some term may begin with them. That is a tenth of the size of
// a real trie, so it is built in about a millisecond and stays in the cache. A bit
// that is set by chance costs one more step, and changes no result.
type Lexicon struct {
	orders          []Order // by language
	prefixes, terms stateFilter
	// firstSense gives the head of each term's list in senses.
	firstSense map[prefix]int32
	senses     []sense
}

// prefix is a state of the automaton.
type prefix uint64

const empty prefix = 1

func (p prefix) then(letter rune) prefix {
	const mixer = 0x9E3779B97F4A7C15
	return prefix(bits.RotateLeft64(uint64(p), 5)^uint64(letter)) * mixer
}

// stateFilter is a set of states that may also hold some that were never added.
type stateFilter struct {
	words []uint64
	shift int
}

func newStateFilter(size int) stateFilter {
	width := max(6, bits.Len(uint(size)))
	return stateFilter{make([]uint64, 1<<(width-6)), 64 - width}
}

func (f stateFilter) add(p prefix)      { f.words[p>>f.shift/64] |= 1 << (p >> f.shift % 64) }
func (f stateFilter) has(p prefix) bool { return f.words[p>>f.shift/64]&(1<<(p>>f.shift%64)) != 0 }

// sense is what a term means in one language.
type sense struct {
	classes  classSet
	next     int32 // 0 ends the list
	language uint8
}

// NewLexicon builds the automaton for languages.
func (g *Grammar) NewLexicon(languages []Language) (*Lexicon, error) {
	size := 0
	for _, language := range languages {
		for _, terms := range language.Words {
			size += len(terms)
		}
	}
	const bytesPerTerm = 5 // as written, where choices multiply them
	x := &Lexicon{
		prefixes:   newStateFilter(8 * size),
		terms:      newStateFilter(4 * size),
		firstSense: make(map[prefix]int32, size/bytesPerTerm),
		senses:     make([]sense, 1, 1+size/bytesPerTerm),
	}
	for i, language := range languages {
		x.orders = append(x.orders, language.Order)
		for name, terms := range language.Words {
			class, ok := g.classes[name]
			if !ok {
				return nil, fmt.Errorf("no phrase uses the class %q", name)
			}
			meaning := sense{language: uint8(i)}
			meaning.classes.add(class)
			for term := range strings.SplitSeq(terms, ",") {
				if err := x.insert(empty, term, meaning); err != nil {
					return nil, fmt.Errorf("class %s, term %q: %w", name, term, err)
				}
			}
		}
	}
	return x, nil
}

// insert adds every spelling of term after p.
func (x *Lexicon) insert(p prefix, term string, meaning sense) error {
	plain, rest, hasChoice := strings.Cut(term, "(")
	p = x.extend(p, plain)
	if !hasChoice {
		if strings.Contains(plain, "*") {
			p = p.then(anyEnding)
		}
		x.define(p, meaning)
		return nil
	}
	choices, rest, closed := strings.Cut(rest, ")")
	if !closed || strings.Contains(choices, "(") || strings.Contains(choices, "*") {
		return errors.New("a choice must be closed, and hold no other choice or *")
	}
	for choice := range strings.SplitSeq(choices, "|") {
		if err := x.insert(x.extend(p, choice), rest, meaning); err != nil {
			return err
		}
	}
	return nil
}

// extend adds the states that the letters of text lead through from p, and returns the last.
func (x *Lexicon) extend(p prefix, text string) prefix {
	for _, r := range text {
		if letter, kind := classify(r); kind >= alphabetic || r == atSign {
			p = p.then(letter)
			x.prefixes.add(p)
		}
	}
	return p
}

func (x *Lexicon) define(p prefix, meaning sense) {
	if x.terms.has(p) {
		meaning.next = x.firstSense[p]
	}
	for i := meaning.next; i != 0; i = x.senses[i].next {
		if s := &x.senses[i]; s.language == meaning.language {
			s.classes = s.classes.union(meaning.classes)
			return
		}
	}
	x.terms.add(p)
	x.firstSense[p] = int32(len(x.senses))
	x.senses = append(x.senses, meaning)
}
