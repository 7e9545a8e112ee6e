// Package matrix multiplies float32 matrices, with vector instructions where
// the processor has them.
package matrix

// Products are computed in tiles of this size.
const (
	TileRows = 4
	TileCols = 32
)

// Dense is a view of row-major numbers. Row i starts at Data[i*Stride], and
// rows may overlap.
type Dense struct {
	Data   []float32
	Stride int
}

// From returns the view whose first element is m's at row and col.
func (m Dense) From(row, col int) Dense { return Dense{m.Data[row*m.Stride+col:], m.Stride} }

// Row returns row i.
func (m Dense) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Stride] }

// MulAdd adds the product of a (rows by depth) and b (depth by cols) to c. It
// rounds rows and cols up to whole tiles, and panics if a view is too short.
func MulAdd(c, a, b Dense, rows, depth, cols int) {
	for col := 0; col < cols; col += TileCols {
		right := b.Data[col:][:(depth-1)*b.Stride+TileCols]
		for row := 0; row < rows; row += TileRows {
			left := a.Data[row*a.Stride:][:(TileRows-1)*a.Stride+depth]
			sums := c.Data[row*c.Stride+col:][:(TileRows-1)*c.Stride+TileCols]
			tile(sums, left, right, c.Stride, a.Stride, b.Stride, depth)
		}
	}
}

// tilePortable adds one tile of the product of a and b to c.
func tilePortable(c, a, b []float32, cStride, aStride, bStride, depth int) {
	for row := range TileRows {
		left := a[row*aStride:][:depth]
		for col := 0; col < TileCols; col += 4 {
			sums := c[row*cStride+col:][:4]
			s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
			for k, x := range left {
				right := b[k*bStride+col:][:4]
				s0, s1, s2, s3 = s0+x*right[0], s1+x*right[1], s2+x*right[2], s3+x*right[3]
			}
			sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
		}
	}
}
