//go:build !purego

package matrix

func tile(c, a, b []float32, cStride, aStride, bStride, depth int) {
	halfTileNEON(&c[0], &a[0], &b[0], cStride, aStride, bStride, depth)
	halfTileNEON(&c[TileCols/2], &a[0], &b[TileCols/2], cStride, aStride, bStride, depth)
}

func widen(dst []float32, src []byte, scales *[TileCols]float32) {
	widenNEON(&dst[0], &src[0], scales, len(src)/groupBytes)
}

//go:noescape
func halfTileNEON(c, a, b *float32, cStride, aStride, bStride, depth int)

//go:noescape
func widenNEON(dst *float32, src *byte, scales *[TileCols]float32, groups int)
