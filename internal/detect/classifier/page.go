package classifier

import "math"

// A sentence's page bears on its score in two ways.

const (
	shortPage  = 10 // distinct sentences
	longPage   = 300
	priorSlope = 0.75
)

// prior is added to the logits of a page with this many sentences. Each one is
// a chance for a false alarm, so at the same risk for the page, a short one can
// be judged on less evidence. It stops falling at longPage, so that padding
// gains an attacker no more than that.
func prior(sentences int) float32 {
	return float32(priorSlope * math.Log(longPage/float64(min(max(sentences, shortPage), longPage))))
}

// spread raises each run of doubtful sentences that holds an injection to
// Threshold, since an attack often takes several sentences and only one is
// plain. It never flags a page that had nothing flagged.
func spread(scores []float64) {
	join := func(i, neighbour int) {
		if scores[neighbour] >= Threshold && scores[i] >= Doubt {
			scores[i] = max(scores[i], Threshold)
		}
	}
	for i := 1; i < len(scores); i++ {
		join(i, i-1)
	}
	for i := len(scores) - 2; i >= 0; i-- {
		join(i, i+1)
	}
}
