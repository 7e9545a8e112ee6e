// Package vector holds the steps of a network that are not products of matrices,
// with vector instructions where the processor has them.
//
// Lengths are multiples of Lanes, unless a function says otherwise.
package vector

import "math"

// Lanes is how many numbers are worked on at once.
const Lanes = 8

// Rectify zeroes the negative values.
func Rectify(values []float32) { rectify(whole(values)) }

// RectifySum sets each value to step times the sum of a, b and c, or to zero if that is negative.
func RectifySum(values []float32, a, b, c []int16, step float32) {
	n := len(whole(values))
	rectifySum(values, a[:n], b[:n], c[:n], step)
}

// GELU multiplies each value by the normal distribution's share below it.
func GELU(values []float32) { gelu(whole(values)) }

// Softmax turns logits into shares. There may be any number of them, and it
// overwrites the slice's spare room up to a multiple of Lanes.
func Softmax(logits []float32) {
	padded := logits[:(len(logits)+Lanes-1)&-Lanes]
	for i := len(logits); i < len(padded); i++ {
		padded[i] = -math.MaxFloat32 / 2
	}
	softmax(whole(padded))
}

// NormaliseSum adds other to values, brings them to a mean of 0 and a variance
// of 1, multiplies them by gain and adds bias.
func NormaliseSum(values, other, gain, bias []float32) {
	n := len(whole(values))
	sum, squares := addAndMeasure(values, other[:n])
	mean := sum / float32(n)
	scale := float32(1 / math.Sqrt(float64(squares/float32(n)-mean*mean)+1e-12))
	standardise(values, gain[:n], bias[:n], mean, scale)
}

// Pool writes the mean and the maximum of each column of rows, which are as wide as means.
func Pool(means, highest, rows []float32) {
	width := len(whole(means))
	_ = rows[width-1] // there must be a row
	pool(means, highest[:width], rows, len(rows)/width)
}

// Dot returns the sum of the products of a and the start of b.
func Dot(a, b []float32) float32 { return dot(whole(a), b[:len(a)]) }

// whole keeps the kernels from running past the end of a slice.
func whole(values []float32) []float32 {
	if len(values) == 0 || len(values)%Lanes != 0 {
		panic("vector: the length is not a positive multiple of Lanes")
	}
	return values
}
