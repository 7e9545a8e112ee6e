//go:build !purego

package matrix

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// QuickRounds reports whether Quick differs from Exact on this processor.
func QuickRounds() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI }

func (l *Linear) apply(out, in Dense, rows int, s *Scratch) {
	if s.Precision == Quick && QuickRounds() {
		l.applyInBytes(out, in, rows, s)
	} else {
		l.applyInFloats(out, in, rows, s)
	}
}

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

func resize[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }

//go:noescape
func roundAVX512(dst *byte, row *levels, src *float32, n int)

// blockVNNI writes TileRows by Block outputs to c. Meanwhile it has the cache fetch from upcoming on.
//
//go:noescape
func blockVNNI(c *float32, a, b *byte, cStride, depth int, rows *levels, scales, totals, bias *[Block]float32, upcoming *byte)
