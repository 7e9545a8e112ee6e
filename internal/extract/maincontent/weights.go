package maincontent

import (
	_ "embed" // for the weights
	"encoding/binary"
	"errors"
	"math"
	"sync"
)

//go:embed weights.bin
var weights []byte

var shipped = sync.OnceValue(func() *Model {
	m, err := ReadModel(weights)
	if err != nil {
		panic(err) // they are part of the build, and the tests read them
	}
	return m
})

var errWeights = errors.New("the main-content weights do not fit the features: run make train-main-content")

// ReadModel reads weights as training/maincontent writes them, in little-endian values
// of 32 bits: the numbers of words, names and traits, each one's hash and embedding, and
// each layer's weights and biases.
func ReadModel(data []byte) (*Model, error) {
	const header, entrySize = 3, 1 + embeddingSize
	if len(data) < 4*header {
		return nil, errWeights
	}
	m := &Model{}
	type sized struct {
		*layer
		in, out int
	}
	layers := []sized{{&m.first, inputSize, hiddenSize}}
	for k := range m.rounds {
		r := &m.rounds[k]
		layers = append(layers, sized{&r.summary, hiddenSize, summarySize}, sized{&r.update, hiddenSize + (contextCount+1)*summarySize, hiddenSize})
	}
	layers = append(layers, sized{&m.output, hiddenSize, 1})
	r := reader(data)
	words, names, traits := r.next(), r.next(), r.next()
	values := (int64(words) + int64(names) + int64(traits)) * entrySize
	for _, l := range layers {
		values += int64((l.in + 1) * l.out)
	}
	if int64(len(r)) != 4*values {
		return nil, errWeights
	}
	m.words = r.table(words)
	m.names = r.table(names)
	m.traits = r.table(traits)
	for _, l := range layers {
		l.weights, l.biases = make([]float32, l.in*l.out), make([]float32, l.out)
		r.fill(l.weights)
		r.fill(l.biases)
	}
	return m, nil
}

// reader is the unread part of a file whose size was checked.
type reader []byte

func (r *reader) next() uint32 {
	value := binary.LittleEndian.Uint32(*r)
	*r = (*r)[4:]
	return value
}

func (r *reader) fill(values []float32) {
	for i := range values {
		values[i] = math.Float32frombits(r.next())
	}
}

func (r *reader) table(size uint32) map[uint32]embedding {
	table := make(map[uint32]embedding, size)
	for range size {
		var e embedding
		hash := r.next()
		r.fill(e[:])
		table[hash] = e
	}
	return table
}
