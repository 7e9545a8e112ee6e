package static_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static"
)

// savedPages reads the HTML files under the folder in PLAINVIEW_PAGES.
func savedPages(b *testing.B) (pages [][]byte) {
	dir := os.Getenv("PLAINVIEW_PAGES")
	if dir == "" {
		b.Skip("PLAINVIEW_PAGES names no folder of saved pages")
	}
	size := 0
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.Contains(filepath.Base(path), ".htm") {
			return err
		}
		page, err := os.ReadFile(path)
		pages, size = append(pages, page), size+len(page)
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	return pages
}

// BenchmarkParse is the yardstick for BenchmarkCompute.
func BenchmarkParse(b *testing.B) {
	pages := savedPages(b)
	for b.Loop() {
		for _, page := range pages {
			if _, err := html.Parse(bytes.NewReader(page)); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkCompute(b *testing.B) {
	var roots []*html.Node
	for _, page := range savedPages(b) {
		root, err := html.Parse(bytes.NewReader(page))
		if err != nil {
			b.Fatal(err)
		}
		roots = append(roots, root)
	}
	engine := static.NewEngine()
	for b.Loop() {
		for _, root := range roots {
			if _, err := engine.Compute(b.Context(), root, static.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
