package crawl

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// What a site can ask of a crawl.
const (
	MaxDelay     = 10 * time.Second // between pages, by Crawl-delay
	MaxWait      = 30 * time.Second // after a 429; a longer pause ends the crawl
	DefaultPause = 5 * time.Second  // after a 429 that names no time
	maxPause     = time.Hour
)

// maxHosts is far more than are ever crawled at once.
const maxHosts = 4096

// Pacer spaces the requests to each host, over all the crawls that share it. It
// is safe for concurrent use.
type Pacer struct {
	delay time.Duration

	mu    sync.Mutex
	hosts *simplelru.LRU[string, *pace]
}

type pace struct {
	last        time.Time // the start of the latest request
	pausedUntil time.Time
}

// NewPacer returns a pacer that leaves at least delay between requests.
func NewPacer(delay time.Duration) *Pacer {
	hosts, _ := simplelru.NewLRU[string, *pace](maxHosts, nil) // the size is valid
	return &Pacer{delay: delay, hosts: hosts}
}

func (p *Pacer) update(u *policy.URL, change func(*pace)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	host, ok := p.hosts.Get(siteName(u))
	if !ok {
		host = &pace{}
		p.hosts.Add(siteName(u), host)
	}
	change(host)
}

// Wait returns when it is a request's turn, given the delay that the site asks
// for. It reserves nothing while it waits, so a cancelled crawl delays nobody.
// During a long pause it returns a [*fetch.Failure] at once.
func (p *Pacer) Wait(ctx context.Context, u *policy.URL, asked time.Duration) error {
	for {
		var wait, pause time.Duration
		p.update(u, func(host *pace) {
			pause = time.Until(host.pausedUntil)
			if wait = max(pause, time.Until(host.last.Add(max(p.delay, min(asked, MaxDelay))))); wait <= 0 {
				host.last = time.Now()
			}
		})
		if wait <= 0 {
			return nil
		}
		if pause > MaxWait {
			pause = pause.Round(time.Second)
			return &fetch.Failure{
				Kind: fetch.RateLimited, Message: RateLimited, RetryAfter: pause,
				Hint: fmt.Sprintf("wait %d seconds before asking this site again", pause/time.Second),
			}
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Pause keeps every crawl away from u's host for a while.
func (p *Pacer) Pause(u *policy.URL, d time.Duration) {
	until := time.Now().Add(min(d, maxPause))
	p.update(u, func(host *pace) {
		if until.After(host.pausedUntil) {
			host.pausedUntil = until
		}
	})
}
