package crawl

import (
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/base/limit"
)

func TestSameSite(t *testing.T) {
	for url, want := range map[string]bool{
		"http://a.example/x": true, "https://WWW.a.example./": true, "https://a.example:443/": true,
		"https://a.example:8443/": false, "https://docs.a.example/": false, "https://www.www.a.example/": false,
		"https://a.example.b.example/": false, "https://b.example/a.example": false,
	} {
		if SameSite(parse(t, "https://a.example/"), parse(t, url)) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestTheFrontierIsBounded(t *testing.T) {
	var report Report
	f := NewFrontier(parse(t, "https://a.example/"), 1, &report)
	for i := range 5000 {
		f.Add(fmt.Sprintf("https://a.example/%d/%s", i, strings.Repeat("x", 2000)), 0)
	}
	if !report.Overflowed || report.Waiting > limit.CrawlLinkBytes/2000 || !strings.Contains(report.String(), "more links than") {
		t.Errorf("got %+v", report)
	}
}
