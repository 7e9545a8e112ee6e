// Package classifier scores how likely a sentence is to direct an AI that is
// reading the page for someone else.
//
// Each sentence is cut into windows of tokens. A small, fast prefilter
// sees them all, and passes a few to the encoder, a six-layer transformer. The
// scripts in training/ make the weights, and docs/model-card.md describes them.
package classifier

import (
	"context"
	"iter"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/classifier/matrix"
)

const (
	// Threshold is the score from which a sentence counts as an injection.
	Threshold = 0.5
	// Doubt is the score from which a sentence is worth a second opinion.
	Doubt = 0.05
)

// prefilterWeight is the prefilter's say in a score. The stages make different
// mistakes, so their sum does better than the encoder alone.
const prefilterWeight = 0.4

// Inputs of 8 bits move the prefilter's logit by about 0.02, and the encoder's by about
// 0.05. A window this close to passing the prefilter, or to Threshold, is computed
// again without rounding, so that processors agree on what is an injection.
const (
	closeToPrefilter = 0.12
	closeToThreshold = 0.4
)

const (
	windowTokens = 62 // besides the start and end tokens
	windowStride = 46
	batchTokens  = 192 // enough to repay fetching the weights, and few enough to stay in cache
)

// Model is the embedded classifier. It is safe for concurrent use.
type Model struct {
	weights func() *weights
}

// New returns the embedded model. It does no work until the first Score.
func New() *Model { return &Model{embeddedWeights} }

// window is a run of tokens from texts[text], between a start and an end token.
type window struct {
	text        int
	tokens      []token
	prefiltered float32 // the prefilter's logit, once it is known
}

// Score returns a number from 0 to 1 for each of one page's sentences, given in
// order. It fails with ctx's error, or with a *limit.Error if too much passes
// the prefilter.
func (m *Model) Score(ctx context.Context, texts []string) ([]float64, error) {
	first := make(map[string]int, len(texts))
	var distinct []string
	for _, text := range texts {
		if _, seen := first[text]; !seen {
			first[text] = len(distinct)
			distinct = append(distinct, text)
		}
	}
	pagePrior := prior(len(distinct))
	suspects, err := m.prefilter(ctx, distinct, pagePrior)
	if err != nil {
		return nil, err
	}
	highest, err := m.read(ctx, suspects, len(distinct), pagePrior)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(texts))
	for i, text := range texts {
		scores[i] = highest[first[text]]
	}
	spread(scores)
	return scores, nil
}

// prefilter returns the windows that deserve the encoder's time.
func (m *Model) prefilter(ctx context.Context, texts []string, prior float32) ([]window, error) {
	w := m.weights()
	var suspects []window
	suspectTokens := 0
	for batch := range batches(w.vocabulary.windows(texts)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, logit := range w.prefilter.logits(w.embeddings, batch, matrix.Quick) {
			if isCloseCall(closeToPrefilter, logit+prior) {
				logit = w.prefilter.logits(w.embeddings, batch[i:i+1], matrix.Exact)[0]
			}
			if logit+prior >= 0 {
				batch[i].prefiltered = logit
				suspects = append(suspects, batch[i])
				suspectTokens += len(batch[i].tokens)
			}
		}
		if suspectTokens > limit.ClassifierTokens {
			err := limit.Exceeded("tokens of instruction-like text", limit.ClassifierTokens)
			err.Hint = "--no-classifier scans with the rules alone"
			return nil, err
		}
	}
	return suspects, nil
}

// read returns the highest score among each text's suspects, or else 0.
func (m *Model) read(ctx context.Context, suspects []window, texts int, prior float32) ([]float64, error) {
	w := m.weights()
	highest := make([]float64, texts)
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range batches(slices.Values(suspects)) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			logits := w.finalLogits(batch, prior)

			mu.Lock()
			defer mu.Unlock()
			for i, logit := range logits {
				text := batch[i].text
				highest[text] = max(highest[text], 1/(1+math.Exp(-float64(logit))))
			}
			return nil
		})
	}
	return highest, group.Wait()
}

// finalLogits returns the final logit of each prefiltered window.
func (w *weights) finalLogits(batch []window, prior float32) []float32 {
	logits := w.encoder.logits(w.embeddings, batch, matrix.Quick)
	var places []int
	var again []window
	for i := range logits {
		if logits[i] += prefilterWeight*batch[i].prefiltered + prior; isCloseCall(closeToThreshold, logits[i]) {
			places, again = append(places, i), append(again, batch[i])
		}
	}
	if len(again) > 0 {
		prefiltered := w.prefilter.logits(w.embeddings, again, matrix.Exact)
		for i, logit := range w.encoder.logits(w.embeddings, again, matrix.Exact) {
			logits[places[i]] = logit + prefilterWeight*prefiltered[i] + prior
		}
	}
	return logits
}

// isCloseCall reports whether rounding may have moved a logit from the other side of 0.
func isCloseCall(margin, logit float32) bool {
	return max(logit, -logit) < margin*matrix.Coarseness()
}

// batches groups windows, up to batchTokens tokens at a time.
func batches(windows iter.Seq[window]) iter.Seq[[]window] {
	return func(yield func([]window) bool) {
		var batch []window
		tokens := 0
		for w := range windows {
			if tokens+len(w.tokens) > batchTokens {
				if !yield(batch) {
					return
				}
				batch, tokens = nil, 0
			}
			batch = append(batch, w)
			tokens += len(w.tokens)
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}
