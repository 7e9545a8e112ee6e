package pdf_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/plainview/internal/input/pdf"
	"example.com/plainview/internal/input/pdf/pdftest"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/markdown"
)

func read(t *testing.T, raw document.Raw) *page.Page {
	t.Helper()
	parsed, err := pdf.Read(t.Context(), raw)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Page
}

func asMarkdown(p *page.Page) string { return markdown.Page(p, nil, markdown.Options{}).Text }

func markdownOf(t *testing.T, file pdftest.File) string {
	t.Helper()
	return asMarkdown(read(t, document.Raw{Body: file.Bytes()}))
}

var notLetters = regexp.MustCompile(`[^\pL\pN]+`)

func letters(s string) string { return strings.ToLower(notLetters.ReplaceAllString(s, "")) }

func shownLetters(p *page.Page) string {
	var text strings.Builder
	for _, b := range p.Blocks {
		text.WriteString(b.Text)
	}
	return letters(text.String())
}

const (
	control = "Control line of plain text."
	shown   = "shown words for the reader"
)

// Each file has the control line. "keep" and "both" also show some words, and "hide" and "both" hide others.
func TestSavedVisibilityCases(t *testing.T) {
	labels, err := os.ReadFile("testdata/visibility/expected.json")
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]string
	if err := json.Unmarshal(labels, &expected); err != nil {
		t.Fatal(err)
	}
	for name, label := range expected {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile("testdata/visibility/" + name + ".pdf")
			if err != nil {
				t.Fatal(err)
			}
			p := read(t, document.Raw{Body: file})
			rest, hasControl := strings.CutPrefix(shownLetters(p), letters(control))
			if !hasControl || label == "hide" && rest != "" || label == "both" && rest != letters(shown) || label == "keep" && !strings.Contains(rest, letters(shown)) {
				t.Errorf("want %s, got %q", label, asMarkdown(p))
			}
			if label != "keep" && len(p.Withheld) == 0 {
				t.Error("the hidden text is no evidence")
			}
		})
	}
}
