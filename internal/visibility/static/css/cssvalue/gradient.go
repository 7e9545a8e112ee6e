package cssvalue

import (
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// Ramp is where the stops of a linear gradient lie, if it runs along an axis.
type Ramp struct {
	// Axis is 0 for one that runs across, and 1 for one that runs up or down.
	Axis      int
	backwards bool
	stops     []Length // of each colour; Auto where none is given
}

func (c *Context) gradient(t *css.Token) (Image, bool) {
	var image Image
	ramp, known := &Ramp{Axis: 1}, t.Text == "linear-gradient"
	stops := css.Split(t.Args)
	for i, stop := range stops {
		if len(stop) == 0 {
			return image, false
		}
		color, isColor := c.Color(&stop[0])
		switch {
		case isColor && len(stop) == 1:
			image.Colors, ramp.stops = append(image.Colors, color), append(ramp.stops, Length{})
		case isColor && len(stop) <= 3:
			for j := 1; j < len(stop); j++ {
				at, ok := c.stopPlace(t, &stop[j])
				image.Colors, ramp.stops = append(image.Colors, color), append(ramp.stops, at)
				if !ok {
					return image, false
				}
			}
		case len(image.Colors) == 0 && (i == 0 || i == 1 && t.Text[0] == '-') && c.isPrelude(t.Text, stop):
			known = known && c.direction(ramp, stop)
		default: // a hint of where two colours meet
			if _, ok := c.stopPlace(t, &stop[0]); !ok || len(stop) > 1 || len(image.Colors) == 0 || i == len(stops)-1 {
				return image, false
			}
			known = false
		}
	}
	if known {
		image.Ramp = ramp
	}
	return image, len(image.Colors) > 0
}

func (c *Context) stopPlace(gradient, t *css.Token) (Length, bool) {
	if !strings.HasSuffix(gradient.Text, "conic-gradient") {
		return c.Length(t)
	}
	_, isAngle := c.Angle(t)
	return Length{}, isAngle || t.Kind == css.Percentage || t.Kind == css.Function
}

// isPrelude reports whether tokens can give the direction or the shape of a gradient.
func (c *Context) isPrelude(function string, tokens []css.Token) bool {
	const sides = "left right top bottom"
	words, isLinear := "from at center "+sides, strings.HasSuffix(function, "linear-gradient")
	if tokens[0].Keyword() == "in" {
		return len(tokens) > 1
	}
	tokens = before(tokens, "in")
	switch {
	case isLinear && len(tokens) == 1 && tokens[0].Kind != css.Ident:
		_, isAngle := c.Angle(&tokens[0])
		return isAngle
	case isLinear && function[0] != '-':
		if tokens[0].Keyword() != "to" || len(tokens) == 1 {
			return false
		}
		words, tokens = sides, tokens[1:]
	case isLinear:
		words = sides
	case strings.HasSuffix(function, "radial-gradient"):
		words += " circle ellipse closest-side closest-corner farthest-side farthest-corner cover contain"
	}
	known := strings.Fields(words)
	return !slices.ContainsFunc(tokens, func(t css.Token) bool {
		return (isLinear || t.Kind == css.Ident) && !slices.Contains(known, t.Keyword())
	})
}

// legacyGradient reads -webkit-gradient(), whose stops are from(), to() and color-stop().
func (c *Context) legacyGradient(args []css.Token) (image Image, ok bool) {
	for _, t := range args {
		if t.Kind == css.Function && len(t.Args) > 0 {
			color, ok := c.Color(&t.Args[len(t.Args)-1])
			image.Colors = append(image.Colors, color)
			if !ok {
				return image, false
			}
		}
	}
	return image, len(image.Colors) > 0
}

// direction reads one that lies along an axis.
func (c *Context) direction(r *Ramp, tokens []css.Token) bool {
	quarter := -1
	if angle, ok := c.Angle(&tokens[0]); ok && len(tokens) == 1 && math.Mod(angle, 90) == 0 {
		quarter = int(angle/90) & 3
	} else if len(tokens) == 2 && tokens[0].Keyword() == "to" {
		quarter = slices.Index([]string{"top", "right", "bottom", "left"}, tokens[1].Keyword())
	}
	r.Axis, r.backwards = 1-quarter&1, quarter == 0 || quarter == 3
	return quarter >= 0
}

// Between returns the part of a gradient with a [Ramp] that lies between two
// points along its axis, in a box of that length.
func (i Image) Between(from, to, length float64) Image {
	if i.Ramp.backwards {
		from, to = length-to, length-from
	}
	places := i.Ramp.places(length)
	first, _ := slices.BinarySearch(places, from)
	last, _ := slices.BinarySearch(places, max(from, to))
	at := func(next int, place float64) Color {
		if next == 0 || next == len(places) {
			return i.Colors[max(0, next-1)]
		}
		return i.Colors[next-1].towards(i.Colors[next], float32((place-places[next-1])/(places[next]-places[next-1])))
	}
	return Image{Colors: append([]Color{at(first, from), at(last, max(from, to))}, i.Colors[first:max(first, last)]...)}
}

// places follows https://www.w3.org/TR/css-images-3/#color-stop-fixup
func (r *Ramp) places(length float64) []float64 {
	places, known := make([]float64, len(r.stops)), 0
	places[0] = r.stops[0].Of(length)
	for i := 1; i < len(places); i++ {
		switch {
		case r.stops[i].Kind == Definite:
			places[i] = max(places[known], r.stops[i].Of(length))
		case i == len(places)-1:
			places[i] = max(places[known], length)
		default:
			continue
		}
		for j := known + 1; j < i; j++ {
			places[j] = places[known] + (places[i]-places[known])*float64(j-known)/float64(i-known)
		}
		known = i
	}
	return places
}

// towards interpolates with premultiplied alpha.
func (c Color) towards(d Color, t float32) Color {
	own, other := c.A*(1-t), d.A*t
	a := own + other
	if !(a > 0) {
		return Color{}
	}
	return Color{(c.R*own + d.R*other) / a, (c.G*own + d.G*other) / a, (c.B*own + d.B*other) / a, a}
}
