package classifier

import (
	"math"
	"slices"
	"sync/atomic"

	"example.com/plainview/internal/detect/classifier/matrix"
	"example.com/plainview/internal/detect/classifier/vector"
)

const (
	projectedWidth = 64
	featureWidth   = 128
	span           = 3 // tokens that the convolution sees
	termStep       = 1.0 / 1024
)

// terms are what a token adds to each feature from each place in the span, in multiples of termStep.
type terms [span][featureWidth]int16

// convolution projects each token, and makes features of every three in a row. Both steps are
// linear, so a feature is a sum of terms that each depend on one token only.
type convolution struct {
	project matrix.Widened
	places  [span]matrix.Widened // the first has the bias
	// known is filled as tokens are met. The whole table would triple the weights file, and one page uses little of it.
	known [1 << 16]atomic.Pointer[terms]
}

func newConvolution(project, convolve *matrix.Linear) *convolution {
	c, whole := &convolution{project: project.Widen()}, convolve.Widen()
	for place, weights := range slices.Collect(slices.Chunk(whole.Weights, projectedWidth*featureWidth)) {
		c.places[place] = matrix.Widened{Weights: weights, Bias: make([]float32, featureWidth)}
	}
	c.places[0].Bias = whole.Bias
	return c
}

// features writes a row for each span of tokens, which learn must have met, and returns how many there are.
func (c *convolution) features(out matrix.Dense, tokens []token) int {
	first, second := c.known[tokens[0]].Load(), c.known[tokens[1]].Load()
	for i, t := range tokens[span-1:] {
		third := c.known[t].Load()
		vector.RectifySum(out.Row(i), first[0][:], second[1][:], third[2][:], termStep)
		first, second = second, third
	}
	return len(tokens) - span + 1
}

// learn stores the terms of a batch's new tokens.
func (c *convolution) learn(e *embeddings, batch []window, s *prefilterSpace) {
	var missing []token
	for _, w := range batch {
		for _, t := range w.tokens {
			if c.known[t].Load() == nil {
				missing = append(missing, t)
			}
		}
	}
	slices.Sort(missing)
	for tokens := range slices.Chunk(slices.Compact(missing), batchTokens) {
		c.computeTerms(e, tokens, s)
	}
}

func (c *convolution) computeTerms(e *embeddings, tokens []token, s *prefilterSpace) {
	rows := e.lookUp(s.embedded, []window{{tokens: tokens}})
	c.project.Apply(s.projected, s.embedded, rows)
	found := make([]terms, rows)
	for place := range span {
		c.places[place].Apply(s.features, s.projected, rows)
		for row := range rows {
			into := &found[row][place]
			for i, x := range (*[featureWidth]float32)(s.features.Row(row)) {
				into[i] = inSteps(x)
			}
		}
	}
	for row, t := range tokens {
		c.known[t].Store(&found[row])
	}
}

// inSteps rounds a term. A test checks that the weights give none that is too large.
func inSteps(term float32) int16 {
	return int16(int32(term/termStep+(0.5-math.MinInt16)) + math.MinInt16)
}
