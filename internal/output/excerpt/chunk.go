package excerpt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/output/markdown"
)

// Chunk is a piece of one section that can stand by itself.
type Chunk struct {
	Text     string
	Headings []string // from the outermost to the section's own
	Anchor   string   // a fragment that selects the section, or ""
	Start    int      // in characters
}

// Chunks divides doc at its headings and named terms, and a longer section into
// pieces of about maxChars characters. Each restates an open code fence, a table's
// header or a label, as a [Window] does.
func Chunks(doc *markdown.Document, maxChars int) []Chunk {
	anchors := map[int][]string{}
	for _, a := range doc.Anchors {
		anchors[a.Start] = append(anchors[a.Start], a.Name)
	}
	c := chunker{doc: doc, maxChars: maxChars}
	var around []int
	for i, b := range doc.Blocks {
		changesRegion := i > 0 && b.Region != doc.Blocks[i-1].Region
		leavesEntry := len(around) > 0 && doc.Blocks[around[len(around)-1]].Entry == i-around[len(around)-1]
		isNamed := b.Level > 0 || b.Entry > 0
		if !isNamed && !changesRegion && !leavesEntry {
			continue
		}
		followsHeading := i > 0 && doc.Blocks[i-1].Level > 0 && b.Level > doc.Blocks[i-1].Level
		if i > 0 && !followsHeading { // a bare heading stays with its first subsection
			c.cutUpTo(doc.Blocks[i-1].End)
		}
		if around = stillOpen(doc, around, i); isNamed {
			around = append(around, i)
		}
		c.section = Chunk{Headings: []string{}}
		for _, at := range around {
			c.section.Headings = append(c.section.Headings, doc.Blocks[at].Heading)
		}
		if len(around) > 0 {
			c.section.Anchor = anchorFor(anchors[around[len(around)-1]], c.section.Headings)
		}
	}
	c.cutUpTo(len(doc.Text))
	return c.chunks
}

type chunker struct {
	doc      *markdown.Document
	maxChars int
	section  Chunk
	chunks   []Chunk
	// Text before from, which has chars characters, is in chunks.
	from, chars int
}

func (c *chunker) cutUpTo(end int) {
	text := c.doc.Text
	for {
		c.moveTo(end - len(strings.TrimLeft(text[c.from:end], "\n")))
		if c.from == end {
			return
		}
		to := advance(text[:end], c.from, c.maxChars)
		if to < end {
			_, size := utf8.DecodeRuneInString(text[c.from:])
			to = max(breakBefore(c.doc, c.from, to), c.from+size)
		}
		chunk := c.section
		chunk.Start, chunk.Text = c.chars, opening(c.doc, c.from)+text[c.from:to]+closing(c.doc, to)
		if context := contextAt(c.doc, c.from); len(context) <= longestContext {
			chunk.Text = context + chunk.Text
		}
		chunk.Text = strings.TrimRight(chunk.Text, "\n")
		c.chunks = append(c.chunks, chunk)
		c.moveTo(to)
	}
}

func (c *chunker) moveTo(at int) {
	c.from, c.chars = at, c.chars+utf8.RuneCountInString(c.doc.Text[c.from:at])
}

// anchorFor picks one of a section's ids. No person sees an id and none was scanned,
// so it may say little that the headings do not. Failing that, the heading's own words serve.
func anchorFor(ids, headings []string) string {
	const maxBytes, maxNewBytes = 120, 16
	said := strings.ToLower(strings.Join(headings, " "))
	for _, id := range ids {
		unsaid := slices.DeleteFunc(slugWords(id), func(word string) bool { return strings.Contains(said, word) })
		isPlain := !strings.ContainsFunc(id, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("-_.:", r) })
		if isPlain && id != "" && len(id) <= maxBytes && len(strings.Join(unsaid, "")) <= maxNewBytes {
			return id
		}
	}
	return strings.Join(slugWords(headings[len(headings)-1]), "-")
}

func slugWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.Mc) }
