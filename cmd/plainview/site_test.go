package main

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/plainview/internal/test/testenv"
)

// apacheManual serves Debian's apache2-doc. Like Apache's own default, it names
// no charset, which leaves that to each page.
func apacheManual(t *testing.T) *httptest.Server {
	files := http.FileServer(http.Dir(testenv.Dir(t, "/usr/share/doc/apache2-doc/manual", "apache2-doc")))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".html") {
			w.Header().Set("Content-Type", "text/html")
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	return site
}

var manualPages = map[string][]string{
	"/en/howto/htaccess.html": {"Apache HTTP Server Tutorial: .htaccess files", "AuthType Basic\nAuthName", "/en/mod/core.html#allowoverride)"},
	"/ja/howto/auth.html":     {"認証、承認、アクセス制御", "AuthType Basic"},
	"/ko/howto/cgi.html":      {"아파치 투토리얼", "동적 페이지 생성"}, // EUC-KR
}

func checkManualPage(t *testing.T, path, got string) {
	t.Helper()
	for _, want := range manualPages[path] {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
	if strings.Contains(got, "\ufffd") || strings.Contains(got, "[removed:") || strings.Contains(got, "stylesheet was not available") {
		t.Errorf("%s was not read cleanly:\n%.500s", path, got)
	}
}

func TestTheApacheManualFromTheCommandLine(t *testing.T) {
	site := apacheManual(t)
	for path := range manualPages {
		out, err := exec.Command(testenv.Binary(t), "--allow-private", site.Listener.Addr().String(), site.URL+path).Output()
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		checkManualPage(t, path, string(out))
	}
}

func connectMCP(t *testing.T, args ...string) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(testenv.Binary(t), args...)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return session
}

func fetchURL(t *testing.T, session *mcp.ClientSession, args map[string]any) (text string, isError bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "fetch_url", Arguments: args})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Content) != 1 || result.StructuredContent != nil {
		t.Fatalf("the result is not one text: %+v", result)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestTheApacheManualThroughMCP(t *testing.T) {
	site := apacheManual(t)
	session := connectMCP(t, "mcp", "--allow-private", site.Listener.Addr().String())
	for path := range manualPages {
		text, _ := fetchURL(t, session, map[string]any{"url": site.URL + path})
		checkManualPage(t, path, text)
	}

	next, pages := regexp.MustCompile(`^\[plainview\].* continue at (\d+)\.`), 0
	for start, more := 0, true; more; pages++ {
		text, isError := fetchURL(t, session, map[string]any{"url": site.URL + "/ja/mod/core.html", "start_index": start, "max_length": 999_999})
		if isError || len(text) >= 40_000 || strings.Count(text, "untrusted_web_content_") != 2 {
			t.Fatalf("page %d has %d bytes:\n%.300s", pages, len(text), text)
		}
		m := next.FindStringSubmatch(text)
		if more = m != nil; more {
			start, _ = strconv.Atoi(m[1])
		}
	}
	if pages < 4 {
		t.Errorf("a long page came in %d parts", pages)
	}
}

func TestToolArgumentsSaveTokens(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<html><meta name=date content=2019-03-01><h1>Boats</h1><h2>Ropes</h2><p>See <a href=/knots><b>knots</b></a>."))
	}))
	defer site.Close()
	session := connectMCP(t, "mcp", "--allow-private", site.Listener.Addr().String())
	for name, c := range map[string]struct {
		value any
		want  string
	}{
		"no_links":      {true, "# Boats\n\n## Ropes\n\nSee **knots**."},
		"format":        {"text", "Boats\n\nRopes\n\nSee knots."},
		"outline_depth": {1, "# Boats ("},
	} {
		text, isError := fetchURL(t, session, map[string]any{"url": site.URL, name: c.value})
		if isError || !strings.Contains(text, "\n\n[published: 2019-03-01]\n\n"+c.want) || name == "outline_depth" && strings.Contains(text, "Ropes") {
			t.Errorf("%s gave %q", name, text)
		}
	}
}

func TestNoToolArgumentLoosensPolicy(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the site was reached") }))
	defer site.Close()
	text, isError := fetchURL(t, connectMCP(t, "--mcp"), map[string]any{"url": site.URL, "allow_private": site.Listener.Addr().String(), "raw": true})
	if !isError || !strings.HasPrefix(text, "blocked: non-public address") {
		t.Errorf("got %q", text)
	}
}
