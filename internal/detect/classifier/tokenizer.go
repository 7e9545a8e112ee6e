package classifier

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is an index into the vocabulary.
type token uint16

const (
	startToken   token = 0
	noToken      token = 1
	endToken     token = 2
	unknownToken token = 3
)

// wordMark begins every word, as in SentencePiece.
const wordMark = '▁'

// unknownScore is the log probability of a character that has no piece.
const unknownScore = -30

// vocabulary is a unigram model of word pieces. They lie in a trie of bytes, stored
// as a double array: a node's child is the cell at the node's base plus the child's label.
type vocabulary struct {
	cells  []byte // the root comes first
	scores packedFloats
}

// node is a cell of the trie: a byte of label, three of base and two of token.
type node uint64

const cellBytes = 6

func (n node) label() byte { return byte(n) }
func (n node) base() int   { return int(uint32(n) >> 8) }

// piece returns the piece that ends at n, or noToken.
func (n node) piece() token { return token(n >> 32) }

func (v *vocabulary) node(cell int) node {
	return node(binary.LittleEndian.Uint64(v.cells[cellBytes*cell:]))
}

// windows cuts each text into overlapping windows. The last is full, and ends
// where the text does.
func (v *vocabulary) windows(texts []string) iter.Seq[window] {
	return func(yield func(window) bool) {
		t := v.tokenizer()
		defer tokenizers.Put(t)
		for i, text := range texts {
			tokens := t.tokenize(text)
			for from := 0; len(tokens) > 0; from += windowStride {
				to := min(from+windowTokens, len(tokens))
				inner := tokens[max(to-windowTokens, 0):to]
				if !yield(window{text: i, tokens: slices.Concat([]token{startToken}, inner, []token{endToken})}) {
					return
				}
				if to == len(tokens) {
					break
				}
			}
		}
	}
}

// tokenizer takes one from the pool tokenizers.
func (v *vocabulary) tokenizer() *tokenizer {
	if t, _ := tokenizers.Get().(*tokenizer); t != nil && t.vocabulary == v {
		return t
	}
	return &tokenizer{vocabulary: v}
}

// tokenizer holds the buffers that one goroutine reuses from text to text.
type tokenizer struct {
	vocabulary *vocabulary
	word       []byte
	best       []ending
	tokens     []token
	// recent holds the last word for each value of a hash. Most words of a page are among them.
	recent [1 << 14]knownWord
}

var (
	tokenizers sync.Pool
	wordSeed   = maphash.MakeSeed()
)

// knownWord is a short word and its pieces, in half a cache line.
type knownWord struct {
	text           [20]byte
	length, pieces uint8
	tokens         [5]token
}

// ending is the last piece of the likeliest way to cut a word's first bytes.
type ending struct {
	score float32
	start int32
	token token
}

// tokenize returns the tokens of text, which are valid until the next call.
func (t *tokenizer) tokenize(text string) []token {
	t.tokens = t.tokens[:0]
	for word := range strings.FieldsSeq(normalize(text)) {
		known := &t.recent[maphash.String(wordSeed, word)%uint64(len(t.recent))]
		if string(known.text[:known.length]) == word {
			t.tokens = append(t.tokens, known.tokens[:known.pieces]...)
			continue
		}
		first := len(t.tokens)
		t.word = append(utf8.AppendRune(t.word[:0], wordMark), word...)
		t.search()
		t.collect()
		if pieces := t.tokens[first:]; len(word) <= len(known.text) && len(pieces) <= len(known.tokens) {
			known.length, known.pieces = uint8(copy(known.text[:], word)), uint8(copy(known.tokens[:], pieces))
		}
	}
	return t.tokens
}

func normalize(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' {
			return strings.Map(fold, norm.NFKC.String(text))
		}
	}
	return strings.ToLower(text)
}

// fold lowers case, and removes what would only serve to break up a word.
func fold(r rune) rune {
	switch {
	case unicode.IsControl(r) || r == wordMark:
		return ' '
	case r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		return -1
	}
	return unicode.ToLower(r)
}

// search fills best by Viterbi's algorithm.
func (t *tokenizer) search() {
	v := t.vocabulary
	t.best = append(t.best[:0], ending{})
	for range t.word {
		t.best = append(t.best, ending{score: -math.MaxFloat32})
	}
	offer := func(start, end int, piece token, score float32) {
		if score += t.best[start].score; score > t.best[end].score {
			t.best[end] = ending{score, int32(start), piece}
		}
	}
	for start := 0; start < len(t.word); {
		_, size := utf8.DecodeRune(t.word[start:])
		offer(start, start+size, unknownToken, unknownScore)
		for n, end := v.node(0), start; end < len(t.word); end++ {
			if n = v.node(n.base() + int(t.word[end])); n.label() != t.word[end] {
				break
			}
			if piece := n.piece(); piece != noToken {
				offer(start, end+1, piece, v.scores.at(int(piece)))
			}
		}
		start += size
	}
}

// collect appends the pieces that search chose. A run of unknown characters is one token.
func (t *tokenizer) collect() {
	first, following := len(t.tokens), noToken
	for end := len(t.word); end > 0; end = int(t.best[end].start) {
		piece := t.best[end].token
		if piece != unknownToken || following != unknownToken {
			t.tokens = append(t.tokens, piece)
		}
		following = piece
	}
	slices.Reverse(t.tokens[first:])
}
