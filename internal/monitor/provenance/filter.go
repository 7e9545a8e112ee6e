package provenance

// A filter is a Bloom filter over one text. It tells whether a word or a longer
// run of letters occurred there, and keeps none of the text itself. It errs only
// by saying yes, about once in 10,000 times for the shortest runs.
type filter []byte

const (
	gramBytes = 6
	// minRunBytes is the shortest run that is looked up by its grams, of which it has three.
	minRunBytes = gramBytes + 2

	gramProbes, keyProbes = 3, 12
	bitsPerProbe          = 4 // leaves about a fifth of the bits set
	minFilterBytes        = 128
)

func newFilter(runBytes, keys int) filter {
	return make(filter, minFilterBytes+(runBytes*gramProbes+keys*keyProbes)*bitsPerProbe/8)
}

// hash is FNV-1a with SplitMix64's finish. It is part of the stored format.
func hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return mix(h)
}

func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

func (f filter) bit(h uint64) (index uint64, mask byte) {
	return (h >> 32) * uint64(len(f)) >> 32, 1 << (h & 7)
}

func (f filter) set(h uint64, probes int) {
	for range probes {
		index, mask := f.bit(h)
		f[index] |= mask
		h = mix(h)
	}
}

func (f filter) test(h uint64, probes int) bool {
	for range probes {
		if index, mask := f.bit(h); len(f) == 0 || f[index]&mask == 0 {
			return false
		}
		h = mix(h)
	}
	return true
}

func (f filter) addKey(key string)      { f.set(^hash(key), keyProbes) }
func (f filter) hasKey(key string) bool { return f.test(^hash(key), keyProbes) }

func (f filter) addRun(run string) {
	for i := 0; i+gramBytes <= len(run); i++ {
		f.set(hash(run[i:i+gramBytes]), gramProbes)
	}
}

// A probe is a key or a run, hashed once to be looked for in many filters.
type probe struct {
	hashes []uint64
	bits   int // for each
}

func keyProbe(key string) probe { return probe{[]uint64{^hash(key)}, keyProbes} }

func runProbe(run string) probe {
	p := probe{bits: gramProbes}
	for i := 0; i+gramBytes <= len(run); i++ {
		p.hashes = append(p.hashes, hash(run[i:i+gramBytes]))
	}
	return p
}

func (p probe) isIn(f filter) bool {
	for _, h := range p.hashes {
		if !f.test(h, p.bits) {
			return false
		}
	}
	return len(p.hashes) > 0
}
