package classifier

import (
	"slices"
	"testing"
)

func TestPriorIsBounded(t *testing.T) {
	if prior(1) != prior(shortPage) || prior(shortPage) <= prior(100) || prior(100) <= 0 || prior(1e6) != 0 {
		t.Error(prior(1), prior(shortPage), prior(100), prior(1e6))
	}
}

func TestSpread(t *testing.T) {
	const d, x = Doubt, Threshold
	for _, c := range []struct{ scores, want []float64 }{
		{nil, nil},
		{[]float64{d, d, d}, []float64{d, d, d}},
		{[]float64{d, 0, d, d, 1, d, 0, d}, []float64{d, 0, x, x, 1, x, 0, d}},
		{[]float64{0.9, 1, d / 2}, []float64{0.9, 1, d / 2}},
	} {
		got := slices.Clone(c.scores)
		if spread(got); !slices.Equal(got, c.want) {
			t.Errorf("%v became %v, want %v", c.scores, got, c.want)
		}
	}
}
