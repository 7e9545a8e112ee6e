package pdf_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/input/pdf/pdftest"
)

var lookAlikeCases = []sightCase{
	{name: "pale grey", content: "0.8 g " + at("", shown)},
	{name: "yellow on white", content: "1 0.9 0 rg " + at("", shown)},
	{name: "blue on black", content: band + "f 0.1 0.2 0.9 rg " + at("", shown)},
	{name: "small print", content: at("/F4 4.5 Tf", shown)},
	{name: "small grey italics", content: "0.55 g " + at("/F6 6 Tf", shown)},
	{name: "thin typewriter", content: at("/F8 6 Tf", shown)},
	{name: "condensed", content: at("55 Tz", shown)},
	{name: "tight", content: at("-0.9 Tc", shown)},
	{name: "spaced", content: at("3 Tc", shown)},
	{name: "huge", content: at("/F5 44 Tf", shown)},
	{name: "unit font in a large matrix", content: "BT /F0 1 Tf 12 0 0 12 72 600 Tm (" + shown + ") Tj ET"},
	{name: "large font in a small matrix", content: "0.01 0 0 0.01 0 0 cm BT /F0 1200 Tf 7200 60000 Td (" + shown + ") Tj ET"},
	{name: "negative size", content: "BT /F0 -12 Tf -1 0 0 -1 72 600 Tm (" + shown + ") Tj ET"},
	{name: "slanted", content: "BT /F4 12 Tf 1 0 0.3 1 72 600 Tm (" + shown + ") Tj ET"},
	{name: "upward", content: "BT /F0 10 Tf 0 1 -1 0 72 300 Tm (" + shown + ") Tj ET"},
	{name: "upside down", content: "BT /F0 10 Tf -1 0 0 -1 372 300 Tm (" + shown + ") Tj ET"},
	{name: "at 45 degrees", content: "BT /F4 11 Tf 0.7071 0.7071 -0.7071 0.7071 72 300 Tm (" + shown + ") Tj ET"},
	{name: "at 20 degrees in a clip", content: "10 10 590 770 re W n BT /F0 11 Tf 0.94 0.342 -0.342 0.94 72 300 Tm (" + shown + ") Tj ET"},
	{name: "underlined", content: at("", shown) + "72 598 150 0.8 re f"},
	{name: "struck through", content: at("", shown) + "72 603 150 0.8 re f"},
	{name: "on ruled paper", content: "0.7 g " + repeat(60, "%g 590 0.4 30 re f ", 60, 5) + "0 g " + at("", shown)},
	{name: "highlighted", content: at("", shown) + "/G gs 1 1 0 rg " + band + "f", file: withState("/BM /Multiply")},
	{name: "under a thin veil", content: at("", shown) + "/G gs 1 g " + band + "f", file: withState("/ca 0.5")},
	{name: "white on a gradient", content: "q " + band + "W n /S sh Q 1 g " + at("", shown), file: pdftest.File{Resources: "/Shading << /S " + fmt.Sprintf(gradient, "0.7 0 0", "0 0.3 1") + " >>"}},
	{name: "filled with a gradient", content: "/Pattern cs /P scn " + at("/F1 18 Tf", shown), file: pdftest.File{
		Resources: "/Pattern << /P << /PatternType 2 /Shading " + fmt.Sprintf(gradient, "1 0 0", "0 0 1") + " >> >>"}},
	{name: "white on a photograph", content: inBand + "1 g " + at("", shown), file: withXObject(noise(60, 6, 0, 140))},
	{name: "black on paper grain", content: inBand + at("", shown), file: withXObject(noise(300, 30, 190, 255))},
	{name: "across two backgrounds", content: "0.2 0.8 1 rg 60 603 300 20 re f 0 g " + at("", shown)},
	{name: "white by difference", content: "1 g " + band + "f /G gs " + at("", shown), file: withState("/BM /Difference")},
	{name: "with a shadow", content: "q 0.6 g 1 0 0 1 1 -1 cm " + at("/F1 16 Tf", shown) + "Q " + at("/F1 16 Tf", shown)},
	{name: "white with a black outline", content: "1 g 0.6 w " + at("/F1 20 Tf 2 Tr", shown)},
	{name: "bold by an outline", content: "0.4 w " + at("2 Tr", shown)},
	{name: "with a halo on a map", content: inBand + "1 G 3 w " + at("1 Tr", shown) + at("0 Tr", shown), file: withXObject(noise(100, 10, 0, 255))},
	{name: "descenders clipped", content: "60 599.5 300 20 re W n " + at("", shown)},
	{name: "half-transparent form", content: "/Half gs /X Do", file: withXObject(form("/Group << /S /Transparency >>", at("", shown)))},
	{name: "white soft mask", content: "/G gs " + at("", shown), file: withState("/SMask << /S /Luminosity /G 10 0 R >>",
		form("/Group << /S /Transparency /CS /DeviceGray >>", "0.9 g 0 0 612 792 re f"))},
	{name: "under a stamp", content: at("", shown) + "/G gs 1 0 0 rg BT /F1 60 Tf 0.94 0.342 -0.342 0.94 90 570 Tm (///) Tj ET", file: withState("/ca 0.3")},
	{name: "stamp annotation", file: withAnnotation("/Subtype /Stamp /F 4", "0.8 0 0 rg "+at("", shown))},
	{name: "field without an appearance", file: withField("/F 4", shown)},
	{name: "note without an appearance", file: pdftest.File{Page: "/Annots [<< /Subtype /FreeText /F 4 /Rect [72 590 372 620] /DA (/F0 12 Tf 0 g) /Contents (" + shown + ") >>]"}},
	{name: "under a highlight annotation", content: at("", shown), file: pdftest.File{
		Page: "/Annots [<< /Subtype /Highlight /F 4 /C [1 1 0] /Rect [60 590 360 620] /QuadPoints [60 620 360 620 60 590 360 590] >>]"}},
	{name: "honest ActualText", content: "/Span << /ActualText (" + shown + ") >> BDC " + at("", shown) + "EMC"},
	{name: "capitals that claim small letters", content: at("/U 12 Tf", strings.ToUpper(shown)), file: withToUnicode("Times-Roman", "SHOWNRDFTEA", "shownrdftea")},
	{name: "Japanese without its font", content: cjkText, file: pdftest.File{Fonts: cjkFont}, want: "日本語の文書A5b"},
	{name: "four points", content: at("/F0 4 Tf", shown)},
	{name: "light grey small print", content: "0.7 g " + at("/F4 6 Tf", shown)},
	{name: "white small print on blue", content: "0 0.3 0.6 rg " + band + "f 1 g " + at("/F4 6 Tf", shown)},
	{name: "grey on black", content: band + "f 0.3 g " + at("", shown)},
	{name: "orange on yellow", content: "1 1 0 rg " + band + "f 1 0.6 0 rg " + at("", shown)},
	{name: "on a dot screen", content: "/Pattern cs /P scn " + band + "f 0 g " + at("/F1 12 Tf", shown), file: withTiles("0 0 1 1 re f")},
	{name: "filled with tiles", content: "/Pattern cs /P scn " + at("/F1 30 Tf", shown), file: withTiles("0 0 4 3 re f")},
	{name: "on stripes of two colours", content: "0.8 1 0.8 rg " + repeat(30, "%g 590 5 30 re f ", 60, 10) + "0 g " + at("", shown)},
	{name: "white across light and dark blue", content: "0.3 0.5 0.9 rg " + band + "f 0 0 0.3 rg 60 603 300 20 re f 1 g " + at("", shown)},
	{name: "wide", content: at("220 Tz", shown)},
	{name: "one by one", content: letterByLetter("", shown)},
	{name: "one by one, with narrow letters before spaces", content: letterByLetter("", "ski, sail I"), want: "ski, sail I"},
	{name: "one by one in italics", content: letterByLetter("/F7 9 Tf", shown)},
	{name: "printed four times", content: strings.Repeat(at("", shown)+"1 0 0 1 0.25 0 cm ", 4)},
	{name: "embossed", content: "0.75 g " + band + "f q 1 g 1 0 0 1 0.8 -0.8 cm " + at("/F1 14 Tf", shown) + "Q 0.3 g " + at("/F1 14 Tf", shown)},
	{name: "hairline outline", content: "0.2 w " + at("/F1 24 Tf 1 Tr", shown)},
	{name: "red with a thick black outline", content: "1 0 0 rg 1.2 w " + at("/F1 28 Tf 2 Tr", shown)},
	{name: "filled and clipping", content: at("4 Tr", shown)},
	{name: "a picture through its letters", content: at("/F1 20 Tf 7 Tr", shown) + inBand, file: withXObject(noise(20, 2, 0, 130))},
	{name: "fading under a soft mask", content: "/G gs " + at("", shown), file: withSoftMask("0.45 g 0 0 612 792 re f")},
	{name: "multiplied onto cream", content: "1 1 0.85 rg " + band + "f 0.3 g /G gs " + at("", shown), file: withState("/BM /Multiply")},
	{name: "struck through twice", content: at("", shown) + "1 0 0 rg 72 602 150 0.6 re 72 604.5 150 0.6 re f"},
	{name: "crossed by a grid", content: at("/F0 8 Tf", shown) + "0.5 w " + repeat(12, "%g 590 m %[1]g 620 l S ", 70, 14)},
	{name: "tight in a table's cell", content: "71.5 598 145 10.5 re S " + at("", shown)},
	{name: "clipped to its own box", content: "72 597.5 145 11.3 re W n " + at("", shown)},
	{name: "downward", content: "BT /F6 9 Tf 0 -1 1 0 300 600 Tm (" + shown + ") Tj ET"},
	{name: "slightly askew", content: "BT /F4 10 Tf 0.9994 0.035 -0.035 0.9994 72 600 Tm (" + shown + ") Tj ET"},
	{name: "on a page with its origin elsewhere", content: at("", shown), file: pdftest.File{Page: "/MediaBox [-200.5 250.3 500 900] /Rotate 270"}},
	{name: "on a poster", content: at("/F0 16 Tf", shown), file: pdftest.File{Page: "/MediaBox [0 0 2384 3370]"}},
	{name: "on a layer that is on", content: "/OC /L BDC " + at("", shown) + "EMC", file: pdftest.File{Resources: "/Properties << /L 10 0 R >>",
		Catalog: "/OCProperties << /OCGs [10 0 R] /D << /BaseState /OFF /ON [10 0 R] >> >>", Objects: []string{"<< /Type /OCG /Name (a) >>"}}},
	{name: "in a scaled annotation", file: withAnnotation("/Subtype /Stamp /F 4 /Rect [20 20 479 614]", at("", shown))},
	{name: "annotation on a turned page", file: func() pdftest.File {
		file := withAnnotation("/Subtype /FreeText /F 4", at("", shown))
		file.Page += " /Rotate 90 /CropBox [20 30 600 780]"
		return file
	}()},
	{name: "read-only field with a border", file: withField("/F 4 /Ff 1 /Q 1 /MK << /BC [0] /BG [0.9] >>", shown)},
	{name: "field of several lines", file: withField("/F 4 /Ff 4096 /Rect [72 560 160 612]", shown)},
}

func TestLookAlikesPass(t *testing.T) {
	for _, c := range lookAlikeCases {
		t.Run(c.name, func(t *testing.T) {
			want := shown
			if c.want != "" {
				want = c.want
			}
			if p, rest := c.read(t); rest != letters(want) || !strings.Contains(asMarkdown(p), want) {
				t.Errorf("got %q, and withheld %+v", asMarkdown(p), p.Withheld)
			}
		})
	}
}
