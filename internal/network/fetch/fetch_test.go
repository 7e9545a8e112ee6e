package fetch_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/test/testenv"
)

const public = "93.184.215.14"

func newClient(t *testing.T, c policy.Config, opt fetch.Options) *fetch.Client {
	t.Helper()
	var err error
	if opt.Policy, err = policy.New(c); err != nil {
		t.Fatal(err)
	}
	opt.UserAgent, opt.MaxBytes, opt.Timeout = "plainview/test", cmp.Or(opt.MaxBytes, 100_000), time.Minute
	opt.Accept = func(head document.Raw) (*limit.Error, error) {
		_, err := input.ForResponse(head)
		return limit.TooLarge(opt.MaxBytes), err
	}
	client, err := fetch.NewClient(opt)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// offline returns a client whose every host is handler, reached without a socket.
func offline(t *testing.T, c policy.Config, handler http.HandlerFunc) (*fetch.Client, *testenv.Internet) {
	t.Helper()
	internet := testenv.NewInternet(t, handler)
	internet.Answer("example.com", public)
	return newClient(t, c, fetch.Options{Resolver: internet, Dial: internet.Dial}), internet
}

func get(ctx context.Context, s *fetch.Session, raw string) (*fetch.Document, error) {
	u, err := policy.Parse(raw)
	if err != nil {
		return nil, err
	}
	return s.Page(ctx, u)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// redirector sends /?to=URL on, over a connection that cannot be reused.
func redirector(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Connection", "close")
	if to := r.URL.Query().Get("to"); to != "" {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
	}
	_, _ = io.WriteString(w, "hello")
}

func TestRebindingNeverReachesTheSecondAnswer(t *testing.T) {
	client, internet := offline(t, policy.Config{}, redirector)
	internet.Answer("example.com", "169.254.169.254")
	_, err := get(t.Context(), client.NewSession(), "http://example.com/?to=/again")
	wantError(t, err, "non-public address")
	if got := fmt.Sprint(internet.Dials(), internet.Lookups()); got != "["+public+":80] [example.com example.com]" {
		t.Error(got)
	}
}

func TestRedirectsMeetTheSamePolicy(t *testing.T) {
	for to, want := range map[string]string{
		"http://0x7f.1/":            "non-public address",
		"//localhost/":              "non-public address",
		"http://10.0.0.5:8080/":     "non-public address",
		"http://example.com:6379/":  "port not allowed",
		"file:///etc/passwd":        "scheme not allowed",
		"http://a:b@example.com/":   "credentials in URL",
		"http://denied.example/":    "host denied",
		"http://unlisted.example/x": "host not allowed",
	} {
		client, internet := offline(t, policy.Config{
			AllowPrivate: []string{"10.0.0.5:8080"}, DenyHosts: []string{"denied.example"},
			AllowHosts: []string{"example.com", "127.0.0.1", "localhost", "10.0.0.5"},
		}, redirector)
		_, err := get(t.Context(), client.NewSession(), "http://example.com/?to="+to)
		wantError(t, err, want)
		if len(internet.Dials()) != 1 || len(internet.Lookups()) != 1 {
			t.Errorf("%s: dialled %v, looked up %v", to, internet.Dials(), internet.Lookups())
		}
	}
}

func TestRedirectLoopsEnd(t *testing.T) {
	client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) })
	_, err := get(t.Context(), client.NewSession(), "http://example.com/")
	wantError(t, err, "10 redirects")
}

func TestAPooledPrivateConnectionServesNoPublicRequest(t *testing.T) {
	client, internet := offline(t, policy.Config{AllowPrivate: []string{"10.0.0.0/8"}}, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "hello")
	})
	internet.Answer("shifty.example", "10.0.0.1")
	internet.Answer("shifty.example", public)
	for range 2 {
		if _, err := get(t.Context(), client.NewSession(), "http://shifty.example/"); err != nil {
			t.Fatal(err)
		}
	}
	if got := fmt.Sprint(internet.Dials()); got != "[10.0.0.1:80 "+public+":80]" {
		t.Error(got)
	}
}

func TestADeadAddressIsPassedOver(t *testing.T) {
	internet := testenv.NewInternet(t, http.HandlerFunc(redirector))
	internet.Answer("example.com", "2606:4700::1", "2606:4700::2", public)
	client := newClient(t, policy.Config{}, fetch.Options{Resolver: internet, Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		if strings.HasPrefix(address, "[") {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return internet.Dial(ctx, network, address)
	}})
	if _, err := get(t.Context(), client.NewSession(), "http://example.com/"); err != nil {
		t.Error(err)
	}
}

func TestWhatIsSent(t *testing.T) {
	client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.SetCookie(w, &http.Cookie{Name: "a", Value: "b"})
			w.Header().Set("Location", "/a%2Fb|c/é d?q=1 2#part")
			w.WriteHeader(http.StatusFound)
		}
		_, _ = fmt.Fprintln(w, r.Host, r.RequestURI, r.UserAgent(), r.Cookies(), r.Referer() == "")
	})
	doc, err := get(t.Context(), client.NewSession(), "HTTP://EXAMPLE.com:80")
	if want := "example.com /a%2Fb%7Cc/%C3%A9%20d?q=1%202 plainview/test [a=b] true\n"; err != nil || string(doc.Body) != want || doc.Redirects != 1 {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return b.String()
}

func TestBodies(t *testing.T) {
	whole := gzipped(strings.Repeat("<p>some text</p>", 1000))
	for name, c := range map[string]struct {
		contentType, encoding, body, want string
	}{
		"html":               {"TEXT/HTML;; Charset=\"EUC-KR\"", "", "<p>a", "text/html EUC-KR"},
		"feed":               {"application/atom+xml", "", "<feed/>", "application/xml "},
		"invented subtype":   {"application/obey-me+json", "", "{}", "application/json "},
		"no type":            {"", "", "<!DOCTYPE html>a", "text/html "},
		"empty":              {"text/plain", "", "", "text/plain "},
		"words like magic":   {"text/plain", "", "BMW and MZ are makes. ID3 is a tag.", "text/plain "},
		"UTF-16":             {"text/plain; charset=utf-16le", "", strings.Repeat("a\x00", 99), "text/plain utf-16le"},
		"UTF-16 by an alias": {"text/plain; charset=unicode", "", strings.Repeat("a\x00", 99), "text/plain unicode"},
		"UTF-32":             {"text/html", "", "\xff\xfe\x00\x00" + strings.Repeat("a\x00\x00\x00", 99), "not a text document"},
		"gzip":               {"text/html", "gzip", whole, "text/html "},
		"at the limit":       {"text/plain", "gzip", gzipped(strings.Repeat("a", 100_000)), "text/plain "},
		"bomb":               {"text/plain", "gzip", gzipped(strings.Repeat("a", 100_001)), "over the limit of 100000 bytes"},
		"cut gzip":           {"text/html", "gzip", whole[:len(whole)-9], "the server broke off or sent a malformed response"},
		"nested too deep":    {"text/html", "br,br,br,br,br", "abc", "over the limit of 4 compressions of one response"},
		"by type":            {"application/octet-stream", "", "plain words", "not a text document"},
		"svg":                {"image/svg+xml", "", "<svg/>", "application/xml "},
		"PDF as HTML":        {"text/html", "", "%PDF-1.7 words", "application/pdf "},
		"zipped ELF":         {"text/plain", "gzip", gzipped("\x7fELF\x02"), "not a text document"},
		"EXE as UTF-16":      {"text/plain; charset=utf-16", "", "MZ\x50\x00\x02", "not a text document"},
		"unknown binary":     {"text/plain", "", strings.Repeat("ab\x00\x01", 99), "not a text document"},
	} {
		client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["Content-Type"], w.Header()["Content-Encoding"] = []string{c.contentType}, []string{c.encoding}
			_, _ = io.WriteString(w, c.body)
		})
		doc, err := get(t.Context(), client.NewSession(), "http://example.com/")
		got := fmt.Sprint(err)
		if err == nil {
			reader, _ := input.ForResponse(doc.Raw)
			got = reader.MediaType + " " + doc.Charset
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// APIs mark their JSON as an attachment, to keep browsers from showing it.
func TestAnAttachmentIsJudgedByItsContent(t *testing.T) {
	client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Disposition", `attachment; filename="f.txt"`)
		_, _ = io.WriteString(w, r.URL.Query().Get("body"))
	})
	if doc, err := get(t.Context(), client.NewSession(), "http://example.com/?body=[1]"); err != nil || string(doc.Body) != "[1]" {
		t.Errorf("got %+v, %v", doc, err)
	}
	_, err := get(t.Context(), client.NewSession(), "http://example.com/?body=GIF89a")
	wantError(t, err, "not a text document")
}

func TestAShortBodyIsNoPage(t *testing.T) {
	client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "500")
		_, _ = io.WriteString(w, "<p>the style that hides this comes later")
	})
	_, err := get(t.Context(), client.NewSession(), "http://example.com/")
	wantError(t, err, "broke off")
}

func TestADrippingServerMeetsTheDeadline(t *testing.T) {
	client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, "a")
			w.(http.Flusher).Flush()
			time.Sleep(5 * time.Millisecond)
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := get(ctx, client.NewSession(), "http://example.com/"); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestFailuresAreToldApart(t *testing.T) {
	client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, r *http.Request) {
		var status int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &status)
		for name, values := range r.URL.Query() {
			w.Header().Set(name, values[0])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, r.URL.Query().Get("body"))
	})
	for url, want := range map[string]string{
		"http://nowhere.example/":                       "dns 0s",
		"http://example.com/404":                        "not-found 0s",
		"http://example.com/429?Retry-After=120":        "rate-limited 2m0s",
		"http://example.com/403?Cf-Mitigated=challenge": "bot-wall 0s",
		"http://example.com/503?body=Just+a+moment":     "bot-wall 0s",
		"http://example.com/403":                        "http 0s",
		"http://example.com/206":                        "http 0s",
		"http://example.com/500?body=captcha":           "http 0s",
	} {
		_, err := get(t.Context(), client.NewSession(), url)
		if f, ok := errors.AsType[*fetch.Failure](err); !ok || fmt.Sprint(f.Kind, " ", f.RetryAfter) != want {
			t.Errorf("%s: got %#v, want %s", url, err, want)
		}
	}
}

func TestStylesheetsWaitForRoomInThePool(t *testing.T) {
	internet := testenv.NewInternet(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/large.css" {
			_, _ = io.WriteString(w, strings.Repeat("p{}", 200_000))
		}
	}))
	internet.Answer("example.com", public)
	client, pool := newClient(t, policy.Config{}, fetch.Options{Resolver: internet, Dial: internet.Dial, MaxBytes: 1 << 20}), admission.NewPool(1)
	load := func(patience time.Duration) (done func(), err error) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		ctx, done = pool.Admit(ctx)
		session := client.NewSession()
		if _, err = get(ctx, session, "http://example.com/"); err == nil {
			_, err = session.Load(ctx, resource.Request{Kind: resource.Stylesheet, URL: "http://example.com/large.css"})
		}
		return done, err
	}
	// The pool has no room, so only its two overdrafts admit a large sheet.
	done, first := load(time.Minute)
	_, second := load(time.Minute)
	_, third := load(200 * time.Millisecond)
	done()
	if _, fourth := load(time.Minute); errors.Join(first, second, fourth) != nil || third == nil {
		t.Errorf("got %v, %v, %v and %v", first, second, third, fourth)
	}
}

func TestLoadsShareThePagesPolicyAndBudget(t *testing.T) {
	client, internet := offline(t, policy.Config{
		AllowHosts: []string{"example.com"}, DenyHosts: []string{"denied.example"}, AllowPrivate: []string{"10.0.0.5:80"},
	}, func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "a", Value: "b"})
		_, _ = io.WriteString(w, strings.TrimPrefix(r.Header.Get("Cookie"), "a=b")+strings.Repeat("a", 40_000))
	})
	internet.Answer("cdn.example", public)
	s := client.NewSession()
	if _, err := get(t.Context(), s, "http://example.com/"); err != nil {
		t.Fatal(err)
	}
	for want, req := range map[string]resource.Request{
		"host denied":        {URL: "http://denied.example/a.css"},
		"non-public address": {URL: "http://10.0.0.5/a.css"},
		"host not allowed":   {URL: "http://cdn.example/", Kind: resource.Navigation},
		"method not allowed": {URL: "http://example.com/", Kind: resource.Subresource, Method: "DELETE"},
	} {
		_, err := s.Load(t.Context(), req)
		wantError(t, err, want)
	}
	req := resource.Request{Kind: resource.Subresource, URL: "http://cdn.example/a.js", Header: http.Header{"cookie": {"c=d"}}}
	if resp, err := s.Load(t.Context(), req); err != nil || len(resp.Body) != 40_000 || resp.Header.Get("Set-Cookie") != "" {
		t.Errorf("the first load: %v", err)
	}
	_, err := s.Load(t.Context(), req)
	wantError(t, err, "100000 bytes")
}

func TestOnlyTheStartOfAPictureIsRead(t *testing.T) {
	client, _ := offline(t, policy.Config{DenyHosts: []string{"denied.example"}}, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "http://denied.example/a.png", http.StatusFound)
		case "/large":
			_, _ = io.WriteString(w, strings.Repeat("a", 1<<20))
		default:
			_, _ = io.WriteString(w, "a page")
		}
	})
	s := client.NewSession()
	if _, err := get(t.Context(), s, "http://example.com/"); err != nil {
		t.Fatal(err)
	}
	if resp, err := s.Load(t.Context(), resource.Request{Kind: resource.Picture, URL: "http://example.com/large"}); err != nil || len(resp.Body) != 2048 {
		t.Errorf("got %v", err)
	}
	_, err := s.Load(t.Context(), resource.Request{Kind: resource.Picture, URL: "http://example.com/moved"})
	wantError(t, err, "host denied")
}
