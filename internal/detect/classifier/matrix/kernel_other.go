//go:build purego || !(amd64 || arm64)

package matrix

func tile(c, a, b []float32, cStride, aStride, bStride, depth int) {
	tilePortable(c, a, b, cStride, aStride, bStride, depth)
}

func widen(dst []float32, src []byte, scales *[TileCols]float32) { widenPortable(dst, src, scales) }
