// Package slab hands out many small values from a few allocations.
package slab

// Of is a source of zero values of T. Its own zero value is ready for use.
// A block is freed only when none of its values is in use.
type Of[T any] struct {
	free []T
	size int
}

// Next returns a new zero value.
func (s *Of[T]) Next() *T {
	const first, largest = 8, 256
	if len(s.free) == 0 {
		s.size = min(max(first, 2*s.size), largest)
		s.free = make([]T, s.size)
	}
	v := &s.free[0]
	s.free = s.free[1:]
	return v
}
