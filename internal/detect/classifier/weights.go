package classifier

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"

	"example.com/plainview/internal/detect/classifier/matrix"
)

// weightsFile is a run of sections, each a little-endian uint32 length and that
// many bytes, in the order that training/export.py writes and parseWeights reads.
//
//go:embed weights.bin
var weightsFile []byte

var embeddedWeights = sync.OnceValue(func() *weights { return parseWeights(weightsFile) })

type weights struct {
	vocabulary *vocabulary
	embeddings *embeddings
	prefilter  *prefilter
	// neighbourBonus is added to the logit of a sentence beside an order.
	neighbourBonus float32
	encoder        *encoder
}

// parseWeights leaves the large tables where they lie, and copies only the
// short vectors of floats and the prefilter's small matrices.
func parseWeights(file []byte) *weights {
	s := sections{file}
	return &weights{
		&vocabulary{cells: s.next(), scores: s.next()},
		&embeddings{codes: s.next(), scales: s.next(), codebook: s.codebook()},
		s.prefilter(), s.floats()[0], s.encoder(),
	}
}

func (s *sections) prefilter() *prefilter {
	return &prefilter{
		convolution: newConvolution(s.linear(), s.linear()),
		hidden:      s.linear().Widen(), head: s.head(), grams: (*[1 << gramBits]byte)(s.next()), gramScale: s.floats()[0],
	}
}

func (s *sections) encoder() *encoder {
	e := &encoder{positions: matrix.Dense{Data: s.floats(), Stride: width}, norm: s.norm(), head: s.head()}
	for len(s.rest) > 0 {
		e.layers = append(e.layers, layer{
			qkv: s.linear(), merge: s.linear(), attentionNorm: s.norm(),
			up: s.linear(), down: s.linear(), outputNorm: s.norm(),
		})
	}
	return e
}

type sections struct{ rest []byte }

func (s *sections) next() []byte {
	section := s.rest[4:][:binary.LittleEndian.Uint32(s.rest)]
	s.rest = s.rest[4+len(section):]
	return section
}

func (s *sections) floats() []float32 {
	packed := packedFloats(s.next())
	floats := make([]float32, len(packed)/4)
	for i := range floats {
		floats[i] = packed.at(i)
	}
	return floats
}

func (s *sections) linear() *matrix.Linear {
	bytes, scales := s.next(), s.floats()
	return &matrix.Linear{Depth: len(bytes) / len(scales), Bytes: bytes, Scales: scales, Totals: s.floats(), Bias: s.floats()}
}

func (s *sections) codebook() (codebook [256][codeWidth]float32) {
	for i, x := range s.floats() {
		codebook[i/codeWidth][i%codeWidth] = x
	}
	return codebook
}

func (s *sections) norm() layerNorm { return layerNorm{gain: s.floats(), bias: s.floats()} }

func (s *sections) head() head { return head{weights: s.floats(), bias: s.floats()[0]} }

// packedFloats are little-endian float32 values.
type packedFloats []byte

func (p packedFloats) at(i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(p[4*i:]))
}
