package static_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/visibility/static"
)

func TestLinkedPictures(t *testing.T) {
	const (
		picture = "https://a.test/art/p.gif"
		blank   = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff!\xf9\x04\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
		photo   = "\xff\xd8\xff\xe0"
		needs   = ".a{color:#fff;background:url(p.gif)}"
	)
	for name, c := range map[string]struct {
		rules, body string
		seen        bool
		requests    int32 // besides that for the sheet
	}{
		"a photograph":      {needs, photo, true, 1},
		"a blank picture":   {needs, blank, false, 1},
		"an error page":     {needs, "<html>Not here", false, 1},
		"nothing":           {needs, "", false, 1},
		"a large picture":   {needs, blank + strings.Repeat("\x00", 4096), true, 1},
		"text that is dark": {".a{background:url(p.gif)}", "", true, 0},
		"a missing mask":    {".a{mask:url(p.gif)}", "", false, 1},
	} {
		s := &site{sheets: map[string]string{"https://a.test/art/s.css": c.rules}}
		if c.body != "" {
			s.sheets[picture] = c.body
		}
		doc := visit(t, static.NewEngine(), s, home, `<!doctype html><link rel=stylesheet href=/art/s.css><p class=a>text</p><p class=a>more</p>`)
		if seen := find(t, doc, "text").Hidden == nil; seen != c.seen || s.requests.Load()-1 != c.requests {
			t.Errorf("%s: seen is %v, after %d requests", name, seen, s.requests.Load()-1)
		}
	}
}

func TestFewPicturesAreFetchedAndTheRestCountAsSeen(t *testing.T) {
	var page strings.Builder
	for i := range 20 {
		fmt.Fprintf(&page, `<p style="color:#fff;background:url(%d.png)">text %d.</p>`, i, i)
	}
	s := &site{err: errors.New("unreachable")}
	doc := visit(t, static.NewEngine(), s, home, page.String())
	if s.requests.Load() != 4 || find(t, doc, "text 0.").Hidden != nil || find(t, doc, "text 19.").Hidden != nil {
		t.Errorf("after %d requests, text is withheld for a picture that is not known", s.requests.Load())
	}
}
