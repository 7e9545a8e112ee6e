package maincontent

import "example.com/plainview/internal/model/page"

// Sample is all that the model reads of a page. The trainer learns from samples,
// so that it never computes a feature itself.
type Sample struct {
	// Of each block:
	Rows     [][]float32
	Words    [][]uint32
	Weights  []float64
	Contexts [][contextCount][2]int32
	Styles   []int32
	Boxes    []int32 // the smallest that holds it

	// Of each box. The last is the root, and its own parent.
	Names   [][]uint32
	Parents []int32
}

// SampleOf takes the arguments of Label. It returns nil for a page that is labelled without the model.
func SampleOf(blocks []page.Block, linked []int, boxes []Box) *Sample {
	l := newLayout(blocks, linked, boxes)
	if !l.needsModel() {
		return nil
	}
	f := l.measure()
	s := &Sample{Styles: f.style, Boxes: f.inner, Contexts: make([][contextCount][2]int32, len(blocks))}
	for i := range blocks {
		s.Rows = append(s.Rows, f.row(new([rowSize]float32), i))
		s.Words = append(s.Words, appendWords([]uint32{}, blocks[i].Text, false, mostWords))
		s.Weights = append(s.Weights, f.weightOf(i))
		for k, context := range f.contexts(i) {
			s.Contexts[i][k] = [2]int32{context.start, context.end}
		}
	}
	for i := range f.boxes {
		s.Names = append(s.Names, appendNames(nil, &f.boxes[i]))
		s.Parents = append(s.Parents, f.nodes[i].parent)
	}
	return s
}
