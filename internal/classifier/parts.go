package classifier

import (
	"math"

	"example.com/plainview/internal/classifier/matrix"
)

const (
	width     = 384 // of a token's vector
	codeWidth = 4   // how many of those numbers one byte stands for
)

// newRows returns room for a batch, and for the rows that whole tiles reach past its end.
func newRows(columns int) matrix.Dense {
	return matrix.Dense{Data: make([]float32, (batchTokens+2*matrix.TileRows)*columns), Stride: columns}
}

// embeddings are product-quantised: a token's vector is its scale times the
// codebook entries that its codes name.
type embeddings struct {
	codes    []byte
	scales   packedFloats
	codebook [256][codeWidth]float32
}

// lookUp writes an unscaled row for each token of the batch, and returns how many there are.
func (e *embeddings) lookUp(out matrix.Dense, batch []window) int {
	const codes = width / codeWidth
	rows := 0
	for _, w := range batch {
		for _, t := range w.tokens {
			row := (*[width]float32)(out.Row(rows))
			for i, code := range (*[codes]byte)(e.codes[int(t)*codes:]) {
				*(*[codeWidth]float32)(row[i*codeWidth:]) = e.codebook[code]
			}
			rows++
		}
	}
	return rows
}

// linear is a fully connected layer.
type linear struct {
	weights matrix.Quantised
	bias    []float32
}

func (l *linear) apply(out, in matrix.Dense, rows int, panel *matrix.Panel) {
	for i := range rows {
		copy(out.Row(i), l.bias)
	}
	// Spare rows are computed too, and must not build up to slow or infinite values.
	clear(out.From(rows, 0).Data[:matrix.TileRows*out.Stride])
	matrix.MulAddQuantised(out, in, l.weights, rows, panel)
}

type layerNorm struct{ gain, bias []float32 }

// applyToSum sets row to the normalised sum of row and other.
func (n *layerNorm) applyToSum(row, other []float32) {
	other, gain, bias := other[:len(row)], n.gain[:len(row)], n.bias[:len(row)]
	var sum, squares float32
	for i := range row {
		x := row[i] + other[i]
		row[i] = x
		sum += x
		squares += x * x
	}
	mean := sum / width
	scale := float32(1 / math.Sqrt(float64(squares/width-mean*mean)+1e-12))
	for i, x := range row {
		row[i] = (x-mean)*scale*gain[i] + bias[i]
	}
}

// head turns features into a logit.
type head struct {
	weights []float32
	bias    float32
}

func (h *head) logit(features []float32) float32 {
	sum := h.bias
	for i, weight := range h.weights {
		sum += weight * features[i]
	}
	return sum
}

// pool writes the mean of in's first rows to out, and then their maximum.
func pool(out []float32, in matrix.Dense, rows int) {
	sums, highest := out[:in.Stride], out[in.Stride:][:in.Stride]
	copy(sums, in.Row(0))
	copy(highest, in.Row(0))
	for i := 1; i < rows; i++ {
		for j, x := range in.Row(i) {
			sums[j] += x
			highest[j] = max(highest[j], x)
		}
	}
	for j := range sums {
		sums[j] /= float32(rows)
	}
}

// relu zeroes negative values. It masks by the sign bit, since a branch would
// be mispredicted half of the time.
func relu(values []float32) {
	for i, x := range values {
		bits := math.Float32bits(x)
		values[i] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
	}
}
