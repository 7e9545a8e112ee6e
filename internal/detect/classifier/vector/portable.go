package vector

import (
	"math"
	"slices"
	"sync"
)

// rectifyPortable masks by the sign bit, since a branch would be mispredicted half of the time.
func rectifyPortable(values []float32) {
	for i, x := range values {
		bits := math.Float32bits(x)
		values[i] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
	}
}

func rectifySumPortable(values []float32, a, b, c []int16, step float32) {
	for i := range values {
		values[i] = step * float32(max(int32(a[i])+int32(b[i])+int32(c[i]), 0))
	}
}

func geluPortable(values []float32) {
	normal := normalCurve()
	for i, x := range values {
		values[i] = x * normal.at(x)
	}
}

func softmaxPortable(values []float32) {
	exp, highest := expCurve(), slices.Max(values)
	var sum float32
	for i, x := range values {
		values[i] = exp.at(max(x-highest, -curveReach))
		sum += values[i]
	}
	scale := 1 / sum
	for i := range values {
		values[i] *= scale
	}
}

func addAndMeasurePortable(values, other []float32) (sum, squares float32) {
	for i, x := range other[:len(values)] {
		x += values[i]
		values[i] = x
		sum += x
		squares += x * x
	}
	return sum, squares
}

func standardisePortable(values, gain, bias []float32, mean, scale float32) {
	gain, bias = gain[:len(values)], bias[:len(values)]
	for i, x := range values {
		values[i] = (x-mean)*scale*gain[i] + bias[i]
	}
}

func poolPortable(means, highest, rows []float32, count int) {
	copy(means, rows)
	copy(highest, rows)
	for i := 1; i < count; i++ {
		for j, x := range rows[i*len(means):][:len(means)] {
			means[j] += x
			highest[j] = max(highest[j], x)
		}
	}
	for j := range means {
		means[j] /= float32(count)
	}
}

func dotPortable(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// A curve samples a function from -curveReach to curveReach, and is flat beyond.
// Interpolating is several times faster than calling the math package.
type curve [2*curveReach*curveSteps + 1]struct{ value, slope float32 }

const (
	curveReach = 16
	curveSteps = 64 // for each unit
)

var (
	expCurve    = lazyCurve(math.Exp)
	normalCurve = lazyCurve(func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 })
)

func lazyCurve(f func(float64) float64) func() *curve {
	return sync.OnceValue(func() *curve {
		var c curve
		for i := range c {
			x := float64(i)/curveSteps - curveReach
			c[i].value, c[i].slope = float32(f(x)), float32(f(x+1.0/curveSteps)-f(x))
		}
		return &c
	})
}

func (c *curve) at(x float32) float32 {
	x = (x + curveReach) * curveSteps
	i := int(x)
	if uint(i) >= uint(len(c)) {
		return c[min(max(i, 0), len(c)-1)].value
	}
	return c[i].value + c[i].slope*(x-float32(i))
}
