package classifier

import (
	"example.com/plainview/internal/detect/classifier/matrix"
	"example.com/plainview/internal/detect/classifier/vector"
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

type layerNorm struct{ gain, bias []float32 }

// applyToSum sets row to the normalised sum of row and other.
func (n *layerNorm) applyToSum(row, other []float32) { vector.NormaliseSum(row, other, n.gain, n.bias) }

// pool writes the means of the first rows of features, and then their maxima.
func pool(pooled []float32, features matrix.Dense, rows int) {
	vector.Pool(pooled[:features.Stride], pooled[features.Stride:], features.Data[:rows*features.Stride])
}

// head turns a window's features into a logit.
type head struct {
	weights []float32
	bias    float32
}

func (h *head) logit(features []float32) float32 { return vector.Dot(h.weights, features) + h.bias }
