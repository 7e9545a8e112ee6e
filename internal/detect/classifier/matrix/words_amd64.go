//go:build !purego

package matrix

const (
	wordCols = TileCols / 2 // as many sums of a row as two AVX2 registers hold
	// deepestInWords keeps a sum of words of 8,192 times weights of 128 within 32 bits.
	deepestInWords = 2047
)

// applyInWords rounds each row of in to at least 12 bits and a sign.
func (l *Linear) applyInWords(out, in Dense, rows int, s *Scratch) {
	s.words, s.steps = resize(s.words, rows*l.Depth), resize(s.steps, rows)
	for row := range rows {
		roundAVX2(&s.words[row*l.Depth], &s.steps[row], &in.Data[row*in.Stride:][:l.Depth][0], l.Depth)
	}
	s.pairs = resize(s.pairs, l.Depth*wordCols)
	for col := 0; col < len(l.Scales); col += wordCols {
		strip := l.Bytes[col/TileCols*TileCols*l.Depth:][:TileCols*l.Depth]
		pairAVX2(&s.pairs[0], &strip[col%TileCols*groupRows], l.Depth/groupRows)
		scales, bias := (*[wordCols]float32)(l.Scales[col:]), (*[wordCols]float32)(l.Bias[col:])
		for row := 0; row < rows; row += TileRows {
			sums := out.Data[row*out.Stride+col:][:(TileRows-1)*out.Stride+wordCols]
			wordsAVX2(&sums[0], &s.words[row*l.Depth], &s.pairs[0], out.Stride, l.Depth, &s.steps[row], scales, bias)
		}
	}
}

// roundAVX2 writes src as multiples of a step, which is a power of two.
//
//go:noescape
func roundAVX2(dst *int16, step, src *float32, n int)

// pairAVX2 widens wordCols columns of each group into two pairs of rows.
//
//go:noescape
func pairAVX2(dst *int16, src *byte, groups int)

// wordsAVX2 writes TileRows by wordCols outputs to c.
//
//go:noescape
func wordsAVX2(c *float32, a, b *int16, cStride, depth int, steps *float32, scales, bias *[wordCols]float32)
