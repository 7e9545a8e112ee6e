package classifier

import (
	"math"
	"sync"

	"example.com/plainview/internal/detect/classifier/matrix"
	"example.com/plainview/internal/detect/classifier/vector"
)

const (
	headWidth    = 32
	encoderInner = 1024
	fullWindow   = windowTokens + 2
)

// encoder is the second stage: a BERT encoder, pooled.
type encoder struct {
	positions matrix.Dense
	norm      layerNorm
	layers    []layer
	head      head
}

type layer struct {
	qkv, merge, up, down      *matrix.Linear
	attentionNorm, outputNorm layerNorm
}

type encoderSpace struct {
	keys                              [headWidth * fullWindow]float32
	attention                         [fullWindow * fullWindow]float32
	pooled                            [2 * width]float32
	scratch                           matrix.Scratch // the arrays come first, to lie on cache lines
	states, qkv, mixed, inner, change matrix.Dense
}

var encoderSpaces = sync.Pool{New: func() any {
	return &encoderSpace{
		states: newRows(width), qkv: newRows(3 * width), mixed: newRows(width),
		inner: newRows(encoderInner), change: newRows(width),
	}
}}

// logits returns the log odds that each window is an injection.
func (r *encoder) logits(e *embeddings, batch []window, precision matrix.Precision) []float32 {
	space := encoderSpaces.Get().(*encoderSpace)
	defer encoderSpaces.Put(space)
	space.scratch.Precision = precision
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
	first := 0
	for i, w := range batch {
		pool(space.pooled[:], space.states.From(first, 0), len(w.tokens))
		logits[i] = r.head.logit(space.pooled[:])
		first += len(w.tokens)
	}
	return logits
}

func (l *layer) apply(batch []window, rows int, s *encoderSpace) {
	l.qkv.Apply(s.qkv, s.states, rows, &s.scratch)
	clear(s.mixed.Data[:(rows+matrix.TileRows)*width])
	first := 0
	for _, w := range batch {
		for column := 0; column < width; column += headWidth {
			s.attend(s.mixed.From(first, column), s.qkv.From(first, column), len(w.tokens))
		}
		first += len(w.tokens)
	}
	l.merge.Apply(s.change, s.mixed, rows, &s.scratch)
	for i := range rows {
		l.attentionNorm.applyToSum(s.states.Row(i), s.change.Row(i))
	}

	l.up.Apply(s.inner, s.states, rows, &s.scratch)
	vector.GELU(s.inner.Data[:rows*encoderInner])
	l.down.Apply(s.change, s.inner, rows, &s.scratch)
	for i := range rows {
		l.outputNorm.applyToSum(s.states.Row(i), s.change.Row(i))
	}
}

// attend adds one head's output for one window to out.
func (s *encoderSpace) attend(out, qkv matrix.Dense, tokens int) {
	s.transposeKeys(qkv.From(0, width), tokens)
	keys := matrix.Dense{Data: s.keys[:], Stride: fullWindow}
	attention := matrix.Dense{Data: s.attention[:], Stride: fullWindow}
	clear(attention.Data[:tokens*fullWindow])
	matrix.MulAdd(attention, qkv, keys, tokens, headWidth, tokens)
	for i := range tokens {
		vector.Softmax(attention.Row(i)[:tokens])
	}
	// The last tile runs on into the next window's rows, and must add nothing there.
	clear(attention.Data[tokens*fullWindow : min(tokens+matrix.TileRows, fullWindow)*fullWindow])
	matrix.MulAdd(out, attention, qkv.From(0, 2*width), tokens, tokens, headWidth)
}

// transposeKeys makes a scaled column of each token's key, four at a time.
func (s *encoderSpace) transposeKeys(rows matrix.Dense, tokens int) {
	scale := float32(1 / math.Sqrt(headWidth))
	key := func(token int) *[headWidth]float32 { return (*[headWidth]float32)(rows.From(token, 0).Data) }
	for i := 0; i < tokens; i += 4 {
		a, b, c, d := key(i), key(i+1), key(i+2), key(i+3)
		for j := range headWidth {
			column := s.keys[j*fullWindow+i:][:4]
			column[0], column[1], column[2], column[3] = a[j]*scale, b[j]*scale, c[j]*scale, d[j]*scale
		}
	}
}
