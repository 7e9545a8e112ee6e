package legible

import (
	"maps"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/model/page"
)

// glyphKey tells the glyphs of a font apart, by their text and proportions. PDFium does not give their codes.
type glyphKey struct {
	font          *pdfium.Font
	text          string
	width, height int32
}

// likeness is how much a glyph resembles the character that is claimed for it, and any other.
type likeness struct {
	claimed, other float64
	tries          int
}

// isDoubtful is true of a few glyphs in any unusual font, and of most in one that lies.
func (l likeness) isDoubtful() bool {
	return l.claimed < 0.35 || l.other > 0.8 && l.other > l.claimed+0.12
}

// isFalse reports whether the glyph is plainly another character.
func (l likeness) isFalse() bool { return l.other > 0.93 && l.other > l.claimed+0.15 }

// shapeCache remembers the glyphs that were compared.
type shapeCache struct {
	known map[glyphKey]likeness
	// isLatin tells of some letters of other scripts whether their glyphs are Latin ones.
	isLatin map[letterKey]bool
}

func (c *shapeCache) forgetUnloaded() {
	maps.DeleteFunc(c.known, func(key glyphKey, _ likeness) bool { return !key.font.IsLoaded() })
	maps.DeleteFunc(c.isLatin, func(key letterKey, _ bool) bool { return !key.font.IsLoaded() })
}

// check withholds the Latin letters and digits that are not the ones drawn,
// as with a false ToUnicode map or a font whose glyphs were exchanged.
func (c *shapeCache) check(p *pdfium.Page, glyphs []candidate) {
	keys := make([]glyphKey, len(glyphs))
	for i := range glyphs {
		if g := &glyphs[i]; g.reason == "" && p.Err() == nil {
			keys[i] = c.compare(p, &g.Glyph)
		}
	}
	lies, drawsLatin := c.lyingFonts(keys), c.fontsThatDrawLatin(p, glyphs)
	for i, key := range keys {
		g := &glyphs[i]
		switch l, compared := c.known[key]; {
		case g.reason == "" && drawsLatin[g.Object.Font] && isOtherScript(g.Text):
			g.reason = page.NotAsDrawn
		case !compared:
		case lies[key.font] && isInRun(keys, i):
			g.reason = page.NotAsDrawn
		case g.Unmapped && (l.isFalse() || lies[key.font] && l.isDoubtful()): // nothing was claimed
			g.Text = unknown
		case l.isFalse():
			g.reason = page.NotAsDrawn
		}
	}
}

// isInRun reports whether the glyph at i is one of several letters from its font.
// A font for formulas has odd letters too, but they stand alone.
func isInRun(keys []glyphKey, i int) bool {
	const reach, fewest = 4, 4
	n := 0
	for _, key := range keys[max(i-reach, 0):min(i+reach+1, len(keys))] {
		if key.font == keys[i].font {
			n++
		}
	}
	return n >= fewest
}

// compare looks at a glyph unless it is known, and returns its key. That is zero for other scripts and for signs.
func (c *shapeCache) compare(p *pdfium.Page, g *Glyph) glyphKey {
	const precision, mostTries = 500, 3
	isLatin := baseLetter(g.Text) != 0 || isRareLigature(g.Text)
	width, height := g.extent()
	if hasShape := width > 0 && height > 0; !isLatin || !hasShape {
		return glyphKey{}
	}
	key := glyphKey{g.Object.Font, g.Text, int32(math.Round(width * precision)), int32(math.Round(height * precision))}
	best, found := c.known[key]
	// A neighbour or a clip may spoil one rendering, so a doubtful glyph gets more.
	if found && (!best.isDoubtful() || best.tries == mostTries) {
		return key
	}
	l := likenessOf(p, g)
	if found && best.claimed > l.claimed {
		l = best
	}
	l.tries = best.tries + 1
	if c.known == nil {
		c.known = map[glyphKey]likeness{}
	}
	c.known[key] = l
	return key
}

func likenessOf(p *pdfium.Page, g *Glyph) likeness {
	const sure, unsure, margin = 0.92, 0.7, 0.03
	if width, _ := g.extent(); g.Object.Font.IsStandIn {
		if len(g.Text) > 1 || pdfium.StandInFor(width) == rune(g.Text[0]) {
			return likeness{claimed: 1}
		}
		return likeness{other: 1}
	}
	s, alike := shapeOf(p, g), lookAlikes(baseLetter(g.Text))
	isOther := func(c byte) bool { return strings.IndexByte(alike, c) < 0 }
	l := likeness{claimed: s.resemblance(func(c byte) bool { return !isOther(c) })}
	if l.claimed < sure {
		l.other = s.resemblance(isOther)
	}
	// No reference shows an accent or a ligature, so only a plain other letter counts against them.
	if len(g.Text) > 1 {
		if l.claimed, l.other = max(l.claimed, unsure), l.other-margin; !l.isFalse() {
			l.other = 0
		}
	}
	return l
}

// baseLetter returns the ASCII letter or digit that text is a form of, with an accent or in another style, or 0.
func baseLetter(text string) byte {
	if utf8.RuneCountInString(text) != 1 {
		return 0
	}
	if len(text) > 1 {
		text = strings.TrimRightFunc(norm.NFKD.String(text), unicode.IsMark)
	}
	if len(text) != 1 || !isLetterOrDigit(text) {
		return 0
	}
	return text[0]
}

// lyingFonts finds the fonts of which too many different glyphs on a page are doubtful.
func (c *shapeCache) lyingFonts(keys []glyphKey) map[*pdfium.Font]bool {
	const leastDoubtful, leastShare = 3, 0.6
	all, doubtful := map[*pdfium.Font]float64{}, map[*pdfium.Font]float64{}
	counted := map[glyphKey]bool{{}: true}
	for _, key := range keys {
		if counted[key] {
			continue
		}
		counted[key] = true
		all[key.font]++
		if c.known[key].isDoubtful() {
			doubtful[key.font]++
		}
	}
	lies := map[*pdfium.Font]bool{}
	for font, n := range doubtful {
		lies[font] = n >= leastDoubtful && n >= leastShare*all[font]
	}
	return lies
}
