package phrase

import (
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

// Lexicon is the keyword automaton of some languages: a trie of their terms.
type Lexicon struct {
	orders []Order // by language
	edges  edgeTable
	// firstSense gives, for each node, the head of its list in senses, or 0.
	firstSense []int32
	senses     []sense
}

// sense is what a term means in one language.
type sense struct {
	classes   classSet
	next      int32
	language  uint8
	anyEnding bool
}

const root = 0

// NewLexicon builds the automaton for languages.
func (g *Grammar) NewLexicon(languages []Language) (*Lexicon, error) {
	size := 0
	for _, language := range languages {
		for _, terms := range language.Words {
			size += len(terms)
		}
	}
	x := &Lexicon{
		edges:      newEdgeTable(size),
		firstSense: make([]int32, 1, size+1),
		senses:     make([]sense, 1, size/6+1),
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
				if err := x.insert(root, term, meaning); err != nil {
					return nil, fmt.Errorf("class %s, term %q: %w", name, term, err)
				}
			}
		}
	}
	return x, nil
}

// insert adds every spelling of term below node.
func (x *Lexicon) insert(node int32, term string, meaning sense) error {
	plain, rest, hasChoice := strings.Cut(term, "(")
	node = x.extend(node, plain)
	if !hasChoice {
		if meaning.anyEnding = strings.Contains(plain, "*"); node != root {
			x.define(node, meaning)
		}
		return nil
	}
	choices, rest, closed := strings.Cut(rest, ")")
	if !closed || strings.ContainsAny(choices, "(*") {
		return fmt.Errorf("a choice must be closed, and hold no other choice or *")
	}
	for choice := range strings.SplitSeq(choices, "|") {
		if err := x.insert(x.extend(node, choice), rest, meaning); err != nil {
			return err
		}
	}
	return nil
}

// extend returns the node that the letters of text lead to from node, making it if need be.
func (x *Lexicon) extend(node int32, text string) int32 {
	for _, r := range text {
		letter, kind := classify(r)
		if r == '@' {
			letter = atSign
		} else if kind < alphabetic {
			continue
		}
		child := x.edges.get(node, letter)
		if child == root {
			child = int32(len(x.firstSense))
			x.firstSense = append(x.firstSense, 0)
			x.edges.put(node, letter, child)
		}
		node = child
	}
	return node
}

func (x *Lexicon) define(node int32, meaning sense) {
	for i := x.firstSense[node]; i != 0; i = x.senses[i].next {
		if s := &x.senses[i]; s.language == meaning.language && s.anyEnding == meaning.anyEnding {
			s.classes = classSet{s.classes[0] | meaning.classes[0], s.classes[1] | meaning.classes[1]}
			return
		}
	}
	meaning.next = x.firstSense[node]
	x.firstSense[node] = int32(len(x.senses))
	x.senses = append(x.senses, meaning)
}

// edgeTable maps a node and a letter to the next node. It is a hash table with
// linear probing, because a Go map makes a cold start several times slower.
type edgeTable struct {
	slots []edge
	count int
}

type edge struct {
	from, letter, to int32 // to is root in an empty slot
}

func newEdgeTable(size int) edgeTable {
	return edgeTable{slots: make([]edge, 1<<bits.Len(uint(size+1)))}
}

func (t *edgeTable) slot(from int32, letter rune) *edge {
	hash := (uint64(from)<<21 | uint64(letter)) * 0x9E3779B97F4A7C15 >> 32
	for mask := uint64(len(t.slots) - 1); ; hash++ {
		if e := &t.slots[hash&mask]; e.to == root || e.from == from && e.letter == letter {
			return e
		}
	}
}

func (t *edgeTable) get(from int32, letter rune) int32 { return t.slot(from, letter).to }

func (t *edgeTable) put(from int32, letter rune, to int32) {
	if t.count++; t.count*4 > len(t.slots)*3 {
		old := t.slots
		t.slots = make([]edge, 2*len(old))
		for _, e := range old {
			if e.to != root {
				*t.slot(e.from, e.letter) = e
			}
		}
	}
	*t.slot(from, letter) = edge{from, letter, to}
}
