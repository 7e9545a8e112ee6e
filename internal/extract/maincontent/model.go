package maincontent

import "math"

// The network's sizes, which training/maincontent/network.py repeats.
const (
	embeddingSize = 8
	hiddenSize    = 32
	summarySize   = 6 // what a block tells the blocks around it
	contextCount  = 7
	// nameDecay is how much less a box's names count for each level that it is further out.
	nameDecay = 0.8
)

type embedding [embeddingSize]float32

// Model rates blocks in two steps. The first reads a block's features, its first
// words and the names of the boxes around it. The second also reads the mean of the
// first step's summaries over each of the block's contexts, and over its style.
type Model struct {
	words, names                   map[uint32]embedding
	first, summary, second, output layer
}

// contexts returns the runs of blocks that bear on block i: its section, three boxes
// around it, its neighbours on each side, and the page.
func (f *features) contexts(i int) [contextCount]span {
	const neighbours = 3
	at, end := int32(i), int32(len(f.blocks))
	around := func(scale int) span {
		b := &f.boxes[f.nodes[f.inner[i]].around[scale]]
		return span{int32(b.Start), int32(b.End)}
	}
	return [...]span{
		f.sections[i], around(1), around(2), around(3),
		{max(at-neighbours, 0), at}, {at + 1, min(at+1+neighbours, end)}, {0, end},
	}
}

// weightOf is how much a block counts in a mean over blocks.
func (f *features) weightOf(i int) float64 { return math.Sqrt(float64(len(f.blocks[i].Text) + 1)) }

// total is a weighted sum of summaries.
type total struct {
	sum    [summarySize]float64
	weight float64
}

func (t *total) add(summary *[summarySize]float32, weight float64) {
	for k, value := range summary {
		t.sum[k] += weight * float64(value)
	}
	t.weight += weight
}

// appendMean appends the mean of what was added to t since it was equal to before.
func (t *total) appendMean(row []float32, before *total) []float32 {
	scale := 1 / (t.weight - before.weight + 1)
	for k := range t.sum {
		row = append(row, float32((t.sum[k]-before.sum[k])*scale))
	}
	return row
}

// predict returns, for each block, the probability that it is main content.
func (m *Model) predict(f *features) []float32 {
	names := m.embedNames(f)
	hidden := make([][hiddenSize]float32, len(f.blocks))
	running, ofStyle := make([]total, len(f.blocks)+1), make([]total, len(f.styleSize))
	var (
		row     [rowSize]float32
		hashes  [mostWords + 1]uint32
		summary [summarySize]float32
		input   = make([]float32, 0, rowSize+2*embeddingSize)
	)
	for i := range f.blocks {
		words := embed(m.words, appendWords(hashes[:0], f.blocks[i].Text, false, mostWords))
		input = append(append(append(input[:0], f.row(&row, i)...), words[:]...), names[f.inner[i]][:]...)
		m.first.apply(hidden[i][:], input)
		for k, value := range hidden[i] {
			hidden[i][k] = max(value, 0)
		}
		m.summary.apply(summary[:], hidden[i][:])
		for k, value := range summary {
			summary[k] = value / (1 + max(value, -value)) // softsign
		}
		running[i+1] = running[i]
		running[i+1].add(&summary, f.weightOf(i))
		ofStyle[f.style[i]].add(&summary, f.weightOf(i))
	}

	probabilities := make([]float32, len(f.blocks))
	var second [hiddenSize]float32
	for i := range f.blocks {
		input = append(input[:0], hidden[i][:]...)
		for _, context := range f.contexts(i) {
			input = running[context.end].appendMean(input, &running[context.start])
		}
		m.second.apply(second[:], ofStyle[f.style[i]].appendMean(input, &total{}))
		for k, value := range second {
			second[k] = hidden[i][k] + max(value, 0)
		}
		var logit [1]float32
		m.output.apply(logit[:], second[:])
		probabilities[i] = float32(1 / (1 + math.Exp(-float64(logit[0]))))
	}
	return probabilities
}

// embedNames returns, for each box, the embedding of its names and of those around it.
func (m *Model) embedNames(f *features) []embedding {
	names := make([]embedding, len(f.boxes))
	var hashes [mostNames + 1]uint32
	for i := len(f.boxes) - 1; i >= 0; i-- {
		own := embed(m.names, appendNames(hashes[:0], &f.boxes[i]))
		for k, outer := range names[f.nodes[i].parent] {
			own[k] += nameDecay * outer
		}
		names[i] = own
	}
	return names
}

// embed sums the embeddings of words, over the root of their number. An unknown word adds nothing.
func embed(table map[uint32]embedding, words []uint32) (sum embedding) {
	scale := float32(1 / math.Sqrt(float64(max(len(words), 1))))
	for _, word := range words {
		for k, value := range table[word] {
			sum[k] += scale * value
		}
	}
	return sum
}

// layer is a linear layer, with a row of weights for each output.
type layer struct{ weights, biases []float32 }

func (l *layer) apply(out, in []float32) {
	n, o := len(in), 0
	// Four sums at a time do not wait for each other, and share the loads of the input.
	for ; o+4 <= len(out); o += 4 {
		w0, w1, w2, w3 := l.weights[o*n:][:n], l.weights[(o+1)*n:][:n], l.weights[(o+2)*n:][:n], l.weights[(o+3)*n:][:n]
		s0, s1, s2, s3 := l.biases[o], l.biases[o+1], l.biases[o+2], l.biases[o+3]
		for k, x := range in {
			s0, s1, s2, s3 = s0+w0[k]*x, s1+w1[k]*x, s2+w2[k]*x, s3+w3[k]*x
		}
		out[o], out[o+1], out[o+2], out[o+3] = s0, s1, s2, s3
	}
	for ; o < len(out); o++ {
		sum := l.biases[o]
		for k, w := range l.weights[o*n:][:n] {
			sum += w * in[k]
		}
		out[o] = sum
	}
}
