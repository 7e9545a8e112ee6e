package matrix

// Block divides the depth and the width of every Linear.
const Block = 2 * TileCols

const (
	groupRows  = 4 // as many bytes as processors multiply and add in one lane
	groupBytes = groupRows * TileCols
	// panelRows is how many rows of weights are widened at a time, so that they
	// stay in the first-level cache.
	panelRows = 192
)

// Linear is a fully connected layer with 8-bit weights.
type Linear struct {
	Depth int
	// Bytes are signed. They lie in strips of TileCols columns, a strip in groups
	// of four rows, and a group column by column.
	Bytes []byte
	// For each column: the scale of its bytes, the sum of its scaled weights, and its bias.
	Scales, Totals, Bias []float32
}

// Precision says whether a layer's input may be rounded.
type Precision uint8

const (
	// Exact multiplies in float32.
	Exact Precision = iota
	// Quick rounds each row of the input on processors that multiply integers faster:
	// to bytes with AVX-512 VNNI, and to 16-bit words with AVX2. Elsewhere it is Exact.
	Quick
)

// Scratch is space for one goroutine's calls of Apply.
type Scratch struct {
	panel [panelRows * TileCols]float32

	block  []byte // of weights
	bytes  []byte // of the input
	levels []levels

	pairs []int16 // of weights
	words []int16 // of the input
	steps []float32

	Precision Precision
}

// levels are the lowest value of a rounded row, and what one step of a byte adds to that.
type levels [2]float32

// Apply sets out to the layer's output for the first rows of in. It rounds rows
// up to whole tiles, and panics if a view is too short.
func (l *Linear) Apply(out, in Dense, rows int, s *Scratch) {
	if l.Depth%Block != 0 {
		panic("matrix: the depth is not a multiple of Block")
	}
	l.apply(out, in, wholeTiles(rows), s)
}

func (l *Linear) applyInFloats(out, in Dense, rows int, s *Scratch) {
	for row := range rows {
		copy(out.Row(row), l.Bias)
	}
	for col := 0; col < len(l.Scales); col += TileCols {
		for top := 0; top < l.Depth; top += panelRows {
			depth := min(panelRows, l.Depth-top)
			strip := l.Bytes[col*l.Depth+top*TileCols:][:depth*TileCols]
			widen(s.panel[:len(strip)], strip, (*[TileCols]float32)(l.Scales[col:]))
			MulAdd(out.From(0, col), in.From(0, top), Dense{s.panel[:], TileCols}, rows, depth, TileCols)
		}
	}
}

// Widened is a layer with its weights as floats, which suits a small one that gets few rows at a time.
type Widened struct {
	Weights []float32 // a row for each input
	Bias    []float32
}

// Widen returns the same layer in floats.
func (l *Linear) Widen() Widened {
	cols := len(l.Scales)
	weights, strip := Dense{make([]float32, len(l.Bytes)), cols}, Dense{make([]float32, l.Depth*TileCols), TileCols}
	for col := 0; col < cols; col += TileCols {
		widen(strip.Data, l.Bytes[col*l.Depth:][:len(strip.Data)], (*[TileCols]float32)(l.Scales[col:]))
		for row := range l.Depth {
			copy(weights.Row(row)[col:], strip.Row(row))
		}
	}
	return Widened{weights.Data, l.Bias}
}

// Apply is Linear's Apply, at Exact precision.
func (w Widened) Apply(out, in Dense, rows int) {
	for row := range wholeTiles(rows) {
		copy(out.Row(row), w.Bias)
	}
	MulAdd(out, in, Dense{w.Weights, len(w.Bias)}, rows, len(w.Weights)/len(w.Bias), len(w.Bias))
}

func wholeTiles(rows int) int { return (rows + TileRows - 1) / TileRows * TileRows }

// widenPortable turns groups of signed bytes into rows of scaled floats.
func widenPortable(dst []float32, src []byte, scales *[TileCols]float32) {
	for i, b := range src {
		row, col := i/groupBytes*groupRows+i%groupRows, i/groupRows%TileCols
		dst[row*TileCols+col] = float32(int8(b)) * scales[col]
	}
}
