package docx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"

	"example.com/plainview/internal/visibility"
)

type rgb = visibility.RGB

var (
	white = rgb{1, 1, 1}
	black = rgb{}
)

// parseColor reads RRGGBB, #RRGGBB or a colour's name.
func parseColor(value string) (rgb, bool) {
	c, err := csscolorparser.Parse(value)
	return rgb{c.R, c.G, c.B}, err == nil
}

// automatic returns the colour that Word gives text that has none.
func automatic(background rgb) rgb {
	const dark = 0.3
	if 0.299*background[0]+0.587*background[1]+0.114*background[2] < dark {
		return white
	}
	return black
}

// mix returns a share of top over bottom.
func mix(top rgb, share float64, bottom rgb) rgb {
	share = min(max(share, 0), 1)
	for i := range top {
		top[i] = top[i]*share + bottom[i]*(1-share)
	}
	return top
}

// withLightness scales and then shifts the lightness of HSL, as tints and shades do.
func withLightness(c rgb, scale, shift float64) rgb {
	high, low := max(c[0], c[1], c[2]), min(c[0], c[1], c[2])
	before := (high + low) / 2
	after := min(max(before*scale+shift, 0), 1)
	chromaScale := 0.0
	if high > low {
		chromaScale = min(after, 1-after) / min(before, 1-before)
	}
	for i := range c {
		c[i] = after + (c[i]-before)*chromaScale
	}
	return c
}

// theme has the document's named colours, under the names of both Word and DrawingML.
type theme map[string]rgb

func newTheme(root, mapping *node) theme {
	t := theme{"lt1": white, "dk1": black}
	for slot := range root.child("a:themeElements", "a:clrScheme").each() {
		if c, _, ok := t.drawingColor(slot); ok {
			t[strings.TrimPrefix(slot.name, "a:")] = c
		}
	}
	alias := func(name, slot string) {
		if c, ok := t[slot]; ok {
			t[name] = c
		}
	}
	for name, slot := range map[string]string{
		"light1": "lt1", "light2": "lt2", "dark1": "dk1", "dark2": "dk2", "hyperlink": "hlink", "followedHyperlink": "folHlink",
	} {
		alias(name, slot)
	}
	for _, role := range [...]struct{ inWord, inDrawing, inMapping, usualSlot string }{
		{"background1", "bg1", "w:bg1", "light1"}, {"background2", "bg2", "w:bg2", "light2"},
		{"text1", "tx1", "w:t1", "dark1"}, {"text2", "tx2", "w:t2", "dark2"},
	} {
		slot := cmp.Or(mapping.attribute(role.inMapping), role.usualSlot)
		alias(role.inWord, slot)
		alias(role.inDrawing, slot)
	}
	return t
}

// colorAttributes name a colour. That of the theme overrules the value.
type colorAttributes struct{ value, theme, tint, shade string }

var (
	textColor    = colorAttributes{"w:val", "w:themeColor", "w:themeTint", "w:themeShade"}
	patternColor = colorAttributes{"w:color", "w:themeColor", "w:themeTint", "w:themeShade"}
	fillColor    = colorAttributes{"w:fill", "w:themeFill", "w:themeFillTint", "w:themeFillShade"}
)

// color returns false for "auto".
func (t theme) color(n *node, names colorAttributes) (rgb, bool) {
	if n == nil {
		return black, false
	}
	c, isThemed := t[n.attribute(names.theme)]
	if !isThemed {
		return parseColor(n.attribute(names.value))
	}
	if tint, err := strconv.ParseUint(n.attribute(names.tint), 16, 8); err == nil {
		return withLightness(c, float64(tint)/255, 1-float64(tint)/255), true
	}
	if shade, err := strconv.ParseUint(n.attribute(names.shade), 16, 8); err == nil {
		return withLightness(c, float64(shade)/255, 0), true
	}
	return c, true
}

func (t theme) pageColor(background *node) rgb {
	if c, ok := t.color(background, patternColor); ok {
		return c
	}
	return white
}

// shaded returns the background once a w:shd is painted on it.
func (t theme) shaded(background rgb, shading *node) rgb {
	pattern := shading.value()
	if shading == nil || pattern == "nil" {
		return background
	}
	if fill, ok := t.color(shading, fillColor); ok {
		background = fill
	}
	ink, _ := t.color(shading, patternColor) // automatic is black
	percent, _ := strconv.Atoi(strings.TrimPrefix(pattern, "pct"))
	if pattern == "solid" {
		percent = 100
	}
	return mix(ink, float64(percent)/100, background)
}

// drawingColor reads the DrawingML colour within n, and its opacity.
func (t theme) drawingColor(n *node) (c rgb, opacity float64, ok bool) {
	for spec := range n.each() {
		value := cmp.Or(spec.attribute("lastClr"), spec.attribute("val"), spec.attribute("w14:val"))
		if c, ok = t[value]; !ok {
			c, ok = parseColor(value)
		}
		opacity = 1
		for change := range spec.each() {
			const whole = 100_000
			amount := change.number("val", change.number("w14:val", whole)) / whole
			switch change.name {
			case "a:lumMod", "w14:lumMod", "a:shade", "w14:shade":
				c = withLightness(c, amount, 0)
			case "a:lumOff", "w14:lumOff":
				c = withLightness(c, 1, amount)
			case "a:tint", "w14:tint":
				c = mix(c, amount, white)
			case "a:alpha":
				opacity = amount
			case "w14:alpha": // Word stores transparency here
				opacity = 1 - amount
			}
		}
		if ok {
			return c, opacity, true
		}
	}
	return black, 1, false
}

// filled returns under once the DrawingML fill among n's children is painted on it.
// A gradient counts as its first colour. ok is false if n names no fill.
func (t theme) filled(under rgb, n *node) (c rgb, ok bool) {
	for fill := range n.each() {
		prefix, kind, _ := strings.Cut(fill.name, ":")
		switch kind {
		case "noFill":
			return under, true
		case "gradFill":
			for stop := range fill.descendants(prefix + ":gs") {
				fill = stop
				break
			}
			fallthrough
		case "solidFill":
			if c, opacity, ok := t.drawingColor(fill); ok {
				return mix(c, opacity, under), true
			}
		}
	}
	return under, false
}
