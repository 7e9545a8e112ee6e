package plainview_test

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/plainview"
	"example.com/plainview/chromium"
	"example.com/plainview/internal/test/testenv"
)

// serveStyled serves a page that links the sheet named by its query. /ok.css hides its
// second paragraph, /gone.css does not exist, and all other sheets are forbidden.
func serveStyled(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		serveHTML(w, `<!doctype html><link rel=stylesheet href="`+r.URL.Query().Get("sheet")+`"><p>Open at nine.<p class=x>Aside.`)
	case "/ok.css":
		w.Header().Set("Content-Type", "text/css, text/css")
		_, _ = io.WriteString(w, ".x { display: none }")
	case "/gone.css":
		w.WriteHeader(http.StatusGone)
	default:
		http.Error(w, injection, http.StatusForbidden)
	}
}

func checkMissingSheets(t *testing.T, base plainview.Config) {
	allowed := map[string]plainview.HostConfig{"example.com": {AllowMissingStylesheets: true}}
	for _, c := range []struct {
		sheet, want string
		strict      bool
		hosts       map[string]plainview.HostConfig
	}{
		{sheet: "/ok.css", want: "styled"},
		{sheet: "/no.css", want: "failed"},
		{sheet: "/no.css", want: "notice", hosts: allowed},
		{sheet: "/gone.css", want: "notice", strict: true},
		{sheet: "//example.org/no.css", want: "notice"},
		{sheet: "//example.org/no.css", want: "blocked", strict: true},
		{sheet: "//example.com:8123/ok.css", want: "notice"},
		{sheet: "//example.com:8123/ok.css", want: "blocked", strict: true},
	} {
		config := base
		config.Strict, config.Hosts, config.NoClassifier = c.strict, c.hosts, true
		gate, _ := webGate(t, config, serveStyled)
		result, err := gate.Fetch(t.Context(), "http://example.com/?sheet="+c.sheet)
		got := "styled"
		if failure, ok := errors.AsType[*plainview.FetchError](err); ok {
			if got = "failed"; !strings.Contains(failure.Message, "stylesheet") || !strings.Contains(failure.Message, "HTTP 403") ||
				!strings.Contains(failure.Hint, "allow-missing-stylesheets") {
				t.Errorf("the failure is %+v", failure)
			}
		} else if _, ok := errors.AsType[*plainview.BlockedError](err); ok {
			got = "blocked"
		} else if err != nil {
			t.Fatal(err)
		} else if slices.Contains(result.Notices, "stylesheet-unavailable") {
			got = "notice"
		}
		if got != c.want || err == nil && strings.Contains(result.Text, "Aside") != (got == "notice") {
			t.Errorf("%+v: %s, with %q", c, got, result.Text)
		}
	}
}

func TestMissingStylesheets(t *testing.T) { checkMissingSheets(t, plainview.Config{}) }

func newBrowser(t *testing.T) *chromium.Browser {
	t.Helper()
	browser, err := chromium.New(testenv.Program(t, "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = browser.Close() })
	return browser
}

func TestMissingStylesheetsInABrowser(t *testing.T) {
	checkMissingSheets(t, plainview.Config{Render: plainview.RenderAlways, Browser: newBrowser(t), Timeout: 5 * plainview.DefaultTimeout})
}

func TestAutoRendersScriptsThatAreNotFollowed(t *testing.T) {
	config := plainview.Config{Render: plainview.RenderAuto, Browser: newBrowser(t), Timeout: 5 * plainview.DefaultTimeout, NoClassifier: true}
	const code = `if (Math.random() < 2) a.hidden = true`
	gate, _ := webGate(t, config, func(w http.ResponseWriter, r *http.Request) {
		const text = "<p>The harbour office opens at nine.<p id=a>Aside.</p>"
		switch r.URL.Path {
		case "/inline":
			serveHTML(w, text+"<script>"+code+"</script>")
		case "/linked":
			serveHTML(w, text+"<script src=a.js></script>")
		default:
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, code)
		}
	})
	for _, path := range []string{"/inline", "/linked"} {
		if result, err := gate.Fetch(t.Context(), "http://example.com"+path); err != nil || result.Text != "The harbour office opens at nine." {
			t.Errorf("%s gives %q, %v", path, result.Text, err)
		}
	}
}
