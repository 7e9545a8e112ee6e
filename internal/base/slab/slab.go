// Package slab hands out many small values from a few allocations.
package slab

import (
	"iter"
	"slices"
	"sync"
)

// Of is a source of zero values of T. Its own zero value is ready for use.
// Its memory is freed only when none of its values is in use.
type Of[T any] struct {
	blocks [][]T
	used   int // blocks
	free   []T // the rest of the last of those
}

// Next returns a new zero value.
func (s *Of[T]) Next() *T {
	if len(s.free) == 0 {
		s.grow()
	}
	v := &s.free[0]
	s.free = s.free[1:]
	return v
}

func (s *Of[T]) grow() {
	const smallest, doublings = 16, 4
	if s.used == len(s.blocks) {
		// The allocator rounds a size up, by as much as an eighth. That room is used too.
		block := slices.Grow([]T(nil), smallest<<min(s.used, doublings))
		s.blocks = append(s.blocks, block[:cap(block)])
	}
	s.free = s.blocks[s.used]
	s.used++
}

func (s *Of[T]) handedOut(block int) []T {
	if block == s.used-1 {
		return s.blocks[block][:len(s.blocks[block])-len(s.free)]
	}
	return s.blocks[block]
}

// All yields the values in the order in which they were handed out.
func (s *Of[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for block := range s.used {
			values := s.handedOut(block)
			for i := range values {
				if !yield(&values[i]) {
					return
				}
			}
		}
	}
}

// Reset takes every value back. None of them may be used again.
func (s *Of[T]) Reset() {
	// What only a very large page needs is not worth keeping for the next.
	const mostKept = 128
	if len(s.blocks) > mostKept {
		*s = Of[T]{}
		return
	}
	for block := range s.used {
		clear(s.handedOut(block))
	}
	s.used, s.free = 0, nil
}

// Pool lends slabs for values that do not outlive a call, which spares the
// garbage collector most of its work. Its zero value is ready for concurrent use.
type Pool[T any] struct{ pool sync.Pool }

// Get returns a slab that has handed out nothing.
func (p *Pool[T]) Get() *Of[T] {
	if s, ok := p.pool.Get().(*Of[T]); ok {
		return s
	}
	return new(Of[T])
}

// Put takes a slab back, with all its values.
func (p *Pool[T]) Put(s *Of[T]) {
	s.Reset()
	p.pool.Put(s)
}
