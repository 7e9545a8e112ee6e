package legible

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
)

// cluster is an ActualText that is believed, and the box around the glyphs that it stands for.
type cluster struct {
	text   string
	bounds geom.Rect
}

// dropActualText has the glyphs read in place of their ActualText, which can say
// anything. Only that of a short cluster is kept, since some scripts cannot do without.
func dropActualText(p *pdfium.Page) (clusters map[*pdfium.Object]*cluster, replaced []page.Passage) {
	clusters = map[*pdfium.Object]*cluster{}
	bySequence := map[uint64]*cluster{}
	for _, o := range p.Objects {
		if o.Kind != pdfium.Text {
			continue
		}
		var believed string
		dropped, sequence := o.DropActualText(func(text string) bool {
			if !isCluster(text) || !isAsLongAs(o, text) {
				return false
			}
			believed = text
			return true
		})
		for _, text := range dropped {
			replaced = append(replaced, page.Passage{Text: text, Cause: page.Cause{Reason: page.NotAsDrawn, Rule: "ActualText"}})
		}
		if sequence == 0 {
			continue
		}
		c := bySequence[sequence]
		if c == nil {
			c = &cluster{believed, o.Bounds}
			bySequence[sequence] = c
		}
		c.bounds, clusters[o] = c.bounds.Union(o.Bounds), c
	}
	return clusters, replaced
}

// isAsLongAs reports whether o is short enough to draw no more than text.
func isAsLongAs(o *pdfium.Object, text string) bool {
	along, _ := o.Size()
	return geom.Upright(o.Direction()).Rect(o.Bounds).Width() <= along*float64(utf8.RuneCountInString(text)+1)
}

// fitsOneGlyph reports whether a single glyph can stand for text.
func fitsOneGlyph(text string) bool {
	const longestSign = 4 // such as ===> in a font for code
	count := utf8.RuneCountInString(text)
	isLatin := strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Latin, r) || r >= '0' && r <= '9' })
	return count <= 1 || isCluster(text) || isRareLigature(text) || count <= longestSign && !isLatin
}

// isRareLigature reports whether text is two or three letters that a decorative font may join.
func isRareLigature(text string) bool {
	return len(text) >= 2 && len(text) <= 3 && !isCluster(text) && !strings.ContainsFunc(text, func(r rune) bool { return !isASCIILetter(string(r)) })
}

// isCluster reports whether text is a ligature, an accented letter, an emoji, or a
// syllable of a script whose glyphs do not match its characters one for one.
func isCluster(text string) bool {
	const longest = 12
	const ligatures = " ff fi fl fj ft fb fh fk ffi ffl ffj fft ffb ffh ffk tt ti tf tz tti ttf st ct sp ch ck Th Qu TM SM ij IJ ll "
	if text == "" || strings.Contains(text, " ") || utf8.RuneCountInString(text) > longest {
		return false
	}
	if strings.Contains(ligatures, " "+text+" ") || strings.Contains(text, "⁄") && len(text) <= len("1⁄10") {
		return true
	}
	first, size := utf8.DecodeRuneInString(text)
	if size < len(text) && !strings.ContainsFunc(text[size:], func(r rune) bool { return !unicode.IsMark(r) }) {
		return true
	}
	return first >= 0x590 && !strings.ContainsFunc(text, func(r rune) bool {
		isShaped := r >= 0x590 && r < 0x10a0 || r >= 0x1780 && r < 0x1800 // Hebrew to Myanmar, and Khmer
		return !isShaped && !unicode.In(r, unicode.So, unicode.Sk, unicode.Mn, unicode.Join_Control)
	})
}
