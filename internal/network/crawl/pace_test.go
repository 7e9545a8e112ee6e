package crawl

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

func parse(t *testing.T, url string) *policy.URL {
	t.Helper()
	u, err := policy.Parse(url)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pacer, a := NewPacer(time.Second), parse(t, "https://a.example/")
		waits := func(u *policy.URL, asked, want time.Duration) {
			t.Helper()
			began := time.Now()
			if err := pacer.Wait(t.Context(), u, asked); err != nil || time.Since(began) != want {
				t.Errorf("waited %v, want %v: %v", time.Since(began), want, err)
			}
		}
		waits(a, 0, 0)
		waits(parse(t, "https://b.example/"), 0, 0)
		waits(parse(t, "http://www.a.example:8080/"), time.Millisecond, time.Second)
		waits(a, 3*time.Second, 3*time.Second)
		waits(a, time.Hour, MaxDelay)

		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if err := pacer.Wait(cancelled, a, 0); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		waits(a, 0, time.Second)

		pacer.Pause(a, MaxWait)
		pacer.Pause(a, time.Second)
		waits(a, 0, MaxWait)
		pacer.Pause(a, 1000*time.Hour)
		if f, ok := errors.AsType[*fetch.Failure](pacer.Wait(t.Context(), a, 0)); !ok || f.RetryAfter != maxPause {
			t.Errorf("got %+v", f)
		}
	})
}
