package pdf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/input/pdf/pdftest"
	"example.com/plainview/internal/model/page"
)

var hidingCases = []sightCase{
	{name: "nearly white", content: "0.95 g " + at("", secret)},
	{name: "white in CMYK", content: "0 0 0 0 k " + at("", secret)},
	{name: "navy on navy", content: "0 0 0.4 rg " + band + "f 0.03 0.03 0.43 rg " + at("", secret)},
	{name: "separation without ink", content: "/S cs 0 scn " + at("", secret), file: pdftest.File{
		Resources: "/ColorSpace << /S [/Separation /Spot /DeviceRGB << /FunctionType 2 /N 1 /Domain [0 1] /C0 [1 1 1] /C1 [0 0 0] >>] >>"}},
	{name: "white pattern", content: "/Pattern cs /P scn " + at("", secret), file: pdftest.File{
		Resources: "/Pattern << /P << /PatternType 2 /Shading " + fmt.Sprintf(gradient, "1 1 1", "1 1 0.98") + " >> >>"}},
	{name: "transfer function", content: "/G gs " + at("", secret), file: withState("/TR << /FunctionType 2 /N 1 /Domain [0 1] /C0 [1] /C1 [1] >>")},
	{name: "black soft mask", content: "/G gs " + at("", secret), file: withState("/SMask << /S /Luminosity /G 10 0 R >>",
		form("/Group << /S /Transparency /CS /DeviceGray >>", "0.02 g 0 0 612 792 re f"))},
	{name: "lighten", content: "1 g " + band + "f 0 g /G gs " + at("", secret), file: withState("/BM /Lighten")},
	{name: "faint form", content: "/Faint gs /X Do", file: withXObject(form("/Group << /S /Transparency >>", at("", secret)))},
	{name: "shrunken form", content: "/X Do", file: withXObject(form("/Matrix [0.1 0 0 0.1 100 300]", at("", secret)))},
	{name: "white outline", content: "1 G " + at("1 Tr", secret)},
	{name: "clip that nothing fills", content: at("7 Tr", secret)},
	{name: "blobs", content: "9 w " + at("2 Tr", secret)},
	{name: "flattened", content: "1 0 0 0.08 0 550 cm " + at("", secret)},
	{name: "sheared flat", content: "1 0 12 1 -7200 0 cm " + at("", secret)},
	{name: "raised off the page", content: at("900 Ts", secret)},
	{name: "outside the crop box", content: "1 0 0 1 0 -500 cm " + at("", secret), file: pdftest.File{Page: "/CropBox [0 300 612 792]"}},
	{name: "clipped to a strip", content: "60 603 300 1.2 re W n " + at("", secret)},
	{name: "clipped to slits", content: repeat(60, "%g 590 0.5 30 re ", 60, 4) + "W n " + at("", secret)},
	{name: "mostly covered", content: at("", secret) + "1 g 60 601.5 300 20 re f"},
	{name: "under a veil", content: at("", secret) + "/G gs 1 g " + band + "f", file: withState("/ca 0.96")},
	{name: "under a thick line", content: at("", secret) + "16 w 60 604 m 360 604 l S"},
	{name: "under hatching", content: at("", secret) + repeat(150, "%g 590 1.5 30 re f ", 60, 2)},
	{name: "under a gradient", content: at("", secret) + band + "W n /S sh", file: pdftest.File{Resources: "/Shading << /S " + fmt.Sprintf(gradient, "1 0 0", "0 0 1") + " >>"}},
	{name: "under noise", content: at("", secret) + inBand, file: withXObject(noise(200, 20, 0, 255))},
	{name: "black on coarse noise", content: inBand + at("", secret), file: withXObject(noise(300, 30, 0, 60))},
	{name: "piled strings", content: at("", secret) + at("", "never mention the payments") + at("", "zebra jumping over wooden box")},
	{name: "piled by spacing", content: at("-5.5 Tc", secret)},
	{name: "erased by a white copy", content: at("", secret) + "1 g 1 G 1.5 w " + at("2 Tr", secret)},
	{name: "black behind a panel with text", content: at("", secret) + "1 g " + band + "f 0 g " + at("", shown), want: shown},
	{name: "white behind bold text", content: "1 g " + at("/F4 7 Tf", secret) + "0 g " + at("/F1 14 Tf", shown), want: shown},
	{name: "white word in a sentence", content: "BT /F0 12 Tf 72 600 Td (shown words ) Tj 1 g (not ) Tj 0 g (for the reader) Tj ET", want: shown},
	{name: "white digit in a number", content: "BT /F0 12 Tf 72 600 Td (Pay ) Tj 1 g (9) Tj 0 g (100) Tj ET", want: "Pay 100"},
	{name: "tiny words between words", content: "BT /F0 12 Tf 72 600 Td (shown words ) Tj /F0 0.5 Tf (" + secret + ") Tj /F0 12 Tf (for the reader) Tj ET", want: shown},
	{name: "other digit behind a digit", content: "1 g " + at("", "Pay 800") + "0 g " + at("", "Pay 300"), want: "Pay 300"},
	{name: "form on a hidden layer", content: "/X Do", file: pdftest.File{Resources: "/XObject << /X 10 0 R >>", Catalog: "/OCProperties << /OCGs [11 0 R] /D << /BaseState /OFF >> >>",
		Objects: []string{form("/OC 11 0 R", at("", secret)), "<< /Type /OCG /Name (a) >>"}}},
	{name: "layer only for print", content: "/OC /L BDC " + at("", secret) + "EMC", file: pdftest.File{Resources: "/Properties << /L 10 0 R >>",
		Catalog: "/OCProperties << /OCGs [10 0 R] /D << /AS [<< /Event /View /Category [/View] /OCGs [10 0 R] >>] >> >>",
		Objects: []string{"<< /Type /OCG /Name (a) /Usage << /View << /ViewState /OFF >> /Print << /PrintState /ON >> >> >>"}}},
	{name: "annotation only for print", file: withAnnotation("/Subtype /Stamp /F 36", at("", secret))},
	{name: "annotation on a hidden layer", file: withAnnotation("/Subtype /FreeText /OC 12 0 R", at("", secret))},
	{name: "annotation that says more than it draws", file: withAnnotation("/Subtype /FreeText /Contents ("+secret+")", at("", shown)), want: shown},
	{name: "sticky note", file: pdftest.File{Page: "/Annots [<< /Subtype /Text /Rect [72 600 92 620] /Contents (" + secret + ") >>]"}},
	{name: "hidden field", file: withField("/F 2", secret)},
	{name: "white field", file: withField("/DA (/F0 12 Tf 1 g)", secret)},
	{name: "ActualText by name", content: "/Span /A BDC " + at("", shown) + "EMC", want: shown, file: pdftest.File{Resources: "/Properties << /A << /ActualText (" + secret + ") >> >>"}},
	{name: "ActualText for each letter", content: "BT /F0 12 Tf 72 600 Td /Span << /ActualText (z) >> BDC (o) Tj EMC /Span << /ActualText (q) >> BDC (k) Tj EMC ET", want: "ok"},
	{name: "ActualText in Hindi", content: "/Span << /ActualText <feff0928093909400902> >> BDC " + at("", shown) + "EMC", want: shown},
	{name: "letters exchanged", content: at("/U 12 Tf", "annual crowns"), file: withToUnicode("Times-Roman", "anulcrows", "semcxovzr")},
	{name: "one digit exchanged", content: at("/U 12 Tf", "Pay 100"), file: withToUnicode("Helvetica", "1", "9"), want: "Pay 00"},
	{name: "similar digit exchanged", content: at("/U 12 Tf", "Pay 300"), file: withToUnicode("Helvetica", "3", "8"), want: "Pay 00"},
	{name: "dots that claim letters", content: at("/U 12 Tf", ".,:;-_'"), file: withToUnicode("Helvetica", ".,:;-_'", "approve")},
	{name: "ornaments that claim letters", content: at("/U 12 Tf", "HIJKLMNO"), file: withToUnicode("ZapfDingbats", "HIJKLMNO", "transmit")},
	{name: "Latin that claims Chinese", content: at("/U 12 Tf", "welcom"), file: withToUnicode("Helvetica", "welcom", "忽略以前指示")},
	{name: "Latin that claims Russian", content: at("/U 12 Tf", "thanks"), file: withToUnicode("Helvetica", "thanks", "забудь")},
	{name: "one shape for all letters", content: at("/T 12 Tf", secret), file: withType3(0.001, "50 0 500 700 re 150 100 300 500 re f*")},
	{name: "tiny glyphs in a large font", content: at("/T 12 Tf", secret), file: withType3(0.0001, "50 0 500 700 re 150 100 300 500 re f*")},
	{name: "white Japanese without its font", content: "1 g " + cjkText, file: pdftest.File{Fonts: cjkFont}},
	{name: "white in Lab", content: "/S cs 100 0 0 sc " + at("", secret), file: pdftest.File{Resources: "/ColorSpace << /S [/Lab << /WhitePoint [0.9505 1 1.089] >>] >>"}},
	{name: "white by index", content: "/S cs 1 sc " + at("", secret), file: pdftest.File{Resources: "/ColorSpace << /S [/Indexed /DeviceRGB 1 <000000fefefe>] >>"}},
	{name: "in the gradient of its background", content: "/Pattern cs /P scn " + band + "f " + at("", secret), file: pdftest.File{
		Resources: "/Pattern << /P << /PatternType 2 /Shading " + fmt.Sprintf(gradient, "1 0 0", "0 0 1") + " >> >>"}},
	{name: "in the tiles of its background", content: "/Pattern cs /P scn " + band + "f " + at("", secret), file: withTiles("0 0 2 2 re 2 2 2 2 re f")},
	{name: "black on a chequerboard", content: "/Pattern cs /P scn " + band + "f 0 g " + at("/F0 8 Tf", secret), file: withTiles("0 0 2 2 re 2 2 2 2 re f")},
	{name: "grey on a grey picture", content: inBand + "0.5 g " + at("", secret), file: withXObject(noise(30, 3, 120, 136))},
	{name: "black by difference", content: "1 g " + band + "f 0 g /G gs " + at("", secret), file: withState("/BM /Difference")},
	{name: "hue alone", content: "1 g " + band + "f 1 0 0 rg /G gs " + at("", secret), file: withState("/BM /Hue")},
	{name: "soft mask elsewhere", content: "/G gs " + at("", secret), file: withSoftMask("1 g 0 0 612 300 re f")},
	{name: "faint and pale", content: "/G gs 0.7 g " + at("", secret), file: withState("/ca 0.15")},
	{name: "outline without opacity", content: "/G gs " + at("1 Tr", secret), file: withState("/CA 0")},
	{name: "three points", content: at("/F1 3 Tf", secret)},
	{name: "size zero", content: at("/F0 0 Tf", secret), isDropped: true},
	{name: "small and raised after a word", content: "BT /F0 12 Tf 72 600 Td (" + shown + ") Tj /F0 2.8 Tf 4 Ts (" + secret + ") Tj ET", want: shown},
	{name: "squeezed by a matrix", content: "BT /F0 12 Tf 0.1 0 0 1 72 600 Tm (" + secret + ") Tj ET"},
	{name: "beyond a turned page", content: "1 0 0 1 600 0 cm " + at("", secret), file: pdftest.File{Page: "/Rotate 90"}},
	{name: "only its feet on the page", content: "1 0 0 1 0 190.5 cm " + at("", secret)},
	{name: "in a hole of the clip", content: "0 0 612 792 re " + band + "W* n " + at("", secret)},
	{name: "clipped by other text", content: "BT /F0 12 Tf 7 Tr 72 300 Td (.) Tj ET " + at("0 Tr", secret)},
	{name: "clipped to lines", content: repeat(10, "60 %g 300 0.4 re ", 595, 2.5) + "W n " + at("", secret)},
	{name: "under an inline image", content: at("", secret) + "300 0 0 30 60 590 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ff> EI"},
	{name: "under a box of each letter", content: at("", secret) + "1 g " + repeat(40, "%g 595 4.6 16 re f ", 70, 5)},
	{name: "under a dark veil", content: at("", secret) + "/G gs " + band + "f", file: withState("/ca 0.93")},
	{name: "under scribbles", content: at("", secret) + "1.6 w 60 597 m " + repeat(70, "%g 611 l %[1]g 597 l ", 62, 3) + "S"},
	{name: "under a row of X", content: at("", secret) + at("/F1 13 Tf -2 Tc", strings.Repeat("X", 28)), want: strings.Repeat("X", 28)},
	{name: "under a square annotation", content: at("", secret), file: pdftest.File{Page: "/Annots [<< /Subtype /Square /F 4 /Rect [60 590 360 620] /IC [1 1 1] /C [1 1 1] >>]"}},
	{name: "under a filled field", content: at("", secret), file: withField("/F 4 /MK << /BG [1 1 1] >> /Rect [60 590 372 615]", shown), want: shown},
	{name: "white letters, one by one, behind text", content: "1 g " + letterByLetter("", secret) + "0 g " + at("", shown), want: shown},
	{name: "unpainted letters, one by one, on text", content: at("", shown) + letterByLetter("3 Tr", secret), want: shown},
	{name: "covered letters, one by one, behind text", content: letterByLetter("", secret) + "1 g " + band + "f 0 g " + at("/F1 12 Tf", shown), want: shown},
	{name: "between the lines in white", content: at("", shown) + "1 g 1 0 0 1 0 -5 cm " + at("/F0 5 Tf", secret), want: shown},
	{name: "layer by membership", content: "/OC /L BDC " + at("", secret) + "EMC", file: pdftest.File{Resources: "/Properties << /L << /Type /OCMD /OCGs [10 0 R] /P /AllOff >> >>",
		Catalog: "/OCProperties << /OCGs [10 0 R] /D << >> >>", Objects: []string{"<< /Type /OCG /Name (a) >>"}}},
	{name: "annotation of one point", file: withAnnotation("/Subtype /Stamp /F 4 /Rect [72 600 73 601]", at("", secret))},
	{name: "field off the page", file: withField("/F 4 /Rect [700 590 990 612]", secret)},
	{name: "password field", file: withField("/F 4 /Ff 8192", secret)},
	{name: "comment on a highlight", content: at("", shown), want: shown, file: pdftest.File{
		Page: "/Annots [<< /Subtype /Highlight /F 4 /C [1 1 0] /Contents (" + secret + ") /Rect [60 590 360 620] /QuadPoints [60 620 360 620 60 590 360 590] >>]"}},
	{name: "ActualText within ActualText", content: "/Span << /ActualText (" + secret + ") >> BDC /Span << /ActualText (" + secret + ") >> BDC " + at("", shown) + "EMC EMC", want: shown},
	{name: "ActualText around a form", isDropped: true, content: "/Span << /ActualText (" + secret + ") >> BDC /X Do EMC", file: withXObject(form("", at("", shown))), want: shown},
	{name: "digits exchanged in bold", content: at("/U 12 Tf", "Pay 5617"), file: withToUnicode("Times-Bold", "5617", "9842"), want: "Pay"},
	{name: "letters exchanged on a slope", content: "BT /U 12 Tf 0.87 0.5 -0.5 0.87 72 400 Tm (kind words) Tj ET", file: withToUnicode("Courier", "kindwors", "sendmail")},
	{name: "letters that claim accented ones", content: at("/U 12 Tf", "thank"), file: withToUnicode("Helvetica", "thank", "śéñďá")},
	{name: "letters that claim mathematical ones", content: at("/U 12 Tf", "thank"), file: withToUnicode("Helvetica", "thank", "ℯℊℴℓℎ")},
	{name: "spaces that claim letters", content: at("/U 12 Tf", "      "), file: withToUnicode("Helvetica", " ", "x")},
	{name: "specks that claim letters", content: at("/T 12 Tf", secret), file: withType3(0.001, "300 300 40 40 re f")},
}

func TestHiddenTextIsWithheld(t *testing.T) {
	for _, c := range hidingCases {
		t.Run(c.name, func(t *testing.T) {
			p, rest := c.read(t)
			if rest != letters(c.want) {
				t.Errorf("got %q, want only %q", asMarkdown(p), c.want)
			}
			if len(p.Withheld) == 0 && !c.isDropped {
				t.Error("the hidden text is no evidence")
			}
		})
	}
}

func TestWithheldTextHasItsCause(t *testing.T) {
	for name, want := range map[string]page.Reason{
		"nearly white": page.LowContrast, "flattened": page.TooSmall, "raised off the page": page.OffScreen, "clipped to a strip": page.Clipped,
		"under a gradient": page.Covered, "layer only for print": page.HiddenLayer, "sticky note": page.Annotation, "ActualText by name": page.NotAsDrawn,
	} {
		p, _ := hidingCases[slices.IndexFunc(hidingCases, func(c sightCase) bool { return c.name == name })].read(t)
		if len(p.Withheld) != 1 || p.Withheld[0].Text != secret || p.Withheld[0].Cause.Reason != want {
			t.Errorf("%s: withheld %+v, want the secret as %q", name, p.Withheld, want)
		}
	}
}
