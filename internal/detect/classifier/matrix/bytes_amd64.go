//go:build !purego

package matrix

// applyInBytes rounds each row of in to 256 levels.
func (l *Linear) applyInBytes(out, in Dense, rows int, s *Scratch) {
	s.bytes, s.levels = resize(s.bytes, rows*l.Depth), resize(s.levels, rows)
	for row := range rows {
		roundAVX512(&s.bytes[row*l.Depth], &s.levels[row], &in.Data[row*in.Stride:][:l.Depth][0], l.Depth)
	}
	size := Block * l.Depth
	for col := 0; col < len(l.Scales); col += Block {
		weights := l.Bytes[col*l.Depth:]
		s.block = append(s.block[:0], weights[:size]...) // embedded weights do not lie on cache lines
		scales, totals, bias := (*[Block]float32)(l.Scales[col:]), (*[Block]float32)(l.Totals[col:]), (*[Block]float32)(l.Bias[col:])
		for row := 0; row < rows; row += TileRows {
			sums := out.Data[row*out.Stride+col:][:(TileRows-1)*out.Stride+Block]
			upcoming := &weights[min(size+row/TileRows%4*size/4, len(weights)-1)] // a quarter of the next block
			blockVNNI(&sums[0], &s.bytes[row*l.Depth], &s.block[0], out.Stride, l.Depth, &s.levels[row], scales, totals, bias, upcoming)
		}
	}
}

//go:noescape
func roundAVX512(dst *byte, row *levels, src *float32, n int)

// blockVNNI writes TileRows by Block outputs to c. Meanwhile it has the cache fetch from upcoming on.
//
//go:noescape
func blockVNNI(c *float32, a, b *byte, cStride, depth int, rows *levels, scales, totals, bias *[Block]float32, upcoming *byte)
