package cssvalue

import (
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// Image is what can be known of an image without loading it.
type Image struct {
	// Colors are the stops of a gradient, or the one colour of a plain picture.
	Colors []Color
	// Ramp is where the stops lie, or nil if that is not known.
	Ramp *Ramp
	// Unknown is true for a picture, which may be of any colour.
	Unknown bool
	// HasOwnSize is true for a picture, and false for a gradient, which takes the size of its box.
	HasOwnSize bool
	// Link is where an unknown picture can be had, or nil.
	Link *Link
	// Fragment is the id in url(#id), which names an SVG element of the page.
	Fragment string
}

// Link is an address as it is written, and the name of the sheet that it stands in.
type Link struct{ Address, Sheet string }

// IsNone reports whether there is no image.
func (i Image) IsNone() bool { return len(i.Colors) == 0 && !i.Unknown && i.Fragment == "" }

// Image reads an image, or none.
func (c *Context) Image(t *css.Token) (Image, bool) {
	if address, ok := t.Address(); ok {
		if id, local := strings.CutPrefix(address, "#"); local {
			return Image{Fragment: id}, true
		}
		image := Image{Unknown: address != ""}
		if c.Picture != nil && address != "" {
			image = c.Picture(address)
		}
		image.HasOwnSize = true
		if image.Unknown {
			image.Link = &Link{address, c.Sheet}
		}
		return image, true
	}
	if t.Kind != css.Function {
		return Image{}, t.Keyword() == "none"
	}
	switch strings.TrimPrefix(strings.TrimPrefix(t.Text, "-webkit-"), "repeating-") {
	case "linear-gradient", "radial-gradient", "conic-gradient":
		return c.gradient(t)
	case "gradient":
		return c.legacyGradient(t.Args)
	case "image-set":
		return c.imageSet(css.Split(t.Args))
	case "light-dark":
		if len(t.Args) == 3 && t.Args[1].IsDelim(',') {
			light, isLight := c.Image(&t.Args[0])
			dark, isDark := c.Image(&t.Args[2])
			return map[bool]Image{false: light, true: dark}[c.Dark], isLight && isDark
		}
	case "image":
		if len(t.Args) == 1 {
			color, ok := c.Color(&t.Args[0])
			return Image{Colors: []Color{color}}, ok
		}
	case "cross-fade":
		return Image{Unknown: true}, true
	case "paint": // only a script can supply a painter, and only where it is secure
		return Image{Colors: []Color{{}}}, true
	}
	return Image{}, false
}

// imageSet returns the choice for one dot per pixel, or else the first.
func (c *Context) imageSet(choices [][]css.Token) (Image, bool) {
	chosen := choices[max(0, slices.IndexFunc(choices, func(choice []css.Token) bool { return len(choice) > 1 && choice[1].Num == 1 }))]
	switch {
	case len(chosen) == 0:
		return Image{}, false
	case chosen[0].Kind == css.String:
		return c.Image(&css.Token{Kind: css.URL, Text: chosen[0].Text})
	}
	return c.Image(&chosen[0])
}

// Shadow is one shadow of text, of a box or of a filter.
type Shadow struct {
	Color              Color
	X, Y, Blur, Spread float64
	Inset              bool
	// Current is true if Color is that of the color property, also where it is inherited.
	Current bool
}

// Shadow reads one shadow.
func (c *Context) Shadow(tokens []css.Token) (Shadow, bool) {
	shadow := Shadow{Color: c.Current, Current: true}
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
		} else {
			shadow.Current = t.Keyword() == "currentcolor"
		}
	}
	return shadow, count >= 2 && shadow.Blur >= 0
}
