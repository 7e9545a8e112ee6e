package matrix

import (
	"bytes"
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

func TestLinear(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 30 {
		rows, depth, cols := TileRows*(1+r.IntN(3)), Block*(1+r.IntN(7)), Block*(1+r.IntN(3))
		// Rows overlap, and each spans exactly 256 levels, so that rounding loses nothing.
		in := Dense{wholeNumbers(r, rows*depth), Block}
		for i := 0; i < len(in.Data); i += Block {
			in.Data[i+r.IntN(Block/2)], in.Data[i+Block/2+r.IntN(Block/2)] = -100, 155
		}
		l := Linear{depth, make([]byte, depth*cols), wholeNumbers(r, cols), make([]float32, cols), wholeNumbers(r, cols)}
		out := Dense{wholeNumbers(r, (rows+1)*(cols+3)), cols + 3}
		want := slices.Clone(out.Data)
		for row := range rows {
			copy(want[row*out.Stride:], l.Bias)
		}
		for col := range cols {
			for k := range depth {
				weight := int8(r.Uint32())
				l.Bytes[col/TileCols*TileCols*depth+k/groupRows*groupBytes+col%TileCols*groupRows+k%groupRows] = byte(weight)
				l.Totals[col] += float32(weight) * l.Scales[col]
				for row := range rows {
					want[row*out.Stride+col] += in.Data[row*in.Stride+k] * float32(weight) * l.Scales[col]
				}
			}
		}
		l.Apply(out, in, rows-r.IntN(TileRows), &Scratch{Precision: Precision(round % 2)})
		if !slices.Equal(out.Data, want) {
			t.Fatalf("wrong product for %d by %d by %d", rows, depth, cols)
		}
	}
}

func TestLinearOfEvenRows(t *testing.T) {
	ones := slices.Repeat([]float32{1}, Block)
	l := Linear{Block, bytes.Repeat([]byte{1}, Block*Block), ones, slices.Repeat([]float32{Block}, Block), ones}
	for _, x := range []float32{0, -2} {
		out := Dense{make([]float32, TileRows*Block), Block}
		l.Apply(out, Dense{slices.Repeat([]float32{x}, Block), 0}, TileRows, &Scratch{Precision: Quick})
		if want := x*Block + 1; slices.Min(out.Data) != want || slices.Max(out.Data) != want {
			t.Errorf("got %v, want %v", out.Row(0), want)
		}
	}
}

// The largest inputs and weights must not overflow an integer sum, however deep the layer.
func TestLinearOfExtremes(t *testing.T) {
	const x, weight = -1.99999, -128
	ones, zeros := slices.Repeat([]float32{1}, Block), make([]float32, Block)
	for _, depth := range []int{2048 - Block, 2048, 4096} {
		total := float32(weight * depth)
		l := Linear{depth, bytes.Repeat([]byte{weight & 0xFF}, depth*Block), ones, slices.Repeat([]float32{total}, Block), zeros}
		out := Dense{make([]float32, TileRows*Block), Block}
		l.Apply(out, Dense{slices.Repeat([]float32{x}, depth), 0}, TileRows, &Scratch{Precision: Quick})
		if want := x * total; slices.Min(out.Data) < 0.999*want || slices.Max(out.Data) > 1.001*want {
			t.Errorf("at depth %d got %v, want %v", depth, out.Row(0), want)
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

func BenchmarkLinear(b *testing.B) {
	const rows, depth, cols = 128, 384, 1024
	out, in := Dense{make([]float32, rows*cols), cols}, Dense{make([]float32, rows*depth), depth}
	zeros := make([]float32, cols)
	l, scratch := Linear{depth, make([]byte, depth*cols), zeros, zeros, zeros}, &Scratch{Precision: Quick}
	for b.Loop() {
		l.Apply(out, in, rows, scratch)
	}
	b.ReportMetric(rows*depth*cols*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "multiplications/ns")
}
