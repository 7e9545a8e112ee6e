//go:build !purego

package matrix

import "golang.org/x/sys/cpu"

func tile(c, a, b []float32, cStride, aStride, bStride, depth int) {
	switch {
	case cpu.X86.HasAVX512F:
		tileAVX512(&c[0], &a[0], &b[0], cStride, aStride, bStride, depth)
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		halfTileAVX2(&c[0], &a[0], &b[0], cStride, aStride, bStride, depth)
		halfTileAVX2(&c[TileCols/2], &a[0], &b[TileCols/2], cStride, aStride, bStride, depth)
	default:
		tilePortable(c, a, b, cStride, aStride, bStride, depth)
	}
}

func widen(dst []float32, src []byte, scales *[TileCols]float32) {
	if cpu.X86.HasAVX2 {
		widenAVX2(&dst[0], &src[0], scales, len(src)/groupBytes)
	} else {
		widenPortable(dst, src, scales)
	}
}

//go:noescape
func tileAVX512(c, a, b *float32, cStride, aStride, bStride, depth int)

//go:noescape
func halfTileAVX2(c, a, b *float32, cStride, aStride, bStride, depth int)

//go:noescape
func widenAVX2(dst *float32, src *byte, scales *[TileCols]float32, groups int)
