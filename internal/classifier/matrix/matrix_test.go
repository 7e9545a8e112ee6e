package matrix

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// wholeNumbers have exact sums and products, so every kernel must agree to the bit.
func wholeNumbers(r *rand.Rand, n int) []float32 {
	numbers := make([]float32, n)
	for i := range numbers {
		numbers[i] = float32(r.IntN(15) - 7)
	}
	return numbers
}

func TestMulAddQuantised(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		rows, depth, cols := TileRows*(1+r.IntN(3)), 1+r.IntN(2*panelRows+9), TileCols*(1+r.IntN(3))
		a := Dense{wholeNumbers(r, rows*(depth+5)), 1 + r.IntN(depth+5)}
		b := Quantised{depth, make([]byte, depth*cols), wholeNumbers(r, cols)}
		for i := range b.Bytes {
			b.Bytes[i] = byte(r.Uint32())
		}
		c := Dense{wholeNumbers(r, (rows+1)*(cols+3)), cols + 3}
		want := slices.Clone(c.Data)
		for row := range rows {
			for col := range cols {
				for k := range depth {
					weight := int8(b.Bytes[(col/TileCols*depth+k)*TileCols+col%TileCols])
					want[row*c.Stride+col] += a.Data[row*a.Stride+k] * float32(weight) * b.Scales[col]
				}
			}
		}
		MulAddQuantised(c, a, b, rows, new(Panel))
		if !slices.Equal(c.Data, want) {
			t.Fatalf("wrong product for %d by %d by %d", rows, depth, cols)
		}
	}
}

func TestTileMatchesPortable(t *testing.T) {
	const cStride, aStride, bStride, depth = 40, 21, 77, 19
	r := rand.New(rand.NewPCG(3, 4))
	a, b := wholeNumbers(r, TileRows*aStride), wholeNumbers(r, depth*bStride)
	got := wholeNumbers(r, TileRows*cStride)
	want := slices.Clone(got)
	tile(got, a, b, cStride, aStride, bStride, depth)
	tilePortable(want, a, b, cStride, aStride, bStride, depth)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShortViewPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a kernel was given a view that is too short")
		}
	}()
	whole := Dense{make([]float32, TileRows*TileCols), TileCols}
	MulAdd(whole.From(0, 1), whole, whole, TileRows, 1, TileCols)
}

func BenchmarkMulAddQuantised(b *testing.B) {
	const rows, depth, cols = 128, 384, 1024
	c, a := Dense{make([]float32, rows*cols), cols}, Dense{make([]float32, rows*depth), depth}
	weights, panel := Quantised{depth, make([]byte, depth*cols), make([]float32, cols)}, new(Panel)
	for b.Loop() {
		MulAddQuantised(c, a, weights, rows, panel)
	}
	b.ReportMetric(rows*depth*cols*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "multiplications/ns")
}
