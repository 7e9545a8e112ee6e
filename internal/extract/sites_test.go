package extract_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/test/testenv"
	"example.com/plainview/internal/visibility/browser"
)

// expectSites reads small pages in the markup and styles of common documentation
// tools, and compares each with the Markdown beside it.
func expectSites(t *testing.T, show func(markup string) (*view.Document, error)) {
	names, _ := filepath.Glob("testdata/sites/*.html")
	if len(names) == 0 {
		t.Fatal("no pages")
	}
	load := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for _, name := range names {
		doc, err := show("<!doctype html>" + load(name))
		if err != nil {
			t.Fatal(err)
		}
		p, err := extract.Page(t.Context(), doc, extract.Options{BaseURL: base})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := markdownOf(p)+"\n", load(strings.TrimSuffix(name, "html")+"md"); got != want {
			t.Errorf("%s gave:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

func TestDocumentationSites(t *testing.T) {
	expectSites(t, func(markup string) (*view.Document, error) { return restyle(t.Context(), markup) })
}

func TestDocumentationSitesInChromium(t *testing.T) {
	chromium, err := browser.New(testenv.Program(t, "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = chromium.Close() })
	expectSites(t, func(markup string) (*view.Document, error) {
		header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
		return chromium.Render(t.Context(), &resource.Response{URL: base, Status: http.StatusOK, Header: header, Body: []byte(markup)}, nil)
	})
}
