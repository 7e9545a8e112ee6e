package property

import (
	"iter"
	"math/bits"
)

// Set is a set of longhand properties. Its words are fields, which stay in registers as an array would not.
type Set struct{ low, middle, high uint64 }

func setOf(longhand int) Set {
	var words [3]uint64
	words[longhand/64] = 1 << (longhand % 64)
	return Set{words[0], words[1], words[2]}
}

// Union returns what is in either set.
func (s Set) Union(t Set) Set { return Set{s.low | t.low, s.middle | t.middle, s.high | t.high} }

// Intersect returns what is in both sets.
func (s Set) Intersect(t Set) Set { return Set{s.low & t.low, s.middle & t.middle, s.high & t.high} }

// Without returns what is in s and not in t.
func (s Set) Without(t Set) Set { return Set{s.low &^ t.low, s.middle &^ t.middle, s.high &^ t.high} }

// IsEmpty reports whether s holds nothing.
func (s Set) IsEmpty() bool { return s.low|s.middle|s.high == 0 }

// Overlaps reports whether something is in both sets.
func (s Set) Overlaps(t Set) bool { return !s.Intersect(t).IsEmpty() }

func (s Set) longhands() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range [...]uint64{s.low, s.middle, s.high} {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
