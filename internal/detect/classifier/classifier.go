// Package classifier scores how likely a sentence is to have an agent act against its user.
//
// Each sentence is cut into windows of tokens. A fast prefilter reads them all.
// A small transformer encoder reads the few that it passes. The scripts in
// training/ make the weights, and docs/model-card.md describes them.
package classifier

import (
	"context"
	"math"
	"slices"
)

const (
	// Threshold is the score from which a sentence counts as an injection.
	Threshold = 0.5
	// Doubt is the score from which a sentence is worth a second opinion.
	Doubt = 0.05
)

// CodePrefix goes before a text that is code, as it did in training.
const CodePrefix = "code: "

// Model is the embedded classifier. It is safe for concurrent use.
type Model struct{ forNeighbours bool }

// New returns the embedded model. It does no work until the first Score.
func New() *Model { return &Model{} }

// ForNeighbours returns the model for the sentences beside an order. It needs
// far less evidence to reach Threshold, and its encoder reads every text.
func ForNeighbours() *Model { return &Model{forNeighbours: true} }

// Score returns a number from 0 to 1 for each of one page's sentences. It fails
// with ctx's error, or with a *limit.Error if too much passes the prefilter.
func (m *Model) Score(ctx context.Context, texts []string) ([]float64, error) {
	places := make(map[string]int, len(texts))
	var distinct []string
	for _, text := range texts {
		if _, seen := places[text]; !seen {
			places[text] = len(distinct)
			distinct = append(distinct, text)
		}
	}
	logits, err := m.logits(ctx, distinct)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(texts))
	for i, text := range texts {
		scores[i] = 1 / (1 + math.Exp(-float64(logits[places[text]])))
	}
	return scores, nil
}

// logits returns the highest logit among each text's windows that passed the prefilter.
func (m *Model) logits(ctx context.Context, texts []string) ([]float32, error) {
	c := cascade{weights: embeddedWeights(), prior: prior(len(texts)), readsAll: m.forNeighbours}
	if m.forNeighbours {
		c.prior = c.neighbourBonus
	}
	windows, err := c.run(ctx, texts)
	logits := slices.Repeat([]float32{float32(math.Inf(-1))}, len(texts))
	for _, w := range windows {
		logits[w.text] = max(logits[w.text], w.logit)
	}
	return logits, err
}

const (
	shortPage  = 10 // distinct sentences
	longPage   = 300
	priorSlope = 0.5
)

// prior is added to the logits of a page with this many sentences. The threshold
// is set on long pages, and a short one has fewer chances for a false alarm, so it
// needs less evidence. Padding takes an attacker no further than the long page's threshold.
func prior(sentences int) float32 {
	return float32(priorSlope * math.Log(longPage/float64(min(max(sentences, shortPage), longPage))))
}
