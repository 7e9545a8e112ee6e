package leak

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
)

var pages = flag.String("pages", "", "a folder of saved pages, whose links BenchmarkLinks checks")

// BenchmarkLinks counts false refusals. It connects to nothing.
func BenchmarkLinks(b *testing.B) {
	if *pages == "" {
		b.Skip("give -pages")
	}
	links, refused := linksIn(b, os.DirFS(*pages)), map[string]error{}
	for b.Loop() {
		for link := range links {
			if err := checker.Check(link); err != nil {
				refused[link] = err
			}
		}
	}
	for link, err := range refused {
		b.Logf("%v: %.200s", err, link)
	}
	b.ReportMetric(float64(len(links)), "links")
	b.ReportMetric(float64(len(refused)), "refused")
}

func linksIn(b *testing.B, folder fs.FS) map[string]bool {
	links := map[string]bool{}
	err := fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".html") {
			return err
		}
		page, err := fs.ReadFile(folder, path)
		for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
			for _, a := range tokens.Token().Attr {
				if (a.Key == "href" || a.Key == "src") && len(a.Val) <= limit.URLBytes && !strings.HasPrefix(a.Val, "data:") {
					links[a.Val] = true
				}
			}
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return links
}
