package decode

import "sync"

const upper, lower, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", "0123456789"

// A sieve translates some bytes and drops the rest. Every reading goes through
// several, and a table has no branches for mixed text to mispredict.
type sieve struct{ to, kept [256]byte }

func (s *sieve) add(from, to byte) { s.to[from], s.kept[from] = to, 1 }

func (s *sieve) apply(text string) []byte {
	out, n := make([]byte, len(text)), 0
	for i := range len(text) {
		out[n] = s.to[text[i]]
		n += int(s.kept[text[i]])
	}
	return out[:n]
}

var folding = sync.OnceValue(func() *sieve {
	const from, to = upper + lower + digits, upper + upper + digits
	s := &sieve{}
	for i := range len(from) {
		s.add(from[i], to[i])
	}
	return s
})

var rotation = sync.OnceValue(func() *[256]byte {
	var table [256]byte
	for c := range table {
		table[c] = byte(c)
	}
	for i := range len(upper) {
		table[upper[i]], table[lower[i]] = upper[(i+13)%26], lower[(i+13)%26]
	}
	return &table
})
