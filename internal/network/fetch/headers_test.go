package fetch_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/test/testenv"
)

func TestStylesheetsGetARefererAndThisRequestsCookies(t *testing.T) {
	client, internet := offline(t, policy.Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/page" {
			http.SetCookie(w, &http.Cookie{Name: "a", Value: "b"})
			http.SetCookie(w, &http.Cookie{Name: "too", Value: "wide", Domain: "com"})
		}
		_, _ = fmt.Fprintf(w, "%s|%s", r.Referer(), r.Header.Get("Cookie"))
	})
	internet.Answer("cdn.com", public)
	for range 2 {
		s := client.NewSession()
		if doc, err := get(t.Context(), s, "http://example.com/page?q=1#part"); err != nil || string(doc.Body) != "|" {
			t.Fatalf("got %+v, %v", doc, err)
		}
		for req, want := range map[[2]string]string{
			{"http://example.com/a.css"}:                     "http://example.com/page?q=1|a=b",
			{"http://cdn.com/a.css"}:                         "http://example.com/|",
			{"http://cdn.com/b.css", "http://cdn.com/a.css"}: "http://cdn.com/a.css|",
		} {
			if resp, err := s.Load(t.Context(), resource.Request{URL: req[0], Referrer: req[1]}); err != nil || string(resp.Body) != want {
				t.Errorf("%s: got %+v, %v", req, resp, err)
			}
		}
	}
}

func TestAReferrerPolicyDecidesWhatIsTold(t *testing.T) {
	client, internet := offline(t, policy.Config{}, func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.Referer()) })
	internet.Answer("cdn.com", public)
	const whole, origin, secure = "http://example.com/page?q=1", "http://example.com/", "https://example.com/a.css"
	s := client.NewSession()
	if _, err := get(t.Context(), s, whole); err != nil {
		t.Fatal(err)
	}
	requests := []resource.Request{{URL: "http://example.com/a.css"}, {URL: "http://cdn.com/a.css"}, {URL: "http://example.com/b.css", Referrer: secure}}
	for name, wants := range map[resource.ReferrerPolicy][]string{
		"":                           {whole, origin, ""},
		"no-referrer":                {"", "", ""},
		"no-referrer-when-downgrade": {whole, whole, ""},
		"same-origin":                {whole, "", ""},
		"origin":                     {origin, origin, "https://example.com/"},
		"strict-origin":              {origin, origin, ""},
		"origin-when-cross-origin":   {whole, origin, "https://example.com/"},
		"unsafe-url":                 {whole, whole, secure},
	} {
		for i, req := range requests {
			req.ReferrerPolicy = name
			if resp, err := s.Load(t.Context(), req); err != nil || string(resp.Body) != wants[i] {
				t.Errorf("%+v: got %+v, %v", req, resp, err)
			}
		}
	}
}

func TestBoundHeadersGoOnlyWhereTheCallerSentThem(t *testing.T) {
	internet := testenv.NewInternet(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		_, _ = fmt.Fprint(w, "got ", r.Header.Get("Authorization"))
	}))
	internet.Answer("api.example", "10.0.0.1")
	internet.Answer("other.example", "10.0.0.2")
	internet.Answer("plain.example", public)
	headers := map[policy.Host]http.Header{}
	for _, name := range []string{"api.example", "plain.example"} {
		u, _ := policy.Parse("http://" + name)
		headers[u.Host()] = http.Header{"Authorization": {"token"}}
	}
	client := newClient(t, policy.Config{AllowPrivate: []string{"10.0.0.0/8"}, AllowPorts: []int{81}}, fetch.Options{Resolver: internet, Dial: internet.Dial, Headers: headers})
	for url, want := range map[string]string{
		"http://api.example/":                                            "got token",
		"http://api.example/?to=/b":                                      "got token",
		"http://api.example/?to=//api.example:81/":                       "got ",
		"http://api.example/?to=//other.example/":                        "got ",
		"http://other.example/?to=//api.example/?to=/b":                  "got ",
		"http://api.example/?to=//other.example/?to=http://api.example/": "got ",
		"http://plain.example/":                                          "got ", // not encrypted
	} {
		s := client.NewSession()
		if doc, err := get(t.Context(), s, url); err != nil || string(doc.Body) != want {
			t.Errorf("%s: got %+v, %v", url, doc, err)
		}
		resp, err := s.Load(t.Context(), resource.Request{Kind: resource.Subresource, Method: http.MethodPost, URL: "http://api.example/"})
		if err == nil && string(resp.Body) != "got " {
			t.Errorf("%s: a script's POST %s", url, resp.Body)
		}
	}
}
