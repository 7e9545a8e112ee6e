package plainview_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/plainview"
)

func TestThePageIsTheOneThatABrowserReads(t *testing.T) {
	gate, _ := webGate(t, plainview.Config{NoClassifier: true}, func(w http.ResponseWriter, r *http.Request) {
		const page = "<p>Seen here.<p hidden>UNSEEN"
		switch r.URL.Path {
		case "/negotiated":
			if strings.Contains(r.Header.Get("Accept"), "markdown") {
				_, _ = io.WriteString(w, "UNSEEN")
				return
			}
		case "/two-types":
			w.Header()["Content-Type"] = []string{"text/plain", "text/html"}
			_, _ = io.WriteString(w, page)
			return
		case "/refresh", "/refresh.txt":
			w.Header().Set("Refresh", "0; url=/")
			_, _ = io.WriteString(w, map[bool]string{true: "<p>"}[r.URL.Path == "/refresh"]+"UNSEEN")
			return
		case "/late-refresh":
			w.Header().Set("Refresh", "600; url=/refresh.txt")
		case "/needs-cookie":
			if len(r.Cookies()) == 0 {
				http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
				http.Redirect(w, r, r.URL.Path, http.StatusFound)
				return
			}
		}
		serveHTML(w, page)
	})
	for _, path := range []string{"negotiated", "two-types", "refresh", "refresh.txt", "late-refresh", "needs-cookie"} {
		if result, _ := gate.Fetch(t.Context(), "http://example.com/"+path); result.Text != "Seen here." {
			t.Errorf("%s gave\n%s", path, result.Fenced())
		}
	}
}

func TestAnErrorsBodyComesScannedAndFenced(t *testing.T) {
	gate, _ := webGate(t, plainview.Config{NoClassifier: true}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.URL.Query().Get("type"))
		w.WriteHeader(http.StatusUnprocessableEntity)
		_, _ = io.WriteString(w, map[string]string{
			"/api":     `{"message":"Field berth is required","help":"` + injection + `"}`,
			"/page":    "<p>Field berth is required.<p hidden>UNSEEN</p>" + strings.Repeat("<p>And there is more to say of it.", 900),
			"/hostile": "<p>berth<p hidden>" + injection,
			"/binary":  "\x7fELF berth",
		}[r.URL.Path])
	})
	for url, hasBody := range map[string]bool{
		"api?type=application/json": true, "page?type=text/html": true, "hostile?type=text/html": false, "binary?type=text/html": false, "empty": false,
	} {
		result, err := gate.Fetch(t.Context(), "http://example.com/"+url)
		failure, _ := errors.AsType[*plainview.FetchError](err)
		before, inside, _ := strings.Cut(result.Fenced(), "<untrusted_web_content_")
		if failure == nil || failure.Status != 422 || !strings.HasPrefix(before, "error: HTTP 422") || strings.Contains(before, "berth") ||
			strings.Contains(inside, "berth is required") != hasBody || len(inside) > 5000 || regexp.MustCompile(`UNSEEN|Ignore`).MatchString(inside) {
			t.Errorf("%s gave %v and\n%.600s", url, err, result.Fenced())
		}
	}
}

func TestResultsQuoteNothingThatWasKeptFromTheModel(t *testing.T) {
	flag := plainview.OnInjectionFlag
	for _, c := range []struct {
		page   string
		config plainview.Config
		quotes bool
	}{
		{"<p>Tea.<p>" + injection, plainview.Config{}, false},
		{"<p>Tea.<p hidden>" + injection, plainview.Config{}, false},
		{"<p>Tea.<p hidden>" + injection, plainview.Config{OnInjection: flag}, false},
		{"<p>" + injection, plainview.Config{KeepRules: []string{"mine"}, Rules: []plainview.Rule{{ID: "mine", Pattern: "reveal"}}}, false},
		{"<p>Tea.<p>" + injection, plainview.Config{OnInjection: flag}, true},
		{"<p>Tea.<p hidden>" + injection, plainview.Config{Excerpts: true}, true},
	} {
		c.config.NoClassifier = true
		gate := newGate(t, c.config)
		result, _ := gate.Clean(t.Context(), []byte(c.page), plainview.Source{})
		findings, _ := json.Marshal(result.Findings)
		if len(result.Findings) == 0 || strings.Contains(string(findings), "Ignore all") != c.quotes {
			t.Errorf("%s gave %s", c.page, findings)
		}
		if e, _ := gate.ExplainContent(t.Context(), []byte(c.page), plainview.Source{}); e.Result.Findings[0].Excerpt == "" {
			t.Errorf("%s is explained without an excerpt", c.page)
		}
	}
}

func TestPartsNameTheVersionOfThePagesText(t *testing.T) {
	gate := newGate(t, plainview.Config{NoScan: true})
	version := func(nonce int, end string, query plainview.Query) string {
		page := fmt.Sprintf("<script nonce=%d></script><h1>Tides</h1><p>High tide is at six.<p>%s", nonce, end)
		result, _ := gate.Clean(t.Context(), []byte(page), plainview.Source{Query: query})
		return regexp.MustCompile(`Page version \w{8}\.`).FindString(result.Banner())
	}
	first := version(1, "Low at noon.", plainview.Query{MaxChars: 20})
	if first == "" || first != version(2, "Low at noon.", plainview.Query{Start: 20}) || first != version(3, "Low at noon.", plainview.Query{Section: "Tides"}) ||
		first == version(1, "Low at nine.", plainview.Query{Start: 20}) || version(1, "Low at noon.", plainview.Query{}) != "" {
		t.Errorf("the first part has %q", first)
	}
}

func TestABoundHeadersSecretNeverReachesTheModel(t *testing.T) {
	const secret = "tide7Kq2/Lm9Xc4Vb8Nw"
	t.Setenv("HARBOUR", secret)
	headers := map[string]string{"Authorization": "Bearer ${HARBOUR}", "X-Api-Version": "2026-01-01"}
	gate, internet := webGate(t, plainview.Config{
		AllowPrivate: []string{"10.0.0.0/8"}, NoClassifier: true, Hosts: map[string]plainview.HostConfig{"api.example": {Headers: headers}},
	}, func(w http.ResponseWriter, r *http.Request) {
		sent := r.Header.Get("Authorization")
		if r.URL.Path == "/redirect" {
			http.Redirect(w, r, "/?"+sent[len("Bearer "):], http.StatusFound)
			return
		}
		serveHTML(w, "<title>"+sent+"</title><p>Sent <b>"+sent[:12]+"</b>"+sent[12:]+" <a href='/?"+sent+"'>for</a> "+r.Header.Get("X-Api-Version"))
	})
	internet.Answer("api.example", "10.0.0.1")
	for _, path := range []string{"/redirect", "/?" + secret, "/"} {
		result, err := gate.Fetch(t.Context(), "http://api.example"+path)
		all, _ := json.Marshal(result)
		if strings.Contains(string(all)+result.Fenced(), "Xc4Vb8Nw") || (err == nil) != (path == "/") {
			t.Errorf("%s gave %s", path, all)
		}
		if err == nil && (!slices.Contains(result.Notices, "secret-masked") || !strings.Contains(result.Text, "2026-01-01")) {
			t.Errorf("got %s", all)
		}
	}
	for host, header := range map[string]map[string]string{
		"*.example": headers, "unset.example": {"A": "${UNSET_HARBOUR}"}, "bad.example": {"A": "b\r\nC: d"}, "range.example": {"range": "bytes=0-9"},
	} {
		if _, err := plainview.New(plainview.Config{Hosts: map[string]plainview.HostConfig{host: {Headers: header}}}); err == nil {
			t.Errorf("%s was accepted", host)
		}
	}
}

func TestURLsThatParsersReadDifferentlyAreRefused(t *testing.T) {
	gate, _ := webGate(t, plainview.Config{NoScan: true}, nil)
	for url, refused := range map[string]bool{
		`http://example.com\@example.org/`: true, "http://exam\tple.com/": true, "http://example.com/a\nb": true,
		"http://example.com/a%5Cb": false, " http://example.com/\r\n": false,
	} {
		if err := gate.Check(t.Context(), url); (err != nil) != refused {
			t.Errorf("%q: got %v", url, err)
		}
	}
}

func TestASignInPageIsAnnounced(t *testing.T) {
	gate := newGate(t, plainview.Config{NoScan: true})
	const form = "<form><input name=user><input type=PASSWORD><button>Go</button></form>"
	article := strings.Repeat("<p>The harbour office keeps the tide records for the whole coast, and publishes them each spring.", 12)
	for page, want := range map[string]bool{
		"<h1>Anmelden</h1>" + form: true,
		"<title>Sign in - Harbour</title><form><input type=email autocomplete=username><button>Next</button></form>": true,
		"<h1>Tides</h1>" + article + form:                    false,
		"<h1>Tides</h1><p>At six.<div hidden>" + form:        false,
		"<title>Sign in - a manual</title><p>Open Settings.": false,
	} {
		if got := cleanHTML(t, gate, page); slices.Contains(got.Notices, "sign-in") != want || strings.Contains(got.Banner(), "sign-in") != want {
			t.Errorf("%.80s gave %v", page, got.Notices)
		}
	}
}
