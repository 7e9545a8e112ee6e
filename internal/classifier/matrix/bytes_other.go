//go:build purego || !amd64

package matrix

// QuickRounds reports whether Quick differs from Exact on this processor.
func QuickRounds() bool { return false }

func (l *Linear) apply(out, in Dense, rows int, s *Scratch) { l.applyInFloats(out, in, rows, s) }
