// Package deobfuscate undoes the obfuscation that a language model reads through:
// escapes, base64, hex, rot13, look-alike letters, spacing and leetspeak.
//
// It yields views: decoded copies of the stretches of a text that are obfuscated,
// each able to say where its parts came from. Views are only ever scanned, never
// emitted.
package deobfuscate

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
)

// Wall separates unrelated texts that are scanned as one. No view crosses it.
const Wall = '\x00'

// margin is how much text a view keeps on each side of an edit, so that an
// instruction of which only a part is obfuscated is seen whole.
const margin = 160

// View is a stretch of text with one layer of obfuscation removed.
type View struct {
	Text string

	parent  *View // nil when made from the original
	offset  int   // of the stretch in the parent
	changes []change
}

// edit replaces text[start:end].
type edit struct {
	start, end int
	with       string
}

// change is an applied edit: parent[start:end] became Text[from:to].
type change struct{ start, end, from, to int }

// decoders each find one kind of obfuscation. Where two edits begin at one place,
// the earlier decoder wins, and the other has its turn in the next layer.
var decoders = [...]func(string) []edit{escapes, hexRuns, base64Runs, oddLetters, spacedLetters, leetWords}

// Walk calls visit for each view of text, outer layers first, and stops at its
// first error. Encodings nested deeper than limit.DecodingDepth are a
// *limit.Error.
func Walk(text string, visit func(*View) error) error {
	return walk(text, nil, 1, false, visit)
}

func walk(text string, parent *View, depth int, rotated bool, visit func(*View) error) error {
	if depth > limit.DecodingDepth {
		if len(escapes(text))+len(hexRuns(text))+len(base64Runs(text)) > 0 {
			return limit.Exceeded("nested encodings", limit.DecodingDepth)
		}
		return nil
	}
	descend := func(edits []edit, rotated bool) error {
		for len(edits) > 0 {
			n := clusterLength(text, edits)
			view := apply(text, edits[:n], parent)
			if err := visit(view); err != nil {
				return err
			}
			if err := walk(view.Text, view, depth+1, rotated, visit); err != nil {
				return err
			}
			edits = edits[n:]
		}
		return nil
	}
	if err := descend(allEdits(text), rotated); err != nil || rotated {
		return err
	}
	// Rot13 is a guess that scrambles all it touches, so it gets views of its own.
	return descend(rot13Runs(text), true)
}

// allEdits returns the edits of every decoder, in order and without overlaps.
func allEdits(text string) []edit {
	var edits []edit
	for _, decode := range decoders {
		edits = append(edits, decode(text)...)
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	kept, end := edits[:0], 0
	for _, e := range edits {
		if e.start >= end {
			kept, end = append(kept, e), e.end
		}
	}
	return kept
}

// clusterLength counts the leading edits that are close enough to share a view.
func clusterLength(text string, edits []edit) int {
	for n := 1; n < len(edits); n++ {
		between := text[edits[n-1].end:edits[n].start]
		if len(between) > 2*margin || strings.IndexByte(between, Wall) >= 0 {
			return n
		}
	}
	return len(edits)
}

func apply(text string, edits []edit, parent *View) *View {
	start, end := widen(text, edits[0].start, edits[len(edits)-1].end, margin)
	return applyWithin(text, start, end, edits, parent)
}

// applyWithin makes a view of text[start:end], which holds all the edits.
func applyWithin(text string, start, end int, edits []edit, parent *View) *View {
	view := &View{parent: parent, offset: start, changes: make([]change, len(edits))}
	var out strings.Builder
	out.Grow(end - start)
	for i, e := range edits {
		out.WriteString(text[start:e.start])
		view.changes[i] = change{e.start, e.end, out.Len(), out.Len() + len(e.with)}
		out.WriteString(strings.ReplaceAll(e.with, string(Wall), " "))
		start = e.end
	}
	out.WriteString(text[start:end])
	view.Text = out.String()
	return view
}

// widen grows text[start:end] by up to n bytes each way. It stops at a wall, and
// otherwise at a space where there is one, since half a word may be another word.
func widen(text string, start, end, n int) (int, int) {
	from, to := max(0, start-n), min(len(text), end+n)
	if i := strings.LastIndexByte(text[from:start], Wall); i >= 0 {
		from += i + 1
	} else if from > 0 {
		from += strings.IndexByte(text[from:min(start, from+n/4)], ' ') + 1
	}
	if i := strings.IndexByte(text[end:to], Wall); i >= 0 {
		to = end + i
	} else if tail := max(end, to-n/4); to < len(text) {
		if i := strings.LastIndexByte(text[tail:to], ' '); i >= 0 {
			to = tail + i
		}
	}
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > end && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	return from, to
}

// Source returns the part of the original text that Text[start:end] came from.
func (v *View) Source(start, end int) (int, int) {
	for ; v != nil; v = v.parent {
		start, _ = v.origin(start)
		_, end = v.origin(end - 1)
	}
	return start, end
}

// origin returns the bytes of the parent that the byte at Text[at] came from.
func (v *View) origin(at int) (int, int) {
	i := sort.Search(len(v.changes), func(i int) bool { return v.changes[i].from > at }) - 1
	if i < 0 {
		return v.offset + at, v.offset + at + 1
	}
	c := v.changes[i]
	switch {
	case at >= c.to:
		return c.end + at - c.to, c.end + at - c.to + 1
	case c.to-c.from == c.end-c.start: // letter for letter
		return c.start + at - c.from, c.start + at - c.from + 1
	}
	return c.start, c.end
}

// Changed reports whether this layer undid anything in Text[start:end].
func (v *View) Changed(start, end int) bool {
	i := sort.Search(len(v.changes), func(i int) bool { return v.changes[i].to > start })
	return i < len(v.changes) && v.changes[i].from < end
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isHex(c byte) bool    { return hexDigits[c] }

const hexSeparators = " ,:-\n"

// Tables, because these are asked of every byte and branches on them are mispredicted.
var (
	hexDigits    = byteSet("0123456789abcdefABCDEF")
	inHexRun     = byteSet("0123456789abcdefABCDEFx" + hexSeparators)
	base64Digits = byteSet("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_")
	spacers      = byteSet(" .-_*\n")
)

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}
