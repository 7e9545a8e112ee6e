//go:build !purego

package matrix

import (
	"slices"

	"golang.org/x/sys/cpu"
)

func multipliesBytes() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI }
func multipliesWords() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

// Coarseness returns the most that Quick rounds on this processor, against rounding to 8 bits.
func Coarseness() float32 {
	switch {
	case multipliesBytes():
		return 1
	case multipliesWords():
		return 1.0 / 16
	}
	return 0
}

func (l *Linear) apply(out, in Dense, rows int, s *Scratch) {
	switch {
	case s.Precision == Quick && multipliesBytes():
		l.applyInBytes(out, in, rows, s)
	case s.Precision == Quick && multipliesWords() && l.Depth <= deepestInWords:
		l.applyInWords(out, in, rows, s)
	default:
		l.applyInFloats(out, in, rows, s)
	}
}

func resize[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }
