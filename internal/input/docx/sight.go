package docx

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility"
)

// hiding is why text is not seen, as the CSS that hides it for the same reason. It is empty for text that is seen.
type hiding string

const (
	notDisplayed hiding = "display:none"
	lowContrast  hiding = "color:#fff;background:#fff"
	tooSmall     hiding = "font-size:1px"
	offPage      hiding = "position:absolute;left:-99999px"
	overflowing  hiding = "position:absolute;width:0;height:0;overflow:hidden"
)

// place is where content goes, and what it inherits there.
type place struct {
	parent     *html.Node
	part       *part
	background rgb
	withheld   hiding
	// inherited are the properties from a table's style.
	inherited properties
	// ink is the colour that a shape gives its text, or nil.
	ink *rgb
	// room is what is left of a box of fixed size, or nil.
	room   *room
	inCell bool
}

// hide keeps the first reason.
func (p *place) hide(reason hiding) {
	if p.withheld == "" {
		p.withheld = reason
	}
}

// room estimates what fits in a text box or a row of exact height, in points.
// There is no layout here, so it is generous: it takes letters to be narrow, and lines to be full.
type room struct{ height, area float64 }

const narrowLetter = 0.35 // of the font's size

func newRoom(width, height float64) *room { return &room{height, width * height} }

// take splits text where the room ends.
func (r *room) take(text string, size float64) (shown, cut string) {
	if r == nil {
		return text, ""
	}
	if r.height*visibility.PixelsPerPoint < visibility.MinFontSize {
		return "", text
	}
	for i := range text {
		if r.area -= size * size * narrowLetter; r.area < 0 {
			end := strings.LastIndexByte(text[:i], ' ') + 1
			return text[:end], text[end:]
		}
	}
	return text, ""
}

const halfPoint = 0.5

// fontSize returns the size in points at which a run's text is drawn.
func fontSize(p properties, text string) float64 {
	const unstyled, raised = 10, 0.65
	setting := p["w:sz"]
	if p["w:szCs"] != nil && isComplexScript(text) {
		setting = p["w:szCs"]
	}
	size := float64(unstyled)
	if setting != nil {
		size = points(setting.value(), halfPoint)
	}
	if shift := p["w:vertAlign"].value(); shift == "superscript" || shift == "subscript" {
		size *= raised
	}
	return size
}

func isComplexScript(text string) bool {
	letters := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	first, _ := utf8.DecodeRuneInString(letters)
	return first >= 0x590 && first <= 0xeff // Hebrew to Lao
}

// judge returns why a run's text is not seen on a background. ink may be nil.
func (t theme) judge(p properties, text string, background rgb, ink *rgb) hiding {
	size := fontSize(p, text)
	height := size
	if line := p["w:pPr/w:spacing"]; line.attribute("w:lineRule") == "exact" && line.attribute("w:line") != "" {
		height = min(size, line.twips("w:line"))
	}
	// A letter is about half as wide as its font is high, so spacing counts double.
	width := size*p["w:w"].number("w:val", 100)/100 + 2*p["w:rPr/w:spacing"].twips("w:val")
	switch {
	case !visibility.IsReadableSize(width*visibility.PixelsPerPoint, height*visibility.PixelsPerPoint):
		return tooSmall
	case !t.standsOut(p, background, ink):
		return lowContrast
	}
	return ""
}

func (t theme) standsOut(p properties, background rgb, ink *rgb) bool {
	background = t.shaded(background, p["w:rPr/w:shd"])
	color, isSet := t.color(p["w:color"], textColor)
	switch {
	case isSet:
	case ink != nil:
		color = *ink
	default:
		color = automatic(background) // a highlight does not change it
	}
	if p["w:highlight"] != nil {
		if highlight, ok := parseColor(highlightName(p["w:highlight"].value())); ok {
			background = highlight
		}
	}
	if fill, ok := t.filled(background, p["w14:textFill"]); ok {
		color = fill
	}
	return visibility.StandsOut(color, 1, background)
}

// highlightName returns the CSS name of one of Word's sixteen highlights.
func highlightName(name string) string {
	if css := highlights[name]; css != "" {
		return css
	}
	return name
}

var highlights = map[string]string{
	"green": "lime", "darkBlue": "navy", "darkCyan": "teal", "darkGreen": "green", "darkMagenta": "purple",
	"darkRed": "maroon", "darkYellow": "olive", "darkGray": "gray", "lightGray": "silver",
}

// isOffPage reports whether something that starts that far from a margin cannot be on the page.
func (w *writer) isOffPage(x, y float64) bool {
	return x > w.width || x < -w.width || y > w.height || y < -w.height
}

// isIndentedOffPage reports whether a paragraph's lines start well outside the page.
func (w *writer) isIndentedOffPage(indent *node) bool {
	const slack = 36
	left := indent.twips("w:left") + indent.twips("w:start")
	first := left + indent.twips("w:firstLine") - indent.twips("w:hanging")
	return min(left, first) < -w.left-slack || max(left, first) > w.width
}
