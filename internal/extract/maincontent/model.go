package maincontent

import (
	"math"
	"slices"
)

// The network's sizes, which training/maincontent/network.py repeats.
const (
	embeddingSize = 8
	hiddenSize    = 32
	summarySize   = 6 // what a block tells the blocks around it
	contextCount  = 7
	inputSize     = rowSize + 7*embeddingSize
	rounds        = 2
	// nameDecay is how much less a group's names count for each level that it is further out.
	nameDecay = 0.7
)

type embedding [embeddingSize]float32

// Model first reads each block by itself: its features, its first words, those of its headings,
// its names, those around it, and the page's traits. In each round after that, it also reads
// the mean of the blocks' summaries over each of the block's contexts, and over its style.
type Model struct {
	words, names, traits map[uint32]embedding
	first, output        layer
	rounds               [rounds]round
}

type round struct{ summary, update layer }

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

// rate returns, for each block, the probability that it is main content.
func (m *Model) rate(f *features) []float32 {
	s, probabilities := f.sample(), make([]float32, len(f.blocks))
	for k, logit := range m.logits(s) {
		probabilities[s.Blocks[k]] = float32(1 / (1 + math.Exp(-float64(logit))))
	}
	return probabilities
}

// read is the first step.
func (m *Model) read(s *Sample) [][hiddenSize]float32 {
	own, inherited := make([]embedding, len(s.Names)), make([]embedding, len(s.Names))
	for g, names := range s.Names {
		own[g] = embed(m.names, names)
		for k, outer := range inherited[s.Parents[g]] {
			inherited[g][k] = own[g][k] + nameDecay*outer
		}
	}
	traits, words := embed(m.traits, s.Traits), make([]embedding, len(s.Rows))
	hidden, input := make([][hiddenSize]float32, len(s.Rows)), make([]float32, 0, inputSize)
	for i := range s.Rows {
		words[i] = embed(m.words, s.Words[i])
		input = append(input[:0], s.Rows[i][:]...)
		inline := embed(m.names, s.Inline[i])
		for _, e := range [...]*embedding{&words[i], &words[s.Headings[i]], &words[s.Chapters[i]], &inline, &own[s.Own[i]], &inherited[s.Outer[i]], &traits} {
			input = append(input, e[:]...)
		}
		m.first.apply(hidden[i][:], input)
		for k, value := range hidden[i] {
			hidden[i][k] = max(value, 0)
		}
	}
	return hidden
}

func (m *Model) logits(s *Sample) []float32 {
	hidden, logits := m.read(s), make([]float32, len(s.Rows))
	running := make([]total, len(hidden)+1)
	for k := range m.rounds {
		m.rounds[k].apply(s, hidden, running)
	}
	for i := range hidden {
		m.output.apply(logits[i:i+1], hidden[i][:])
	}
	return logits
}

// apply adds to each block what its contexts say. running is room for a total before each block, and after the last.
func (r *round) apply(s *Sample, hidden [][hiddenSize]float32, running []total) {
	ofStyle := make([]total, slices.Max(s.Styles)+1)
	var summary [summarySize]float32
	for i := range hidden {
		r.summary.apply(summary[:], hidden[i][:])
		for k, value := range summary {
			summary[k] = value / (1 + max(value, -value)) // softsign
		}
		running[i+1] = running[i]
		running[i+1].add(&summary, s.Weights[i])
		ofStyle[s.Styles[i]].add(&summary, s.Weights[i])
	}

	input := make([]float32, 0, inputSize)
	var update [hiddenSize]float32
	for i := range hidden {
		input = append(input[:0], hidden[i][:]...)
		for _, context := range s.Contexts[i] {
			input = running[context[1]].appendMean(input, &running[context[0]])
		}
		r.update.apply(update[:], ofStyle[s.Styles[i]].appendMean(input, &total{}))
		for k, value := range update {
			hidden[i][k] += max(value, 0)
		}
	}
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
