package cssvalue

import (
	"strconv"

	"github.com/mazznoer/csscolorparser"

	"example.com/plainview/internal/visibility/static/css"
)

// Color is an sRGB colour with straight alpha, each channel from 0 to 1.
type Color struct{ R, G, B, A float32 }

// Gray returns an opaque grey: 0 is black and 1 is white.
func Gray(level float32) Color { return Color{level, level, level, 1} }

// Canvas returns the colour behind a page.
func Canvas(dark bool) Color {
	if dark {
		return rgb(0x121212)
	}
	return Gray(1)
}

func rgb(hex uint32) Color {
	return Color{float32(hex>>16&0xff) / 255, float32(hex>>8&0xff) / 255, float32(hex&0xff) / 255, 1}
}

// Faded returns c with its alpha multiplied.
func (c Color) Faded(opacity float32) Color {
	c.A *= opacity
	return c
}

// Over returns c painted over below.
func (c Color) Over(below Color) Color {
	if c.A >= 1 || below.A == 0 {
		return c
	}
	through := below.A * (1 - c.A)
	a := c.A + through
	return Color{(c.R*c.A + below.R*through) / a, (c.G*c.A + below.G*through) / a, (c.B*c.A + below.B*through) / a, a}
}

// Distance returns the largest difference between the channels of two colours.
func (c Color) Distance(d Color) float32 {
	return max(c.R-d.R, d.R-c.R, c.G-d.G, d.G-c.G, c.B-d.B, d.B-c.B, c.A-d.A, d.A-c.A)
}

// Color reads a colour in any syntax.
func (c *Context) Color(t *css.Token) (Color, bool) {
	switch t.Kind {
	case css.Hash:
		return HexColor(t.Text)
	case css.Ident:
		return c.keywordColor(t.Keyword())
	case css.Function:
		return c.functionColor(t)
	default:
		return Color{}, false
	}
}

// HexColor reads three, four, six or eight hexadecimal digits.
func HexColor(digits string) (Color, bool) {
	v, err := strconv.ParseUint(digits, 16, 32)
	bits, channels := 8, len(digits)/2
	switch len(digits) {
	case 3, 4:
		bits, channels = 4, len(digits)
	case 6, 8:
	default:
		return Color{}, false
	}
	full := uint64(1)<<bits - 1
	if channels == 3 {
		v = v<<bits | full
	}
	channel := func(i int) float32 { return float32(v>>(i*bits)&full) / float32(full) }
	return Color{channel(3), channel(2), channel(1), channel(0)}, err == nil
}

// NamedColor returns the colour of a name in lower case, such as "teal".
func NamedColor(name string) (Color, bool) {
	v, ok := csscolorparser.NamedColors[name]
	return Color{float32(v[0]) / 255, float32(v[1]) / 255, float32(v[2]) / 255, 1}, ok
}

func (c *Context) keywordColor(name string) (Color, bool) {
	scheme := func(light, dark uint32) (Color, bool) {
		if c.Dark {
			return rgb(dark), true
		}
		return rgb(light), true
	}
	switch name {
	case "transparent":
		return Color{}, true
	case "currentcolor":
		return c.Current, true
	case "canvas", "window", "activecaption", "appworkspace", "background", "inactivecaption", "infobackground", "menu", "scrollbar":
		return Canvas(c.Dark), true
	case "canvastext", "windowtext", "buttontext", "fieldtext", "captiontext", "infotext", "menutext", "buttonborder",
		"activeborder", "inactiveborder", "threeddarkshadow", "threedhighlight", "threedlightshadow", "threedshadow", "windowframe":
		return scheme(0x000000, 0xffffff)
	case "field":
		return scheme(0xffffff, 0x3b3b3b)
	case "buttonface", "buttonhighlight", "buttonshadow", "threedface":
		return scheme(0xefefef, 0x6b6b6b)
	case "linktext", "-webkit-link":
		return scheme(0x0000ee, 0x9e9eff)
	case "visitedtext":
		return scheme(0x551a8b, 0xd0adf0)
	case "activetext", "-webkit-activelink":
		return rgb(0xff0000), true
	case "graytext", "inactivecaptiontext":
		return rgb(0x808080), true
	case "highlight":
		return rgb(0x0041c6).Faded(0.8), true
	case "accentcolor":
		return rgb(0x0075ff), true
	case "selecteditem", "-webkit-focus-ring-color":
		return rgb(0x1967d2), true
	case "highlighttext", "selecteditemtext", "accentcolortext":
		return Gray(1), true
	case "mark":
		return rgb(0xffff00), true
	case "marktext":
		return Gray(0), true
	}
	return NamedColor(name)
}

func (c *Context) functionColor(t *css.Token) (Color, bool) {
	switch t.Text {
	case "rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color":
		return c.channelColor(t.Text, t.Args)
	case "color-mix":
		return c.mixColor(css.Split(t.Args))
	case "light-dark":
		if len(t.Args) != 3 || !t.Args[1].IsDelim(',') {
			return Color{}, false
		}
		light, okLight := c.Color(&t.Args[0])
		dark, okDark := c.Color(&t.Args[2])
		if c.Dark {
			return dark, okLight && okDark
		}
		return light, okLight && okDark
	case "alpha":
		return c.alphaColor(t.Args)
	case "contrast-color":
		if len(t.Args) != 1 {
			return Color{}, false
		}
		const equalContrast = 0.179 // the luminance as far from black as from white
		base, ok := c.Color(&t.Args[0])
		if spaceNamed("xyz").fromColor(base)[1] > equalContrast {
			return Gray(0), ok
		}
		return Gray(1), ok
	}
	return Color{}, false
}

// alphaColor reads alpha(from colour / alpha).
func (c *Context) alphaColor(args []css.Token) (Color, bool) {
	if len(args) != 2 && (len(args) != 4 || !args[2].IsDelim('/')) || args[0].Keyword() != "from" {
		return Color{}, false
	}
	color, ok := c.Color(&args[1])
	if ok && len(args) == 4 {
		inner := *c
		inner.origin = &relativeOrigin{names: "   ", alpha: float64(color.A)}
		var alpha float64
		alpha, ok = inner.channel(&args[3], 1)
		color.A = float32(clamp01(alpha))
	}
	return color, ok
}

// relativeOrigin is the colour after "from", whose channels keywords stand for.
type relativeOrigin struct {
	names  string
	values vector
	alpha  float64
}

func (o *relativeOrigin) channel(name string) (float64, bool) {
	if o == nil {
		return 0, false
	}
	for i, v := range o.values {
		if name == o.names[i:i+1] {
			return v, true
		}
	}
	return o.alpha, name == "alpha"
}

// channelColor reads rgb(), color() and their like: https://www.w3.org/TR/css-color-5/
func (c *Context) channelColor(function string, args []css.Token) (Color, bool) {
	var origin Color
	relative, ok := len(args) > 2 && args[0].Keyword() == "from", true
	if relative {
		origin, ok = c.Color(&args[1])
		args = args[2:]
	}
	s := functionSpace(function)
	if function == "color" && len(args) > 0 {
		s, args = spaceNamed(args[0].Keyword()), args[1:]
		ok = ok && s != nil && (s.names == "rgb" || s.names == "xyz")
	}
	channels, alphaToken, valid := splitChannels(function, args)
	if !ok || !valid || s == nil {
		return Color{}, false
	}
	alpha := 1.0
	if relative {
		inner := *c
		alpha = float64(origin.A)
		inner.origin = &relativeOrigin{s.names, s.fromColor(origin), alpha}
		c = &inner
	}
	var v vector
	for i, t := range channels {
		v[i], ok = c.channel(t, s.hundred[i])
		if !ok {
			return Color{}, false
		}
	}
	if alphaToken != nil {
		alpha, ok = c.channel(alphaToken, 1)
	}
	return s.toColor(v, alpha), ok
}

// splitChannels takes apart "a b c / alpha", or the older "a, b, c, alpha".
func splitChannels(function string, args []css.Token) (channels [3]*css.Token, alpha *css.Token, ok bool) {
	switch n := len(args); {
	case n == 3 || n == 5 && args[3].IsDelim('/'):
		if n == 5 {
			alpha = &args[4]
		}
		return [3]*css.Token{&args[0], &args[1], &args[2]}, alpha, true
	case n == 7 && args[5].IsDelim(','):
		alpha = &args[6]
	case n != 5:
		return channels, nil, false
	}
	channels = [3]*css.Token{&args[0], &args[2], &args[4]}
	agree := func(t *css.Token, kind css.Kind) bool {
		return t.Kind != css.Ident && (t.Kind == kind || t.Kind == css.Function || kind == css.Function)
	}
	switch function {
	case "rgb", "rgba":
		ok = agree(channels[0], args[2].Kind) && agree(channels[1], args[4].Kind) && agree(channels[2], args[0].Kind)
	case "hsl", "hsla":
		ok = agree(channels[1], css.Percentage) && agree(channels[2], css.Percentage)
	}
	return channels, alpha, ok && args[1].IsDelim(',') && args[3].IsDelim(',')
}

func (c *Context) channel(t *css.Token, hundred float64) (float64, bool) {
	if t.Keyword() == "none" {
		return 0, true
	}
	q, ok := c.quantity(t, hundred)
	return q.value, ok && (q.dimension == dimension{} || hundred == hue && q.dimension == dimension{angle: 1})
}
