package legible

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/plainview/internal/input/pdf/pdfium"
	"example.com/plainview/internal/input/pdf/pdftest"
)

var update = flag.Bool("update", false, "write references.bin")

func openPage(t *testing.T, file pdftest.File) *pdfium.Page {
	t.Helper()
	doc, err := pdfium.Open(t.Context(), file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := doc.Close(); err != nil {
			t.Error(err)
		}
	})
	p, err := doc.Page(0)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// After an upgrade of PDFium, run: go test -run TestReferences -update
func TestReferences(t *testing.T) {
	var content strings.Builder
	for i := range len(pdftest.StandardFonts) * len(alphabet) {
		font, character := fmt.Sprintf("/F%d 10", i/len(alphabet)), alphabet[i%len(alphabet):][:1]
		content.WriteString(pdftest.Text(font, float64(20+i%28*20), float64(770-i/28*20), character))
	}
	p := openPage(t, pdftest.File{Pages: []string{content.String()}})
	glyphs := p.Glyphs()
	for _, o := range p.Objects {
		o.SetActive(false)
	}
	var made []byte
	for i, g := range glyphs {
		if want := alphabet[i%len(alphabet):][:1]; g.Text != want {
			t.Fatalf("glyph %d is %q, not %q", i, g.Text, want)
		}
		for _, v := range shapeOf(p, &Glyph{Glyph: g}) {
			made = append(made, byte(v))
		}
	}
	if *update {
		if err := os.WriteFile("references.bin", made, 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if len(made) != len(references) {
		t.Fatalf("references.bin has %d bytes, not %d", len(references), len(made))
	}
	for i := range made {
		if difference := int(int8(made[i])) - int(int8(references[i])); difference > 1 || difference < -1 {
			t.Fatalf("references.bin is out of date at byte %d", i)
		}
	}
}
