// Package layout turns the legible glyphs of PDF pages into blocks in reading
// order: headings, paragraphs, lists, code and tables.
//
// Glyphs become fragments, the parts of a line between wide gaps. Tables that have
// rules take their fragments first. The rest is cut into columns, and each column
// is read line by line. Lengths are points, and constants are mostly ems.
package layout

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/legible"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
)

// Document holds what the pages so far tell about the next ones.
type Document struct {
	bookmarks map[int][]pdfium.Bookmark // by page number
	sizes     map[float64]int           // how many characters have each font size
	fonts     map[string]int            // and each font
	words     vocabulary
	levels    map[headingStyle]int // as bookmarks and numbers gave them
}

// New starts a document.
func New(bookmarks []pdfium.Bookmark) *Document {
	d := &Document{bookmarks: map[int][]pdfium.Bookmark{}, sizes: map[float64]int{}, fonts: map[string]int{}, words: vocabulary{}, levels: map[headingStyle]int{}}
	for _, b := range bookmarks {
		b.Title = lettersOf(b.Title)
		d.bookmarks[b.Page+1] = append(d.bookmarks[b.Page+1], b)
	}
	return d
}

// Sheet is the text of one page, before it is put in order.
type Sheet struct {
	number  int
	frames  []frame // the one with most text first
	margins []marginLine
}

// frame is the text that runs in one direction, turned upright.
type frame struct {
	upright   geom.Matrix
	bounds    geom.Rect
	fragments []*fragment
	// rules has the lines, and after them the edges of fills.
	rules []geom.Rect
	lines int
}

// Add takes in the glyphs of page number, from 1, with the rules and links of p.
func (d *Document) Add(number int, p *legible.Page, glyphs []legible.Glyph) *Sheet {
	s := &Sheet{number: number}
	for _, group := range byDirection(glyphs, p.Links) {
		f := frame{upright: group.upright, bounds: group.upright.Rect(p.Bounds)}
		if isSquare := group.upright.A == 0 || group.upright.B == 0; isSquare {
			for _, r := range slices.Concat(p.Rules, p.Edges) {
				f.rules = append(f.rules, f.upright.Rect(r))
			}
			f.lines = len(p.Rules)
		}
		horizontal, _ := sortRules(f.rules[:f.lines])
		if len(s.frames) == 0 {
			group.chars = withCheckBoxes(group.chars, p.CheckBoxes, f.upright)
		}
		f.fragments = fragmentsOf(withDrawnSigns(group.chars, horizontal))
		addBullets(&f, p.Dots)
		for _, part := range f.fragments {
			d.sizes[roundSize(part.size)] += len(part.chars)
			d.fonts[part.chars[0].font.Name] += len(part.chars)
			d.words.add(part.text)
		}
		s.frames = append(s.frames, f)
	}
	if len(s.frames) > 0 {
		s.margins = marginLines(&s.frames[0])
	}
	return s
}

func roundSize(size float64) float64 { return math.Round(size*2) / 2 }

// commonest returns the key with the highest count, and of several the greatest.
func commonest[K cmp.Ordered](counts map[K]int) (best K) {
	for key, count := range counts {
		if count > counts[best] || count == counts[best] && key > best {
			best = key
		}
	}
	return best
}

// Blocks lays out s, once. The pages near it show which lines are running headers.
// If ctx ends, the blocks are incomplete.
func (d *Document) Blocks(ctx context.Context, s *Sheet, near []*Sheet) []page.Block {
	if len(s.frames) == 0 {
		return nil
	}
	w := &writer{doc: d, bookmarks: d.bookmarks[s.number], body: commonest(d.sizes), bodyFont: commonest(d.fonts)}
	running := runningFragments(s, near, w.body)
	s.frames[0].fragments = slices.DeleteFunc(s.frames[0].fragments, func(f *fragment) bool { return running[f] })
	for i := range s.frames {
		f := &s.frames[i]
		w.rules, w.isTurned = f.rules, i > 0
		items := takeRuledTables(ctx, f, s.frames[i+1:])
		w.rightToLeft = isMostlyRightToLeft(items)
		for _, column := range readingOrder(ctx, items, w.rightToLeft, 0) {
			w.column(ctx, column)
		}
		w.endParagraph()
	}
	s.frames = nil
	return w.blocks
}
