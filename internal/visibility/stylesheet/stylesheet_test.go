package stylesheet

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/model/resource"
)

// script is a loader that gives its answers in turn: a status, an error, or nil to stall.
type script []any

func (s *script) Load(ctx context.Context, _ resource.Request) (*resource.Response, error) {
	answer := (*s)[0]
	*s = (*s)[1:]
	switch answer := answer.(type) {
	case int:
		return &resource.Response{Status: answer, Header: http.Header{"Location": {"https://cdn.test/a.css"}}}, nil
	case error:
		return nil, answer
	}
	<-ctx.Done()
	return nil, errors.New("timed out")
}

const page, own, other = "https://www.example.com/", "https://static.example.com/a.css", "https://cdn.test/a.css"

func TestFetch(t *testing.T) {
	for name, c := range map[string]struct {
		urls     []string
		answers  script
		failures string
		took     time.Duration
	}{
		"found":               {[]string{own}, script{200}, "[]", 0},
		"gone":                {[]string{own, own}, script{404, 410}, "[]", 0},
		"second try":          {[]string{own, other}, script{503, 200, errors.New("reset"), 200}, "[]", 2 * retryPause},
		"forbidden":           {[]string{own, other}, script{403, 403, 500, 500}, "[{true 403 <nil>} {false 500 <nil>}]", 2 * retryPause},
		"refused by policy":   {[]string{own}, script{&refusal.Error{Reason: "no"}}, "[{true 0 no}]", 0},
		"own sheet stalls":    {[]string{own}, script{nil, nil}, "[{true 0 context deadline exceeded}]", 16*time.Second + retryPause},
		"another site stalls": {[]string{other, other}, script{nil}, "[{false 0 context deadline exceeded}]", otherPatience},
		"own sheet redirects": {[]string{own, other}, script{302, 403, 403}, "[{true 403 <nil>}]", retryPause},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			defer cancel()
			f, start := NewFetcher(&c.answers, page), time.Now()
			for _, url := range c.urls {
				if _, err := f.Fetch(ctx, resource.Request{Kind: resource.Subresource, URL: url}); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
			}
			if got := fmt.Sprint(f.Failures()); got != c.failures || len(c.answers) > 0 || time.Since(start) != c.took {
				t.Errorf("%s: failures %s after %v, with %d answers left", name, got, time.Since(start), len(c.answers))
			}
		})
	}
}

func TestALimitEndsThePage(t *testing.T) {
	over := limit.Exceeded("bytes", 1)
	if _, err := NewFetcher(&script{over}, page).Fetch(t.Context(), resource.Request{URL: other}); !errors.Is(err, over) {
		t.Errorf("got %v", err)
	}
}

func TestSiteOf(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.b.example.co.uk:8443/x": "example.co.uk", "https://one.github.io/": "one.github.io",
		"http://127.0.0.1:81/": "127.0.0.1:81", "http://localhost:81/": "localhost:81", "http://[::1]/": "[::1]",
	} {
		if got := SiteOf(address); got != want {
			t.Errorf("%s is on %s", address, got)
		}
	}
}
