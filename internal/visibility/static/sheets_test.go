package static_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static"
)

// site serves stylesheets from memory, by URL.
type site struct {
	sheets           map[string]string
	header           http.Header
	movedTo          map[string]string
	err              error
	requests         atomic.Int32
	referrerPolicies sync.Map // by URL
}

func (s *site) Load(_ context.Context, req resource.Request) (*resource.Response, error) {
	s.requests.Add(1)
	s.referrerPolicies.Store(req.URL, req.ReferrerPolicy)
	response := &resource.Response{URL: req.URL, Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/css"}}}
	if target, moved := s.movedTo[req.URL]; moved {
		response.URL = target
	}
	text, found := s.sheets[response.URL]
	if response.Body = []byte(text); !found {
		response.Status = http.StatusNotFound
	}
	for name, values := range s.header {
		response.Header[name] = values
	}
	return response, s.err
}

const (
	home   = "https://a.test/dir/page"
	linked = `<!doctype html><link rel=stylesheet href=s.css><p class="a é">text</p><p class=sr-only>aside</p>`
	sheet  = "https://a.test/dir/s.css"
	hideA  = ".a{display:none}"
)

func visit(t *testing.T, engine *static.Engine, s *site, address, page string) *view.Document {
	t.Helper()
	doc, err := engine.Compute(t.Context(), parse(t, page), static.Options{BaseURL: address, Loader: s})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestRequestsCarryThePagesReferrerPolicy(t *testing.T) {
	const link = `<link rel=stylesheet href=s.css>`
	for _, c := range []struct {
		header, page string
		want         resource.ReferrerPolicy
	}{
		{"", link, ""},
		{"origin, No-Referrer, a-later-name", link, "no-referrer"},
		{"origin", `<meta name=Referrer content=same-origin><meta name=referrer content=bogus>` + link, "same-origin"},
		{"", `<meta name=referrer content=never><style>@import "s.css";</style>`, "no-referrer"},
		{"origin", `<link rel=stylesheet href=s.css referrerpolicy=no-referrer>`, "no-referrer"},
		{"origin", `<p style="color:white;background:url(s.css)">text`, "origin"},
	} {
		s := &site{}
		opt := static.Options{BaseURL: home, Loader: s, Header: http.Header{"Referrer-Policy": {c.header}}}
		if _, err := static.NewEngine().Compute(t.Context(), parse(t, c.page), opt); err != nil {
			t.Fatal(err)
		}
		if got, _ := s.referrerPolicies.Load(sheet); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestLinkedSheets(t *testing.T) {
	type sheets = map[string]string
	plain := http.Header{"Content-Type": {"text/plain"}}
	for name, c := range map[string]struct {
		site            *site
		page            string
		hidden, missing bool
	}{
		"linked":           {&site{sheets: sheets{sheet: hideA}}, linked, true, false},
		"not found":        {&site{}, linked, false, true},
		"unreachable":      {&site{sheets: sheets{sheet: hideA}, err: errors.New("refused")}, linked, false, true},
		"type given twice": {&site{sheets: sheets{sheet: hideA}, header: http.Header{"Content-Type": {"text/plain", "text/css, text/css"}}}, linked, true, false},
		"missing import":   {&site{sheets: sheets{sheet: `@import "none.css";` + hideA}}, linked, true, true},
		"import cycle":     {&site{sheets: sheets{sheet: `@import "s.css";` + hideA}}, linked, true, false},
		"base":             {&site{sheets: sheets{"https://b.test/s.css": hideA}}, linked + `<base href="//b.test/">`, true, false},
		"import after a redirect": {&site{
			movedTo: sheets{sheet: "https://b.test/x/s.css"},
			sheets:  sheets{"https://b.test/x/s.css": `@import url(t.css);`, "https://b.test/x/t.css": hideA},
		}, linked, true, false},
		"wrong type":                {&site{sheets: sheets{sheet: hideA}, header: plain}, linked, false, false},
		"wrong type in quirks mode": {&site{sheets: sheets{sheet: hideA}, header: plain}, strings.TrimPrefix(linked, "<!doctype html>"), true, false},
		"byte-order mark":           {&site{sheets: sheets{sheet: "\uFEFF" + hideA}}, linked, true, false},
		"UTF-16":                    {&site{sheets: sheets{sheet: "\xff\xfe" + strings.Join(strings.Split(hideA, ""), "\x00") + "\x00"}}, linked, true, false},
		"declared encoding":         {&site{sheets: sheets{sheet: "@charset \"latin1\";.\xe9{display:none}"}}, linked, true, false},
		"for print":                 {&site{}, strings.Replace(linked, "<link", "<link media=print", 1), false, false},
		"loaded without blocking": {
			&site{sheets: sheets{sheet: hideA}}, strings.Replace(linked, "<link", `<link media=print onload="this.media='all'"`, 1), true, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			doc := visit(t, static.NewEngine(), c.site, home, c.page)
			hidden, guessed := find(t, doc, "text").Hidden != nil, find(t, doc, "aside").Hidden != nil
			if hidden != c.hidden || doc.SheetsMissing != c.missing || guessed != c.missing {
				t.Errorf("hidden %v, missing %v, well-known classes hide %v", hidden, doc.SheetsMissing, guessed)
			}
		})
	}
}

func TestSheetsAreCachedForEachOrigin(t *testing.T) {
	page := strings.Replace(linked, "s.css", sheet, 1)
	for control, want := range map[string]int32{"": 2, "max-age=600": 2, "max-age=0": 3, "public, No-Store": 3, "no-cache": 3} {
		engine, s := static.NewEngine(), &site{sheets: map[string]string{sheet: hideA}, header: http.Header{"Cache-Control": {control}}}
		for _, address := range []string{home, "https://a.test/other", "https://b.test/"} {
			if find(t, visit(t, engine, s, address, page), "text").Hidden == nil {
				t.Errorf("%q: the sheet did not apply to %s", control, address)
			}
		}
		if got := s.requests.Load(); got != want {
			t.Errorf("%q: %d requests, want %d", control, got, want)
		}
	}
}

func TestPagesShareACachedSheetConcurrently(t *testing.T) {
	engine, s := static.NewEngine(), &site{sheets: map[string]string{sheet: "body{--d:none; .a{display:var(--d)}}"}}
	visit(t, engine, s, home, "<!doctype html><link rel=stylesheet href=s.css>")
	var group sync.WaitGroup
	for range 8 {
		root := parse(t, linked)
		group.Go(func() {
			doc, err := engine.Compute(t.Context(), root, static.Options{BaseURL: home, Loader: s})
			if err != nil || lookFor(doc, "text").Hidden == nil {
				t.Errorf("the sheet did not apply: %v", err)
			}
		})
	}
	group.Wait()
}

func TestASheetPastTheLoadersBudgetRefusesThePage(t *testing.T) {
	spent := limit.Exceeded("bytes", 1)
	_, err := static.NewEngine().Compute(t.Context(), parse(t, linked), static.Options{BaseURL: home, Loader: &site{err: spent}})
	if !errors.Is(err, spent) {
		t.Errorf("got %v", err)
	}
}

func TestWellKnownClasses(t *testing.T) {
	for page, hidden := range map[string]bool{
		`<p class=hidden>text`:                                     true,
		`<p class="d-none">text`:                                   true,
		`<p class="x visually-hidden">text`:                        true,
		`<p class="hidden md:flex">text`:                           false,
		`<p class="d-none d-lg-block">text`:                        false,
		`<p class="hidden-xs overflow-hidden">text`:                false,
		`<style>.hidden{color:gray}</style><p class=hidden>text`:   false,
		`<style>.a .hidden{color:red}</style><p class=hidden>text`: true,
		`<p class=hidden style="display:block">text`:               false,
	} {
		if doc := compute(t, page); (find(t, doc, "text").Hidden != nil) != hidden || doc.SheetsMissing {
			t.Errorf("%s: hidden should be %v, with no sheet missing", page, hidden)
		}
	}
	if !compute(t, linked).SheetsMissing {
		t.Error("a linked sheet went unread, and unannounced")
	}
}
