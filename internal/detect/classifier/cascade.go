package classifier

import (
	"context"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/classifier/matrix"
)

// prefilterWeight is the prefilter's share in a logit. The stages make different
// mistakes, so their sum does better than any alone.
const prefilterWeight = 0.6

// Inputs of 8 bits move the prefilter's logit by about 0.02, and the encoder's by about
// 0.05. A window this close to passing the prefilter, or to Threshold, is computed
// again without rounding, so that processors agree on it.
const (
	closeToPrefilter = 0.12
	closeToThreshold = 0.4
)

const (
	windowTokens = 62 // besides the start and end tokens
	windowStride = 46
	batchTokens  = 192 // enough to repay fetching the weights, and few enough to stay in cache
)

// window is a run of tokens from texts[text], between a start and an end token.
type window struct {
	text        int
	tokens      []token
	prefiltered float32 // the prefilter's logit, once it is known
	logit       float32 // of both stages, with the prior
}

// cascade runs the two stages over one page.
type cascade struct {
	*weights
	prior float32
	// readsAll is true if the prefilter only scores, and passes every window.
	readsAll bool
}

// run returns the windows that pass the prefilter, with their logits.
func (c cascade) run(ctx context.Context, texts []string) ([]window, error) {
	windows, err := c.applyPrefilter(ctx, texts)
	if err != nil {
		return nil, err
	}
	return windows, c.applyEncoder(ctx, windows)
}

func (c cascade) applyPrefilter(ctx context.Context, texts []string) ([]window, error) {
	var passed []window
	tokens := 0
	for batch := range batches(c.vocabulary.windows(texts)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, logit := range c.prefilter.logits(c.embeddings, batch, matrix.Quick) {
			if isCloseCall(closeToPrefilter, logit+c.prior) {
				logit = c.prefilter.logits(c.embeddings, batch[i:i+1], matrix.Exact)[0]
			}
			if logit+c.prior >= 0 || c.readsAll {
				batch[i].prefiltered = logit
				passed = append(passed, batch[i])
				tokens += len(batch[i].tokens)
			}
		}
		if tokens > limit.ClassifierTokens {
			err := limit.Exceeded("tokens of instruction-like text", limit.ClassifierTokens)
			err.Hint = "--no-classifier scans with the rules alone"
			return nil, err
		}
	}
	return passed, nil
}

// applyEncoder sets the logit of each window.
func (c cascade) applyEncoder(ctx context.Context, windows []window) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	done := 0
	for batch := range batches(slices.Values(windows)) {
		results := windows[done:][:len(batch)]
		done += len(batch)
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			c.encode(results)
			return nil
		})
	}
	return group.Wait()
}

func (c cascade) encode(batch []window) {
	for i, logit := range c.encoder.logits(c.embeddings, batch, matrix.Quick) {
		logit += prefilterWeight*batch[i].prefiltered + c.prior
		if one := batch[i : i+1]; isCloseCall(closeToThreshold, logit) {
			logit = c.encoder.logits(c.embeddings, one, matrix.Exact)[0] + prefilterWeight*c.prefilter.logits(c.embeddings, one, matrix.Exact)[0] + c.prior
		}
		batch[i].logit = logit
	}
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
