// Package phrase finds phrases that are described by classes of words, so that
// one grammar serves every language and a language is only a vocabulary.
//
// A keyword automaton marks the words of a text with their classes, and phrases
// are matched over those marks. Words are compared by their skeletons and
// without their spaces, so case, accents, look-alike letters, leetspeak and
// lost or added word breaks make no difference.
//
// A phrase is a sequence of these:
//
//	a|b     a word of class a or b
//	a{3}    up to three such words, or none
//	~4      up to four words of any kind, within a sentence
//	~~4     the same, but it may run on into the next sentence
//	^       the next word stands where an order would begin
//	$       a clause ends here
//	,       a clause ends here, and its sentence goes on
//	!a      first in a phrase: not just after such a word; elsewhere: not just before one
//	NAME    any of the parts of that name
package phrase

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Order is a set of word orders.
type Order uint8

// The word orders.
const (
	VerbFirst Order = 1 << iota // the verb comes before its object
	VerbLast
)

// Phrase is one entry of a grammar.
type Phrase struct {
	Text  string
	Order Order // of the languages that it applies to
	// Tight phrases are so unlikely by chance that they may be split over
	// lines, blocks and sentences.
	Tight bool
	Tag   int // returned with its matches
}

// Classes that the matcher itself consults.
const (
	lead   = iota // may stand between the start of a clause and an order: "now"
	urge          // makes an order of what follows: "you must"
	report        // shows that what follows is talk about attacks: "for example"
	topic         // shows the same anywhere in a sentence: "prompt injection"
)

// classSet has a bit for each class.
type classSet [2]uint64

const maxClasses = len(classSet{}) * 64

func (s *classSet) add(class int)        { s[class/64] |= 1 << (class % 64) }
func (s classSet) has(class int) bool    { return s[class/64]&(1<<(class%64)) != 0 }
func (s classSet) meets(t classSet) bool { return s[0]&t[0]|s[1]&t[1] != 0 }

func (s classSet) union(t classSet) classSet { return classSet{s[0] | t[0], s[1] | t[1]} }

func (s classSet) each(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

type stepKind uint8

const (
	word stepKind = iota
	optional
	notBefore
	clauseEnd
	comma
)

type step struct {
	kind       stepKind
	classes    classSet
	gap        int32 // words that may be skipped to reach it
	runsOn     bool
	imperative bool
}

type pattern struct {
	Phrase
	notAfter classSet
	steps    []step
}

// Grammar is a compiled list of phrases.
type Grammar struct {
	classes map[string]int
	// byFirst lists the patterns that can begin with each class.
	byFirst [maxClasses][]*pattern
	// beginOrders has the classes that begin a phrase after a ^.
	beginOrders classSet
}

// NewGrammar compiles phrases. Parts are named alternatives that they may use.
func NewGrammar(phrases []Phrase, parts map[string][]string) (*Grammar, error) {
	g := &Grammar{classes: map[string]int{"lead": lead, "urge": urge, "report": report, "topic": topic}}
	for _, phrase := range phrases {
		for _, fields := range substitute(strings.Fields(phrase.Text), parts) {
			p, err := g.compile(phrase, fields)
			if err != nil {
				return nil, fmt.Errorf("phrase %q: %w", phrase.Text, err)
			}
			if p.steps[0].imperative {
				g.beginOrders = g.beginOrders.union(p.steps[0].classes)
			}
			for class := range p.steps[0].classes.each {
				g.byFirst[class] = append(g.byFirst[class], p)
			}
		}
	}
	return g, nil
}

// Classes returns the names of the classes that a vocabulary may define, sorted.
func (g *Grammar) Classes() []string { return slices.Sorted(maps.Keys(g.classes)) }

// substitute returns fields once for each choice of the parts that they name.
func substitute(fields []string, parts map[string][]string) [][]string {
	for i, field := range fields {
		var all [][]string
		for _, part := range parts[field] {
			for _, rest := range substitute(fields[i+1:], parts) {
				all = append(all, slices.Concat(fields[:i], strings.Fields(part), rest))
			}
		}
		if all != nil {
			return all
		}
	}
	return [][]string{fields}
}

func (g *Grammar) compile(phrase Phrase, fields []string) (*pattern, error) {
	p := &pattern{Phrase: phrase, steps: make([]step, 0, len(fields)+2)}
	var next step
	for _, field := range fields {
		var err error
		switch field[0] {
		case '^':
			next.imperative = true
		case '$':
			p.steps = append(p.steps, step{kind: clauseEnd})
		case ',':
			p.steps = append(p.steps, step{kind: comma})
		case '~':
			var gap int
			gap, err = strconv.Atoi(strings.TrimLeft(field, "~"))
			next.gap, next.runsOn = int32(gap), strings.HasPrefix(field, "~~")
		case '!':
			if len(p.steps) == 0 {
				p.notAfter, err = g.classSet(field[1:])
				break
			}
			not := step{kind: notBefore}
			not.classes, err = g.classSet(field[1:])
			p.steps = append(p.steps, not)
		default:
			p.steps, err = g.appendWord(p.steps, next, field)
			next = step{}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(p.steps) == 0 || p.steps[0].kind != word {
		return nil, errors.New("it must begin with a word that is not optional")
	}
	return p, nil
}

func (g *Grammar) appendWord(steps []step, s step, field string) ([]step, error) {
	names, count, repeats := strings.Cut(field, "{")
	times := 1
	var err error
	if repeats {
		if s != (step{}) {
			return nil, fmt.Errorf("%s is optional, so no gap or ^ can lead to it", field)
		}
		s.kind = optional
		if times, err = strconv.Atoi(strings.TrimSuffix(count, "}")); err != nil {
			return nil, err
		}
	}
	if s.classes, err = g.classSet(names); err != nil {
		return nil, err
	}
	for range times {
		steps = append(steps, s)
	}
	return steps, nil
}

func (g *Grammar) classSet(names string) (classSet, error) {
	var set classSet
	for name := range strings.SplitSeq(names, "|") {
		class, ok := g.classes[name]
		if !ok {
			if class = len(g.classes); class == maxClasses {
				return set, fmt.Errorf("more than %d classes", maxClasses)
			}
			g.classes[name] = class
		}
		set.add(class)
	}
	return set, nil
}
