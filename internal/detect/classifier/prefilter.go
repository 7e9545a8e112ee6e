package classifier

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/plainview/internal/detect/classifier/matrix"
	"example.com/plainview/internal/detect/classifier/vector"
)

const (
	prefilterWidth  = 64
	prefilterInner  = 128
	prefilterHidden = 64
	prefilterSpan   = 3 // tokens that the convolution sees
	gramBits        = 17
)

// prefilter is the first stage: a pooled convolution over embeddings with a hidden
// layer, plus a linear model of hashed tokens and token pairs.
type prefilter struct {
	project, convolve, hidden matrix.Linear
	head                      head
	grams                     *[1 << gramBits]byte // signed weights
	// projections holds each token's row of project, once it has been needed. The
	// table would add 4 MB to the file, and one page uses little of it.
	projections [1 << 16]atomic.Pointer[[prefilterWidth]float32]
	gramScale   float32
}

type prefilterSpace struct {
	scratch                                    matrix.Scratch // first, to lie on cache lines
	embedded, narrow, features, pooled, hidden matrix.Dense
}

var prefilterSpaces = sync.Pool{New: func() any {
	return &prefilterSpace{
		embedded: newRows(width), narrow: newRows(prefilterWidth), features: newRows(prefilterInner),
		pooled: newRows(2 * prefilterInner), hidden: newRows(prefilterHidden),
	}
}}

// logits returns a number for each window. From 0 up, it is worth reading even on a long page.
func (s *prefilter) logits(e *embeddings, batch []window, precision matrix.Precision) []float32 {
	space := prefilterSpaces.Get().(*prefilterSpace)
	defer prefilterSpaces.Put(space)
	s.projectNewTokens(e, batch, space)
	rows := 0
	for _, w := range batch {
		for _, t := range w.tokens {
			copy(space.narrow.Row(rows), s.projections[t].Load()[:])
			rows++
		}
	}
	space.scratch.Precision = precision
	// Its input is prefilterSpan rows wide, so each product runs on into the next rows.
	s.convolve.Apply(space.features, space.narrow, rows, &space.scratch)
	vector.Rectify(space.features.Data[:rows*prefilterInner])

	first := 0
	for i, w := range batch {
		pool(space.pooled.Row(i), space.features.From(first, 0), len(w.tokens)-prefilterSpan+1)
		first += len(w.tokens)
	}
	s.hidden.Apply(space.hidden, space.pooled, len(batch), &space.scratch)
	vector.Rectify(space.hidden.Data[:len(batch)*prefilterHidden])

	logits := make([]float32, len(batch))
	for i, w := range batch {
		logits[i] = s.head.logit(space.hidden.Row(i)) + s.gramLogit(w.tokens)
	}
	return logits
}

// projectNewTokens fills the table for a batch. It does not round, so a row is the same whichever page filled it.
func (s *prefilter) projectNewTokens(e *embeddings, batch []window, space *prefilterSpace) {
	var missing []token
	for _, w := range batch {
		for _, t := range w.tokens {
			if s.projections[t].Load() == nil && !slices.Contains(missing, t) {
				missing = append(missing, t)
			}
		}
	}
	if missing == nil {
		return
	}
	space.scratch.Precision = matrix.Exact
	rows := e.lookUp(space.embedded, []window{{tokens: missing}})
	s.project.Apply(space.narrow, space.embedded, rows, &space.scratch)
	for i, t := range missing {
		s.projections[t].Store((*[prefilterWidth]float32)(slices.Clone(space.narrow.Row(i)[:prefilterWidth])))
	}
}

func (s *prefilter) gramLogit(tokens []token) float32 {
	weight := func(before, t token) int {
		bucket := (uint32(before)<<16 + uint32(t)) * 0x2545F491 >> (32 - gramBits)
		return int(int8(s.grams[bucket]))
	}
	sum := 0
	for i, t := range tokens[1:] {
		sum += weight(noToken, t) + weight(tokens[i], t)
	}
	return s.gramScale * float32(float64(sum)/math.Sqrt(float64(len(tokens)-1)))
}
