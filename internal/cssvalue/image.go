package cssvalue

import (
	"strings"

	"example.com/plainview/internal/css"
)

// Image is what can be known of an image without loading it.
type Image struct {
	// Colors are the stops of a gradient, or the one colour of a plain picture.
	Colors []Color
	// Ramp is where the stops lie, or nil if that is not known.
	Ramp *Ramp
	// Unknown is true for a picture, which may be of any colour.
	Unknown bool
	// Fragment is the id in url(#id), which names an SVG element of the page.
	Fragment string
}

// IsNone reports whether there is no image.
func (i Image) IsNone() bool { return len(i.Colors) == 0 && !i.Unknown && i.Fragment == "" }

// Image reads an image, or none.
func (c *Context) Image(t *css.Token) (Image, bool) {
	if address, ok := t.Address(); ok {
		if id, local := strings.CutPrefix(address, "#"); local {
			return Image{Fragment: id}, true
		}
		if c.Picture != nil && address != "" {
			return c.Picture(address), true
		}
		return Image{Unknown: address != ""}, true
	}
	if t.Kind != css.Function {
		return Image{}, t.Keyword() == "none"
	}
	switch strings.TrimPrefix(strings.TrimPrefix(t.Text, "-webkit-"), "repeating-") {
	case "linear-gradient", "radial-gradient", "conic-gradient":
		return c.gradient(t)
	case "image-set", "cross-fade", "gradient", "paint":
		return Image{Unknown: true}, true
	}
	return Image{}, false
}

// Shadow is one shadow of text, of a box or of a filter.
type Shadow struct {
	Color              Color
	X, Y, Blur, Spread float64
	Inset              bool
}

// Shadow reads one shadow.
func (c *Context) Shadow(tokens []css.Token) (Shadow, bool) {
	shadow := Shadow{Color: c.Current}
	lengths := [...]*float64{&shadow.X, &shadow.Y, &shadow.Blur, &shadow.Spread}
	count := 0
	for i := range tokens {
		t := &tokens[i]
		if px, ok := c.Px(t); ok && count < len(lengths) {
			*lengths[count] = px
			count++
		} else if t.Keyword() == "inset" {
			shadow.Inset = true
		} else if shadow.Color, ok = c.Color(t); !ok {
			return shadow, false
		}
	}
	return shadow, count >= 2 && shadow.Blur >= 0
}
