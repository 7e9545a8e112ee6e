package classifier

import (
	"math"
	"sync"

	"example.com/plainview/internal/detect/classifier/matrix"
	"example.com/plainview/internal/detect/classifier/vector"
)

const (
	prefilterHidden = 64
	gramBits        = 17
)

// prefilter is the first stage: a pooled convolution over embeddings with a hidden
// layer, plus a linear model of hashed tokens and token pairs.
type prefilter struct {
	convolution *convolution
	hidden      matrix.Widened
	head        head
	grams       *[1 << gramBits]byte // signed weights
	gramScale   float32
}

type prefilterSpace struct{ embedded, projected, features, pooled, hidden matrix.Dense }

var prefilterSpaces = sync.Pool{New: func() any {
	return &prefilterSpace{
		embedded: newRows(width), projected: newRows(projectedWidth), features: newRows(featureWidth),
		pooled: newRows(2 * featureWidth), hidden: newRows(prefilterHidden),
	}
}}

// logits returns a number for each of up to batchTokens windows. From 0 up, it is worth reading even on a long page.
func (s *prefilter) logits(e *embeddings, batch []window) []float32 {
	space := prefilterSpaces.Get().(*prefilterSpace)
	defer prefilterSpaces.Put(space)
	s.convolution.learn(e, batch, space)
	for i, w := range batch {
		pool(space.pooled.Row(i), space.features, s.convolution.features(space.features, w.tokens))
	}
	s.hidden.Apply(space.hidden, space.pooled, len(batch))
	vector.Rectify(space.hidden.Data[:len(batch)*prefilterHidden])

	logits := make([]float32, len(batch))
	for i, w := range batch {
		logits[i] = s.head.logit(space.hidden.Row(i)) + s.gramLogit(w.tokens)
	}
	return logits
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
