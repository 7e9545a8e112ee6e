package pdf_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/input/pdf"
	"example.com/plainview/internal/input/pdf/pdftest"
	"example.com/plainview/internal/model/document"
)

// randomPage returns texts and rules on a loose grid, so that they form lists, tables
// and columns by chance, and all of its letters.
func randomPage(r *rand.Rand) (content, drawn string) {
	words := strings.Fields("tide Harbour 12 3.5 $ % - \x95 1. (a) and of . . ..... navi- Total: 2.1 [7] fog, Table")
	var all, text strings.Builder
	columns := 1 + r.IntN(5)
	for line := range 5 + r.IntN(25) {
		y := 720 - 16*line
		for column := range columns {
			x := 40 + 110*column + 8*r.IntN(2)
			var cell []string
			for range r.IntN(1 + 12/columns) {
				cell = append(cell, words[r.IntN(len(words))])
			}
			font := fmt.Sprintf("/F%d %d", []int{0, 0, 0, 1, 6, 8}[r.IntN(6)], []int{10, 10, 10, 7, 14}[r.IntN(5)])
			if r.IntN(30) == 0 {
				fmt.Fprintf(&all, "BT %s Tf 0 1 -1 0 %d %d Tm (%s) Tj ET\n", font, x, y, strings.Join(cell, " "))
			} else {
				all.WriteString(pdftest.Text(font, float64(x), float64(y+r.IntN(3)/2*4), strings.Join(cell, " ")))
			}
			text.WriteString(strings.Join(cell, ""))
			if r.IntN(columns+1) > 1 {
				fmt.Fprintf(&all, "%d %d 110 16 re S\n", 36+110*column, y-4)
			}
		}
	}
	return all.String(), text.String()
}

func sortedLetters(s string) string {
	all := slices.DeleteFunc([]rune(s), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(all)
	return string(all)
}

func TestEveryLetterIsPassedOrWithheldOnce(t *testing.T) {
	for seed := range uint64(60) {
		content, drawn := randomPage(rand.New(rand.NewPCG(seed, 15)))
		p := read(t, document.Raw{Body: pdftest.File{Pages: []string{content}}.Bytes()})
		var got strings.Builder
		for _, b := range p.Blocks {
			got.WriteString(b.Text)
			if b.Slot != nil && b.Slot.Column+b.Slot.Columns > b.Slot.Table.Columns {
				t.Errorf("seed %d: a cell lies outside its table", seed)
			}
		}
		for _, passage := range p.Withheld {
			got.WriteString(passage.Text)
		}
		// Letters that fall on their like count as one.
		if have, want := sortedLetters(got.String()), sortedLetters(drawn); len(have) > len(want) || len(have) < len(want)-2 {
			t.Errorf("seed %d: %d letters were drawn, and %d came out of\n%s", seed, len(want), len(have), asMarkdown(p))
		}
		written := asMarkdown(p)
		for _, b := range p.Blocks {
			if b.Slot != nil && !strings.Contains(letters(written), letters(b.Text)) {
				t.Errorf("seed %d: the cell %q was not written", seed, b.Text)
			}
		}
	}
}

func FuzzPage(f *testing.F) {
	content, _ := randomPage(rand.New(rand.NewPCG(1, 1)))
	f.Add(content)
	for _, c := range slices.Concat(hidingCases[:3], lookAlikeCases[10:18]) {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		parsed, err := pdf.Read(ctx, document.Raw{Body: pdftest.File{Pages: []string{content}}.Bytes()})
		if err == nil && !utf8.ValidString(asMarkdown(parsed.Page)) {
			t.Error("the output is not UTF-8")
		}
	})
}

// FuzzFile changes what FuzzPage does not: fonts, annotations, bookmarks and the file's structure.
func FuzzFile(f *testing.F) {
	for _, file := range []pdftest.File{
		withAnnotation("/Subtype /FreeText /OC 12 0 R", at("", "a")), withField("", "b"), withToUnicode("Helvetica", "cd", "dc"), withXObject(form("", at("", "e"))),
		{Catalog: "/Outlines << /First 10 0 R >>", Objects: []string{"<< /Title (f) /Dest [11 0 R /Fit] /Next 10 0 R >>"}},
	} {
		file.Pages = []string{at("", "f") + "/X Do " + pdftest.Text("/U 12", 72, 500, "cd")}
		f.Add(file.Bytes())
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		parsed, err := pdf.Read(ctx, document.Raw{Body: file, Options: document.Options{Part: document.Part{Pages: document.Pages{First: 1, Last: 3}}}})
		if err == nil && (!utf8.ValidString(asMarkdown(parsed.Page)) || !strings.HasPrefix(asMarkdown(parsed.Page), "[page 1")) {
			t.Errorf("got %q", asMarkdown(parsed.Page))
		}
	})
}
