package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(seed uint64, n int, spread float64) []float32 {
	r := rand.New(rand.NewPCG(seed, 0))
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(r.NormFloat64() * spread)
	}
	return values
}

// expect compares got with the definition of each of its elements.
func expect(t *testing.T, name string, got []float32, want func(i int) float64) {
	t.Helper()
	for i, x := range got {
		if w := want(i); !(math.Abs(float64(x)-w) <= 1e-4*(1+math.Abs(w))) {
			t.Fatalf("%s: element %d of %d is %v, want %v", name, i, len(got), x, w)
		}
	}
}

func total(n int, term func(i int) float64) (sum float64) {
	for i := range n {
		sum += term(i)
	}
	return sum
}

func TestDefinitions(t *testing.T) {
	for _, spread := range []float64{0.1, 3, 200} {
		for _, n := range []int{Lanes, 5 * Lanes, 384} {
			in := random(1, n, spread)
			x := func(i int) float64 { return float64(in[i]) }

			got := slices.Clone(in)
			Rectify(got)
			expect(t, "Rectify", got, func(i int) float64 { return max(x(i), 0) })

			words := make([]int16, 3*n)
			for i, x := range random(5, len(words), 200*spread) {
				words[i] = int16(int32(x))
			}
			RectifySum(got, words, words[n:], words[2*n:], 0.25)
			expect(t, "RectifySum", got, func(i int) float64 {
				return max(total(3, func(j int) float64 { return float64(words[j*n+i]) }), 0) / 4
			})

			got = slices.Clone(in)
			GELU(got)
			expect(t, "GELU", got, func(i int) float64 { return x(i) * math.Erfc(-x(i)/math.Sqrt2) / 2 })

			for _, length := range []int{1, n - 3, n} {
				got = slices.Clone(in)[:length]
				Softmax(got)
				expect(t, "Softmax", got, func(i int) float64 {
					return 1 / total(length, func(j int) float64 { return math.Exp(x(j) - x(i)) })
				})
			}

			other, gain, bias := random(2, n, spread), random(3, n, 1), random(4, n, 1)
			sum := func(i int) float64 { return x(i) + float64(other[i]) }
			mean := total(n, sum) / float64(n)
			deviation := math.Sqrt(total(n, func(i int) float64 { return (sum(i) - mean) * (sum(i) - mean) }) / float64(n))
			got = slices.Clone(in)
			NormaliseSum(got, other, gain, bias)
			expect(t, "NormaliseSum", got, func(i int) float64 { return (sum(i)-mean)/deviation*float64(gain[i]) + float64(bias[i]) })

			expect(t, "Dot", []float32{Dot(in, gain)}, func(int) float64 {
				return total(n, func(i int) float64 { return x(i) * float64(gain[i]) })
			})

			means, highest := make([]float32, n), make([]float32, n)
			Pool(means, highest, slices.Concat(in, other))
			expect(t, "Pool's means", means, func(i int) float64 { return sum(i) / 2 })
			expect(t, "Pool's maxima", highest, func(i int) float64 { return float64(max(in[i], other[i])) })
		}
	}
}

func replace[T any](t *testing.T, kernel *T, with T) {
	t.Helper()
	actual := *kernel
	t.Cleanup(func() { *kernel = actual })
	*kernel = with
}

func TestPortableKernels(t *testing.T) {
	replace(t, &rectify, rectifyPortable)
	replace(t, &rectifySum, rectifySumPortable)
	replace(t, &gelu, geluPortable)
	replace(t, &softmax, softmaxPortable)
	replace(t, &addAndMeasure, addAndMeasurePortable)
	replace(t, &standardise, standardisePortable)
	replace(t, &pool, poolPortable)
	replace(t, &dot, dotPortable)
	TestDefinitions(t)
}

func TestRaggedLengthPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a kernel was given part of a vector")
		}
	}()
	Rectify(make([]float32, Lanes+1))
}
