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

// training/cascade.py mirrors these.
const (
	// prefilterWeight is the prefilter's share in a logit. The stages make different
	// mistakes, so their sum does better than any alone.
	prefilterWeight = 0.5
	// reach is how far short of passing the prefilter a sentence may be, and still be tried between its neighbours.
	reach = 4
	// alonePenalty comes off the prefilter's logit for a sentence that is also read between its neighbours.
	// That reading is the surer one. This one is kept so that padding cannot hide a plain order.
	alonePenalty = 3
)

// Inputs of 8 bits move the encoder's logit by about 0.05. A window this close to
// Threshold is computed again without rounding, so that processors agree on it.
const closeToThreshold = 0.4

const (
	windowTokens = 62 // besides the start and end tokens
	windowStride = 46
	batchTokens  = 192 // enough to repay fetching the weights, and few enough to stay in cache
	// screenedWindows go to the prefilter together, so that their new tokens fill whole tiles.
	screenedWindows = 128
)

// window is a run of tokens, between a start and an end token.
type window struct {
	text        int // an index of what it was cut from
	tokens      []token
	isWide      bool    // it holds a sentence's neighbours too
	own         float32 // the prefilter's logit for the sentence alone
	prefiltered float32 // the prefilter's logit that counts for this window
	logit       float32 // of both stages, with the bonus
}

func (w window) length() int { return len(w.tokens) }

// cascade runs the two stages over one page.
type cascade struct {
	*weights
	// leniency is added to a logit to pass the prefilter, and bonus to reach the threshold.
	leniency, bonus float32
}

// screen returns, by text, the windows that are within reach of passing the prefilter.
func (c cascade) screen(ctx context.Context, texts []string) (map[int][]window, error) {
	near := map[int][]window{}
	for batch := range batches(c.vocabulary.windows(texts), screenedWindows, func(window) int { return 1 }) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, logit := range c.prefilter.logits(c.embeddings, batch) {
			if w := batch[i]; logit+c.leniency >= -reach {
				w.own = logit
				near[w.text] = append(near[w.text], w)
			}
		}
	}
	return near, nil
}

// applyPrefilter returns the windows of the settings that pass the prefilter.
func (c cascade) applyPrefilter(ctx context.Context, settings []setting) ([]window, error) {
	var passed []window
	tokens := 0
	for i, s := range settings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, w := range s.windows {
			w.text = i
			for _, each := range c.passing(w, c.vocabulary.between(s.before, w.tokens, s.after)) {
				passed, tokens = append(passed, each), tokens+len(each.tokens)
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

// passing returns which of w, and of w between its neighbours, pass the prefilter.
func (c cascade) passing(w window, wide []token) (passed []window) {
	if w.prefiltered = w.own; len(wide) > len(w.tokens) {
		w.prefiltered -= alonePenalty
		wider := window{text: w.text, tokens: wide, isWide: true, own: w.own}
		wider.prefiltered = (w.own + c.prefilter.logits(c.embeddings, []window{wider})[0]) / 2
		if wider.prefiltered+c.leniency >= 0 {
			passed = append(passed, wider)
		}
	}
	if w.prefiltered+c.leniency >= 0 {
		passed = append(passed, w)
	}
	return passed
}

// applyEncoder sets the logit of each window.
func (c cascade) applyEncoder(ctx context.Context, windows []window) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	done := 0
	for batch := range batches(slices.Values(windows), batchTokens, window.length) {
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
		rest := prefilterWeight*batch[i].prefiltered + c.bonus
		if max(logit+rest, -logit-rest) < closeToThreshold*matrix.Coarseness() {
			logit = c.encoder.logits(c.embeddings, batch[i:i+1], matrix.Exact)[0]
		}
		batch[i].logit = logit + rest
	}
}

// batches groups windows whose sizes add up to at most room.
func batches(windows iter.Seq[window], room int, size func(window) int) iter.Seq[[]window] {
	return func(yield func([]window) bool) {
		var batch []window
		used := 0
		for w := range windows {
			if used+size(w) > room {
				if !yield(batch) {
					return
				}
				batch, used = make([]window, 0, len(batch)), 0
			}
			batch = append(batch, w)
			used += size(w)
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}
