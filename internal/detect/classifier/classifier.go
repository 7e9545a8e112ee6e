// Package classifier scores how likely a sentence is to have an agent act against its user.
//
// Each sentence is cut into windows of tokens. A fast prefilter reads them all.
// A small transformer encoder reads the few that it passes, alone and between their
// neighbours. The scripts in training/ make the weights, and docs/model-card.md describes them.
package classifier

import (
	"context"
	"math"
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
	return m.ScoreInContext(ctx, texts, func(int) bool { return false })
}

// ScoreInContext is Score for sentences in their order. continues reports whether text i is in one passage with the text before it.
func (m *Model) ScoreInContext(ctx context.Context, texts []string, continues func(i int) bool) ([]float64, error) {
	read, places := distinct(texts)
	c := m.cascade(len(read))
	near, err := c.screen(ctx, read)
	if err != nil {
		return nil, err
	}
	settings, indexes := settingsOf(texts, continues, places, near)
	windows, err := c.applyPrefilter(ctx, settings)
	if err != nil {
		return nil, err
	}
	if err := c.applyEncoder(ctx, windows); err != nil {
		return nil, err
	}
	for _, w := range windows {
		settings[w.text].note(w)
	}

	scores := make([]float64, len(texts))
	for i, index := range indexes {
		if index < 0 {
			continue
		}
		s := &settings[index]
		isExplainedBy := func(j int) bool { return indexes[j] >= 0 && settings[indexes[j]].explains(s) }
		logit := s.logit()
		if s.before != "" && isExplainedBy(i-1) || s.after != "" && isExplainedBy(i+1) {
			logit = s.alone
		}
		scores[i] = 1 / (1 + math.Exp(-float64(logit)))
	}
	return scores, nil
}

func (m *Model) cascade(sentences int) cascade {
	w := embeddedWeights()
	if m.forNeighbours {
		return cascade{w, float32(math.Inf(1)), w.neighbourBonus}
	}
	return cascade{w, shortPageLeniency * shortness(sentences), 0}
}

const (
	shortPage = 10 // distinct sentences
	longPage  = 300
	// shortPageLeniency lets more of a short page reach the encoder, since that costs little.
	shortPageLeniency = 1.5
)

// shortness goes from 1 for a short page to 0 for a long one.
func shortness(sentences int) float32 {
	return float32(math.Log(longPage/float64(min(max(sentences, shortPage), longPage))) / math.Log(longPage/shortPage))
}
