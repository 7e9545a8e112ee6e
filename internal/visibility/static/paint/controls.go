package paint

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
)

// This file is about the text that does not fit in a form control. The font is not
// known, so each estimate errs towards keeping text.

const (
	narrowLetter = 0.4 // the mean width of letters in a narrow font, in ems
	// longestOverhang is how far a word that begins in sight may run on and stay whole, as an address must.
	longestOverhang = 100
)

// cutField withholds what overflows an <input> or a <textarea>.
func (a *analysis) cutField(b *layout.Box) {
	overflow := finding{reason: page.Overflowing, at: b, properties: "width height max-width max-height"}
	if b.Node.Source.DataAtom == atom.Input {
		a.cutValue(b, overflow)
		return
	}
	rows, text := visibleRows(b), b.Node.LastChild
	if rows == math.MaxInt || b.FirstChild == nil || text.Source.Type != html.TextNode || !a.Budget.Spend(len(text.Source.Data)) {
		return
	}
	wraps := !css.EqualFold(attributeOf(b.Node, "wrap"), "off")
	if from := endOfRows(text.Source.Data, rows, visibleColumns(b, "cols"), wraps); strings.TrimSpace(text.Source.Data[from:]) != "" {
		tail := split(text, from)
		tail.Hidden = a.sharedCause(overflow, tail.Hidden)
	}
}

// cutValue leaves in an input's value what is seen, and puts the rest after the element.
func (a *analysis) cutValue(b *layout.Box, overflow finding) {
	n, value := b.Node, attributeOf(b.Node, "value")
	switch css.Lower(attributeOf(n, "type")) {
	case "hidden", "password", "file", "image", "range", "color", "checkbox", "radio":
		return
	case "submit", "button", "reset": // as wide as their words, unless a style says otherwise
		if b.Style.Size[x].Kind != cssvalue.Definite && b.Style.MaxSize[x].Kind != cssvalue.Definite {
			return
		}
	}
	from := endOfRows(strings.ReplaceAll(value, "\n", " "), 1, visibleColumns(b, "size"), false)
	if !a.Budget.Spend(len(value)+len(n.Source.Attr)) || strings.TrimSpace(value[from:]) == "" {
		return
	}
	shown := &html.Node{Type: html.ElementNode, DataAtom: atom.Input, Data: n.Source.Data}
	for _, a := range n.Source.Attr {
		if a.Key == "value" {
			a.Val = value[:from]
		}
		shown.Attr = append(shown.Attr, a)
	}
	rest := &view.Node{Source: &html.Node{Type: html.TextNode, Data: value[from:]}, Parent: n.Parent, NextSibling: n.NextSibling}
	n.Source, n.NextSibling, rest.Hidden = shown, rest, a.sharedCause(overflow, n.Hidden)
	if n.Parent.LastChild == n {
		n.Parent.LastChild = rest
	}
}

func attributeOf(n *view.Node, name string) string {
	value, _ := selector.Attribute(n.Source, name)
	return value
}

func countAttribute(b *layout.Box, name string, fallback int) float64 {
	count, err := strconv.Atoi(strings.TrimSpace(attributeOf(b.Node, name)))
	if err != nil || count < 1 {
		count = fallback
	}
	return float64(count)
}

// room returns the most that a control's content can measure along an axis, given what it would without styles.
func room(b *layout.Box, axis int, natural float64) float64 {
	style, window := b.Style, viewport.Size(axis)
	content := func(size cssvalue.Length, fallback float64) float64 {
		switch edges := b.Edges(0); {
		case size.Kind != cssvalue.Definite:
			return fallback
		case style.BorderBox && axis == y:
			return size.Of(window) - edges[property.Top] - edges[property.Bottom]
		}
		return size.Of(window)
	}
	parent := b.Parent.Display
	canStretch := parent.IsFlex() || parent.IsGrid() || b.Position() >= property.Absolute
	if canStretch && axis == x {
		natural = max(natural, window)
	}
	size := content(style.Size[axis], natural)
	if parent.IsFlex() && axis == x && style.Flex.Grow > 0 {
		size = window
	}
	return max(min(size, content(style.MaxSize[axis], math.Inf(1))), content(style.MinSize[axis], 0), 0)
}

// visibleColumns returns how many letters fit on a control's line.
func visibleColumns(b *layout.Box, attribute string) int {
	const defaultColumns, columnWidth = 20, 0.6 // in ems
	size := max(b.Style.FontPx(), 1)
	width := room(b, x, (countAttribute(b, attribute, defaultColumns)+1)*columnWidth*size)
	return int(min(width, viewport.Size(x)) / (narrowLetter * size))
}

// visibleRows returns how many lines of a <textarea> a person gets to see.
func visibleRows(b *layout.Box) int {
	const defaultRows = 2
	rows, line := countAttribute(b, "rows", defaultRows), max(b.Style.LinePx(), 1)
	height := room(b, y, rows*line)
	switch {
	case height <= line || visibility.IsOneRow(height, b.Style.FontPx()):
		return 1
	case b.Style.Overflow[y] == property.Scrolls || b.Style.Overflow[y] == property.Shown:
		return math.MaxInt
	}
	return int(math.Ceil(min(height/line, math.MaxInt32)))
}

// endOfRows returns the offset in text after so many rows of so many columns.
func endOfRows(text string, rows, columns int, wraps bool) int {
	column := 0
	for i, r := range text {
		isWide := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
		isFull := column >= columns && (unicode.IsSpace(r) || isWide) || column >= columns+longestOverhang
		if r == '\n' || isFull && (wraps || rows == 1) {
			rows, column = rows-1, 0
			if rows == 0 {
				return i
			}
		}
		column++
		if isWide {
			column++
		}
	}
	return len(text)
}

// checkControls decides what form controls and closed <details> show, once all else is known.
func (a *analysis) checkControls() {
	for _, b := range a.fields {
		a.cutField(b)
	}
	for _, d := range a.Disclosures {
		visibility.RequireControl(d.Details, d.Marker != nil && visibility.SameCauses(d.Marker.Hidden, d.Details.Hidden))
	}
}
