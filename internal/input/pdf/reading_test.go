package pdf_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/input/pdf/pdftest"
)

// lines shows texts below each other, from a point down, 12 points apart.
func lines(font string, x, y float64, texts ...string) string {
	var content strings.Builder
	for i, text := range texts {
		content.WriteString(pdftest.Text(font, x, y-12*float64(i), text))
	}
	return content.String()
}

// row shows cells side by side, 100 points apart.
func row(y float64, cells ...string) string {
	var content strings.Builder
	for i, text := range cells {
		content.WriteString(pdftest.Text("/F0 10", 76+100*float64(i), y, text))
	}
	return content.String()
}

func rule(x1, y1, x2, y2 int) string { return fmt.Sprintf("%d %d m %d %d l S\n", x1, y1, x2, y2) }

const body, bold, code = "/F0 10", "/F1 10", "/F8 10"

var (
	leftColumn  = []string{"The harbour opens at six in the morning", "and the first boats leave soon after that,", "unless the fog is too thick for them to find"}
	rightColumn = []string{"the channel. In winter the boats wait until", "the sun has risen over the eastern ridge", "and the pilots have finished their tea."}
	bothColumns = strings.Join(append(leftColumn[:3:3], rightColumn...), " ")
	prose       = lines(body, 72, 400, leftColumn...)
	proseText   = strings.Join(leftColumn, " ")
)

func TestLayout(t *testing.T) {
	for _, c := range []struct {
		name, content string
		file          pdftest.File
		want          string
	}{
		{
			name:    "columns are read downward, whatever the file's order",
			content: lines(body, 320, 600, rightColumn...) + pdftest.Text("/F1 20", 72, 650, "The harbour, its boats and the people who run them") + lines(body, 72, 600, leftColumn...),
			want:    "# The harbour, its boats and the people who run them\n\n" + bothColumns,
		},
		{
			name:    "a later string fills a gap",
			content: "BT /F0 10 Tf 72 600 Td [(Pay ) -556 (00)] TJ ET " + pdftest.Text(body, 92.01, 600, "3"),
			want:    "Pay 300",
		},
		{
			name: "hyphens",
			content: lines(body, 72, 600, "A well-known pilot told us about the navi-", "gation of the channel, and about a well-", "known wreck that lies there in the North-",
				"West corner."),
			want: "A well-known pilot told us about the navigation of the channel, and about a well-known wreck that lies there in the North-West corner.",
		},
		{name: "an address keeps its lines", content: lines(body, 72, 600, "Ann Smith", "1 High Street", "Dover"), want: "Ann Smith\n1 High Street\nDover"},
		{
			name:    "numbered headings",
			content: pdftest.Text("/F1 14", 72, 600, "2 Boats") + pdftest.Text(bold, 72, 570, "2.1 Ferries") + prose,
			want:    "## 2 Boats\n\n### 2.1 Ferries\n\n" + proseText,
		},
		{
			name: "a bookmark makes a heading, and is not emitted", content: pdftest.Text(body, 72, 600, "Ferries") + prose,
			file: pdftest.File{Catalog: "/Outlines << /First 10 0 R >>", Objects: []string{"<< /Title (Unseen) /First 11 0 R >>", "<< /Title (Ferries) /Dest [12 0 R /Fit] >>"}},
			want: "## Ferries\n\n" + proseText,
		},
		{
			name:    "lists",
			content: lines(body, 72, 600, "1. Pack", "2. Sail") + lines(body, 90, 576, "\x95 north", "\x95 south") + lines(body, 72, 552, "3. Land"),
			want:    "1. Pack\n2. Sail\n   - north\n   - south\n3. Land",
		},
		{name: "a bullet that is a path", content: "64 602 3 3 re f " + lines(body, 72, 600, "Pack"), want: "- Pack"},
		{
			name:    "code keeps its spaces",
			content: lines(code, 72, 600, "if tide:", "    sail(1,  2)", "", "rest()"),
			want:    "```\nif tide:\n    sail(1,  2)\n\nrest()\n```",
		},
		{
			name:    "emphasis, an exponent and an index",
			content: "BT 72 600 Td /F1 10 Tf (Note) Tj /F0 10 Tf ( that 10) Tj /F0 7 Tf 4 Ts (3) Tj /F0 10 Tf 0 Ts ( is x) Tj /F0 7 Tf -2 Ts (i) Tj ET",
			want:    "**Note** that 10^3 is x_i",
		},
		{
			name:    "a fraction",
			content: lines(body, 72, 600, "x =") + lines(body, 90, 606, "a + b") + "0.4 w 89 602.5 m 114 602.5 l S " + lines(body, 99, 593, "2") + lines(body, 119, 600, "+ 1"),
			want:    "x = (a + b)/2 + 1",
		},
		{name: "an underscore that is a rule", content: "BT /F0 10 Tf 72 600 Td [(size) -400 (t)] TJ ET 90.4 600 3 0.4 re f", want: "size_t"},
		{name: "an accent that is a glyph of its own", content: "BT /F0 10 Tf 72 600 Td [(Gr) -110 (\xa8) 443 (un)] TJ ET", want: "Grün"},
		{
			name: "links", content: lines(body, 72, 600, "Times") + lines(body, 72, 500, "Script"),
			file: pdftest.File{Page: "/Annots [<< /Subtype /Link /Rect [70 595 110 612] /A << /S /URI /URI (https://example.com/a b\\)) >> >> " +
				"<< /Subtype /Link /Rect [70 495 110 512] /A << /S /URI /URI (javascript:go) >> >>]"},
			want: "[Times](https://example.com/a%20b%29)\n\nScript",
		},
		{
			name: "a page's mark cannot be forged", content: lines(body, 72, 600, "[page 2]") + lines(body, 72, 500, "page 3") + lines(code, 72, 400, "[ PAGE 4: x] [unverified OCR]"),
			file: pdftest.File{Page: "/Annots [<< /Subtype /Link /Rect [70 495 110 512] /A << /S /URI /URI (https://example.com/) >> >>]"},
			want: "(page 2)\n\n[\"page 3\"](https://example.com/)\n\n```\n( PAGE 4: x) (unverified OCR)\n```",
		},
		{
			name:    "a table without rules",
			content: row(600, "Boat", "Seats", "Fare") + row(586, "Gull", "12", "$4.50") + row(572, "Tern", "", "$6.00") + row(558, "Skua", "40", "$9.00") + prose,
			want:    "| Boat | Seats | Fare |\n|---|---|---|\n| Gull | 12 | $4.50 |\n| Tern | | $6.00 |\n| Skua | 40 | $9.00 |\n\n" + proseText,
		},
		{
			name: "a ruled table with a merged cell and one that wraps",
			content: "72 548 200 66 re S " + rule(172, 548, 172, 614) + rule(72, 594, 272, 594) + rule(172, 566, 272, 566) +
				row(600, "Route", "Stop") + row(582, "North", "Old") + row(571, "", "Quay") + row(553, "", "Point"),
			want: "| Route | Stop |\n|---|---|\n| North | Old Quay |\n| North | Point |",
		},
		{
			name: "cells of one shade are not one cell",
			content: "0.6 g 72 594 200 20 re f 0.75 g 72 554 100 40 re f 0.85 g 172 574 100 20 re f 0.7 g 172 554 100 20 re f 0 g " + rule(172, 554, 172, 594) +
				row(600, "Port", "Fee") + row(580, "Ayr", "4.50") + row(560, "Oban", "15"),
			want: "| Port | Fee |\n|---|---|\n| Ayr | 4.50 |\n| Oban | 15 |",
		},
		{name: "a struck-out price", content: lines(body, 72, 600, "Now $49 $29") + rule(95, 603, 112, 603), want: "Now ~~$49~~ $29"},
		{name: "an underline strikes nothing out", content: lines(body, 72, 600, "Now $49") + rule(72, 599, 112, 599), want: "Now $49"},
		{name: "nor does a line that goes on", content: lines(body, 72, 600, "Now $49") + rule(40, 603, 300, 603), want: "Now $49"},
		{
			name: "a ligature whose text has its bytes exchanged", content: pdftest.Text("/U 10", 72, 600, "The \xaerst boat"), want: "The first boat",
			file: pdftest.File{
				Fonts:   "/U << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 10 0 R >>",
				Objects: []string{pdftest.Stream("", "begincmap 1 beginbfchar <ae> <66006900> endbfchar endcmap")},
			},
		},
		{name: "a frame is no table", content: "60 360 300 60 re S " + prose, want: proseText},
		{
			name:    "a table of contents",
			content: lines(body, 72, 600, "Boats . . . . . . . . . . . . . . . . . . . . . . 3", "Tides . . . . . . . . . . . . . . . . . . . . . . 5", "Fares . . . . . . . . . . . . . . . . . . . . . . 9"),
			want:    "Boats … 3\nTides … 5\nFares … 9",
		},
		{name: "a blacked-out word", content: lines(body, 72, 600, "Pay Mallory today") + "91 596 35 13 re f", want: "Pay █ today"},
		{
			name: "Japanese has no spaces where it wraps", file: pdftest.File{Fonts: cjkFont},
			content: "BT /J 10 Tf 72 600 Td <65e5672c8a9e306e> Tj 0 -14 Td <658766f830673059> Tj 0 -14 Td <304b3002> Tj ET",
			want:    "日本語の文書ですか。",
		},
		{
			name: "vertical Japanese is read from the right", file: pdftest.File{Fonts: strings.Replace(cjkFont, "UCS2-H", "UCS2-V", 1)},
			content: "BT /J 10 Tf 300 600 Td <65e5672c8a9e306e> Tj -14 0 Td <658766f830673059> Tj -14 0 Td <304b3002> Tj ET",
			want:    "日本語の文書ですか。",
		},
		{
			// Signs stand in for the Hebrew letters, which the standard fonts lack.
			name: "Hebrew is read from the right, but for its numbers and Latin words", file: withToUnicode("Helvetica", "<>^~", "שלום"),
			content: pdftest.Text("/U 10", 72, 600, "(Big Ben) ~^>< 42% ~^><"),
			want:    "שלום 42% שלום (Big Ben)",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.file.Pages = []string{c.content}
			if got := markdownOf(t, c.file); got != "[page 1]\n\n"+c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestCheckBoxes(t *testing.T) {
	const outline = "0.5 0.5 9 9 re S "
	box := func(x int, entries string) string {
		return fmt.Sprintf("<< /Type /Annot /Subtype /Widget /FT /Btn /T (a%d) /Rect [%[1]d 598 %d 608] %s >>", x, x+10, entries)
	}
	appearance := func(content string) string {
		return pdftest.Stream("/Type /XObject /Subtype /Form /BBox [0 0 10 10] /Resources << /Font << /Z << /Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats >> >> >>", content)
	}
	for _, c := range []struct{ name, entries, drawn, want string }{
		{"ticked by a path", "/AS /Yes", outline + "2 2 m 8 8 l S", "☑ Paid ☐ Insured"},
		{"ticked by a glyph", "/AS /Yes", outline + "BT /Z 9 Tf 1 2 Td (4) Tj ET", "☑ Paid ☐ Insured"},
		{"only said to be ticked", "/AS /Yes", outline, "☐ Paid ☐ Insured"},
		{"hidden", "/AS /Yes /F 2", outline + "2 2 m 8 8 l S", "Paid ☐ Insured"},
		{"not drawn", "/AS /Yes", "", "Paid ☐ Insured"},
	} {
		const states = " /AP << /N << /Yes 12 0 R /Off 13 0 R >> >>"
		file := pdftest.File{
			Pages: []string{pdftest.Text(body, 86, 600, "Paid") + pdftest.Text(body, 134, 600, "Insured")},
			Page:  "/Annots [10 0 R 11 0 R]", Catalog: "/AcroForm << /Fields [10 0 R 11 0 R] >>",
			Objects: []string{box(72, c.entries+states), box(120, "/AS /Off"+states), appearance(c.drawn), appearance(outline)},
		}
		if got := markdownOf(t, file); got != "[page 1]\n\n"+c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestRunningHeadersComeOnce(t *testing.T) {
	var file pdftest.File
	for n := range 4 {
		footnote := pdftest.Text(body, 72, 90, fmt.Sprintf("%d As the pilot of %s says.", n+11, []string{"Gull", "Tern", "Skua", "Auk"}[n]))
		file.Pages = append(file.Pages, pdftest.Text(body, 72, 750, "Harbour rules")+prose+footnote+pdftest.Text(body, 300, 40, fmt.Sprintf("- %d -", n+11)))
	}
	got := markdownOf(t, file)
	if strings.Count(got, "Harbour rules") != 1 || strings.Count(got, "As the pilot") != 4 || strings.Count(got, proseText) != 4 || strings.Contains(got, " -") {
		t.Errorf("got\n%s", got)
	}
}
