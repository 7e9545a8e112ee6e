package plainview_test

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/plainview"
)

// stallingSite answers /ready, and leaves each other request hanging at the stage that its path names.
func stallingSite(stalled *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			http.NotFound(w, r)
			return
		case "/ready":
			serveHTML(w, "<p>Tea.")
			return
		case "/stylesheets":
			serveHTML(w, `<link rel=stylesheet href=/a.css><link rel=stylesheet href=/b.css><p>Tea.`)
			return
		case "/redirect":
			http.Redirect(w, r, "/headers", http.StatusFound)
			return
		case "/body":
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, "<p>Tea")
			_ = http.NewResponseController(w).Flush()
		}
		stalled.Add(1)
		defer stalled.Add(-1)
		<-r.Context().Done()
	}
}

// A bubble fails its test if a goroutine is still waiting when the test ends.
func TestCancellingLeavesNoConnectionOrGoroutine(t *testing.T) {
	calls := map[string]func(context.Context, *plainview.Gate, string){
		"Fetch": func(ctx context.Context, gate *plainview.Gate, url string) { _, _ = gate.Fetch(ctx, url) },
		"ReadAll": func(ctx context.Context, gate *plainview.Gate, url string) {
			for range gate.ReadAll(ctx, []string{url, "http://example.com/ready", url + "?again"}, plainview.Query{}) {
			}
		},
		"Crawl": func(ctx context.Context, gate *plainview.Gate, url string) {
			for range gate.Crawl(ctx, url, plainview.CrawlOptions{Depth: 1}) {
			}
		},
	}
	for name, call := range calls {
		for _, stage := range []string{"/headers", "/body", "/redirect", "/stylesheets"} {
			t.Run(name+stage, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					var stalled atomic.Int32
					gate, _ := webGate(t, plainview.Config{NoClassifier: true}, stallingSite(&stalled))
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					var returned atomic.Bool
					go func() {
						call(ctx, gate, "http://example.com"+stage)
						returned.Store(true)
					}()
					time.Sleep(plainview.DefaultTimeout / 10) // of the bubble's time, for a crawl's pace
					if stalled.Load() == 0 || returned.Load() {
						t.Fatal("the call never stalled")
					}
					cancel()
					synctest.Wait()
					if stalled.Load() != 0 || !returned.Load() {
						t.Errorf("%d requests are still open; the call returned: %v", stalled.Load(), returned.Load())
					}
				})
			})
		}
	}
}
