//go:build purego || !amd64

package matrix

// Coarseness returns the most that Quick rounds on this processor, against rounding to 8 bits.
func Coarseness() float32 { return 0 }

func (l *Linear) apply(out, in Dense, rows int, s *Scratch) { l.applyInFloats(out, in, rows, s) }
