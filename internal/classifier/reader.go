package classifier

import (
	"math"
	"slices"
	"sync"

	"example.com/plainview/internal/classifier/matrix"
)

const (
	headWidth   = 32
	readerInner = 1024
	fullWindow  = windowTokens + 2
)

// reader is the second stage: a BERT encoder, pooled.
type reader struct {
	positions matrix.Dense
	norm      layerNorm
	layers    []layer
	head      head
}

type layer struct {
	qkv, merge, up, down      linear
	attentionNorm, outputNorm layerNorm
}

type readerSpace struct {
	keys                              [headWidth * fullWindow]float32
	attention                         [fullWindow * fullWindow]float32
	panel                             matrix.Panel // the arrays come first, to lie on cache lines
	states, qkv, mixed, inner, change matrix.Dense
}

var readerSpaces = sync.Pool{New: func() any {
	return &readerSpace{
		states: newRows(width), qkv: newRows(3 * width), mixed: newRows(width),
		inner: newRows(readerInner), change: newRows(width),
	}
}}

// logits returns the log odds that each window is an injection.
func (r *reader) logits(e *embeddings, batch []window, space *readerSpace) []float32 {
	rows := e.lookUp(space.states, batch)
	row := 0
	for _, w := range batch {
		for position, t := range w.tokens {
			state, scale := space.states.Row(row), e.scales.at(int(t))
			for i := range state {
				state[i] *= scale
			}
			r.norm.applyToSum(state, r.positions.Row(position))
			row++
		}
	}
	for i := range r.layers {
		r.layers[i].apply(batch, rows, space)
	}

	logits := make([]float32, len(batch))
	var pooled [2 * width]float32
	first := 0
	for i, w := range batch {
		pool(pooled[:], space.states.From(first, 0), len(w.tokens))
		logits[i] = r.head.logit(pooled[:])
		first += len(w.tokens)
	}
	return logits
}

func (l *layer) apply(batch []window, rows int, s *readerSpace) {
	l.qkv.apply(s.qkv, s.states, rows, &s.panel)
	clear(s.mixed.Data[:(rows+matrix.TileRows)*width])
	first := 0
	for _, w := range batch {
		for column := 0; column < width; column += headWidth {
			s.attend(s.mixed.From(first, column), s.qkv.From(first, column), len(w.tokens))
		}
		first += len(w.tokens)
	}
	l.merge.apply(s.change, s.mixed, rows, &s.panel)
	for i := range rows {
		l.attentionNorm.applyToSum(s.states.Row(i), s.change.Row(i))
	}

	l.up.apply(s.inner, s.states, rows, &s.panel)
	gelu(s.inner.Data[:rows*readerInner])
	l.down.apply(s.change, s.inner, rows, &s.panel)
	for i := range rows {
		l.outputNorm.applyToSum(s.states.Row(i), s.change.Row(i))
	}
}

// attend adds one head's output for one window to out.
func (s *readerSpace) attend(out, qkv matrix.Dense, tokens int) {
	scale := float32(1 / math.Sqrt(headWidth))
	for i := range tokens {
		for j, x := range qkv.From(i, width).Data[:headWidth] {
			s.keys[j*fullWindow+i] = x * scale
		}
	}
	keys := matrix.Dense{Data: s.keys[:], Stride: fullWindow}
	attention := matrix.Dense{Data: s.attention[:], Stride: fullWindow}
	clear(attention.Data[:tokens*fullWindow])
	matrix.MulAdd(attention, qkv, keys, tokens, headWidth, tokens)
	for i := range tokens {
		softmax(attention.Row(i)[:tokens])
	}
	// The last tile runs on into the next window's rows, and must add nothing there.
	clear(attention.Data[tokens*fullWindow : min(tokens+matrix.TileRows, fullWindow)*fullWindow])
	matrix.MulAdd(out, attention, qkv.From(0, 2*width), tokens, tokens, headWidth)
}

func softmax(values []float32) {
	exp, highest := expCurve(), slices.Max(values)
	var sum float32
	for i, x := range values {
		values[i] = exp.at(x - highest)
		sum += values[i]
	}
	scale := 1 / sum
	for i := range values {
		values[i] *= scale
	}
}

func gelu(values []float32) {
	normal := normalCurve()
	for i, x := range values {
		values[i] = x * normal.at(x)
	}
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
