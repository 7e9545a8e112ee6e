package cssvalue

import (
	"math"
	"testing"

	"example.com/plainview/internal/visibility/static/css"
)

func token(t *testing.T, text string) *css.Token {
	t.Helper()
	tokens, err := css.Tokenize(text)
	if err != nil || len(tokens) != 1 {
		t.Fatalf("%q is not one token", text)
	}
	return &tokens[0]
}

var sample = Context{FontSize: 20, RootFontSize: 10, Current: rgb(0x102030)}

func TestLengths(t *testing.T) {
	for text, want := range map[string]float64{
		"0": 0, "2em": 40, "2REM": 20, "12pt": 16, "1in": 96, "10vw": 128, "10dvmin": 80, "25%": 50,
		"calc(100% - 2 * (1em + 5px))": 150, "calc(1px * 10px / 2px)": 5, "min(1em, 3px)": 3, "clamp(4px, 1px, none)": 4,
		"round(up, 11px, 5px)": 15, "mod(-1px, 5px)": 4, "rem(-1px, 5px)": -1, "calc(1px * pow(2, 3) * cos(0.5turn))": -8,
		"hypot(3px, 4px)": 5, "abs(-2px)": 2, "calc(NaN * 1px)": 0, "calc(-infinity * 1px)": -largest,
	} {
		if got, ok := sample.Length(token(t, text)); !ok || math.Abs(got.Of(200)-want) > 0.001 {
			t.Errorf("%s = %v, %v; want %v", text, got.Of(200), ok, want)
		}
	}
	for _, text := range []string{"1", "1s", "1bogus", "calc(0)", "calc(1px -1px)", "calc(1px + 1)", "calc(1px * 1px)", "min()", "calc(1px *)"} {
		if _, ok := sample.Length(token(t, text)); ok {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestColors(t *testing.T) {
	// The wide-gamut rows are rebeccapurple in each space.
	for text, want := range map[string]Color{
		"#639": rgb(0x663399), "#66339980": rgb(0x663399).Faded(0.5), "RebeccaPurple": rgb(0x663399), "currentColor": rgb(0x102030),
		"rgba(102, 51, 153, 50%)": rgb(0x663399).Faded(0.5), "rgb(40% 20% 153)": rgb(0x663399), "rgb(none 300 0)": rgb(0x00ff00),
		"hsl(270, 50%, 40%)": rgb(0x663399), "hwb(0.75turn 20% 40%)": rgb(0x663399),
		"lab(32.39 38.42 -47.69)": rgb(0x663399), "lch(32.39% 61.24 308.86)": rgb(0x663399), "oklch(0.4403 0.1603 303.37)": rgb(0x663399),
		"color(display-p3 0.3737 0.2103 0.5791)": rgb(0x663399), "color(xyz 0.1241 0.0749 0.3093)": rgb(0x663399),
		"oklab(from #639 l a b / calc(alpha / 2))": rgb(0x663399).Faded(0.5), "rgb(from #639 b g r)": rgb(0x993366),
		"color-mix(in srgb, #000 20%, #fff)": rgb(0xcccccc), "color-mix(in srgb, red, transparent)": rgb(0xff0000).Faded(0.5),
		"color-mix(in hsl, red, blue)": rgb(0xff00ff), "light-dark(#639, red)": rgb(0x663399), "contrast-color(navy)": Gray(1),
	} {
		if got, ok := sample.Color(token(t, text)); !ok || got.Distance(want) > 0.005 {
			t.Errorf("%s = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"fff", "#ffff0", "#ggg", "rgb(1, 2 3)", "rgb(1%, 2, 3)", "hsl(0, 0, 100)", "lab(1, 2, 3)", "color(hsl 1 1 1)", "rgb(r g b)"} {
		if _, ok := sample.Color(token(t, text)); ok {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestPercentagesInTransformsFollowEarlierFunctions(t *testing.T) {
	tokens, _ := css.Tokenize("scale(2) rotate(90deg) translate(50%, 1px)")
	transform, ok := sample.Transform(tokens)
	if m := transform.For(100, 10); !ok || math.Abs(m[0][3]+2) > 1e-6 || math.Abs(m[1][3]-100) > 1e-6 {
		t.Errorf("got %v, %v", m, ok)
	}
}

// FuzzValues checks that every reader survives any tokens, and gives only numbers that can be compared.
func FuzzValues(f *testing.F) {
	for _, seed := range []string{
		"color-mix(in oklch longer hue, lab(from red l a b) 10%, hwb(1 2% 3%))", "round(up, 1px / 0, 0px)", "polygon(evenodd, 0 0, 1px 2%)",
		"matrix(1,0,0,1,0,0) rotate3d(0,0,0,1deg) translateZ(1px)", "blur(1px) drop-shadow(0 0 red) hue-rotate(1turn)",
		"ellipse(1px 2px at right 1px top 0)", "linear-gradient(to top, red 1%, 2%, blue)", "rect(0,auto,0,0)",
		`path("M1-2.5.5e1 3a1 1 0 011 1h2z")`, "shape(from 0 0, line to 1px 2%, close)", "linear-gradient(90deg, red 1px 20%, #0000, blue)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tokens, _ := css.Tokenize(text)
		if len(tokens) == 0 {
			return
		}
		inRange := func(c Color) bool { return min(c.R, c.G, c.B, c.A) >= 0 && max(c.R, c.G, c.B, c.A) <= 1 }
		if c, ok := sample.Color(&tokens[0]); ok && !inRange(c) {
			t.Errorf("colour %v", c)
		}
		if l, ok := sample.Length(&tokens[0]); ok && math.IsNaN(l.Of(1)) {
			t.Errorf("length %v", l)
		}
		if filter, _ := sample.Filter(tokens); filter != nil && !inRange(filter.Apply(rgb(0x663399))) {
			t.Errorf("filter %v", filter)
		}
		if shape, ok := sample.Shape(&tokens[0]); ok {
			shape.Bounds(10, 10)
		}
		sample.Transform(tokens)
		if image, ok := sample.Image(&tokens[0]); ok && image.Ramp != nil {
			for _, c := range image.Between(2, 7, 10).Colors {
				if math.IsNaN(float64(c.R + c.G + c.B + c.A)) {
					t.Errorf("gradient colour %v", c)
				}
			}
		}
		sample.ClipRect(&tokens[0])
	})
}
