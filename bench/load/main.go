// Command load holds many clients on plainview serve, checks every answer, and
// reports throughput, latency and the server's memory. It starts the server and
// the site that it reads, both on loopback, and stops by itself. It needs Linux.
//
//	make && go run ./bench/load
//
// With -memory it sends small requests in many formats to the long-running commands,
// one at a time, and shows whether their memory levels off.
//
//	make && go run ./bench/load -memory mcp,pipe,wrap,serve
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

var (
	binary   = flag.String("binary", "bin/plainview", "the built command; arguments after -- are its flags")
	clients  = flag.Int("clients", 200, "how many ask at once, each without a pause")
	duration = flag.Duration("duration", time.Minute, "how long they start new requests")
	sections = flag.Int("sections", 20, "the size of a page, at about 3 KB a section")
	warmUp   = flag.Int("warm-up", 5000, "pages to read first, which fill the server's cache; they are checked but not timed")

	memory   = flag.String("memory", "", "instead, watch the memory of these comma-separated `commands`: mcp, pipe, wrap, serve")
	requests = flag.Int("requests", 20_000, "how many each gets under -memory")
	wrapped  = flag.Bool("wrapped", false, "be the MCP server that -memory wraps")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch {
	case *wrapped:
		err = beWrapped()
	case *memory != "":
		err = watchMemory(ctx, strings.Split(*memory, ","), *requests)
	default:
		err = run(ctx)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	pages := site{*sections}
	origin := httptest.NewServer(pages)
	defer origin.Close()
	server, err := startServer(*binary, origin.Listener.Addr().String(), flag.Args())
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, server.stop())
		fmt.Printf("the server used %v of CPU\n", cpuTime(server.cmd).Round(100*time.Millisecond))
	}()
	fmt.Printf("%d clients for %v, on pages of %d KB\n", *clients, *duration, len(pages.page(0))/1000)

	var lastPage atomic.Int64
	hold := func(more func() bool) *tally {
		var results tally
		var running sync.WaitGroup
		for range *clients {
			c := &client{
				server: server, site: pages, origin: origin.URL, results: &results,
				http: &http.Client{Transport: &http.Transport{}, Timeout: time.Minute},
			}
			running.Go(func() {
				defer c.http.CloseIdleConnections()
				for ctx.Err() == nil && more() {
					c.readPage(int(lastPage.Add(1)))
				}
			})
		}
		running.Wait()
		return &results
	}
	if early := hold(func() bool { return lastPage.Load() < int64(*warmUp) }); len(early.wrong) > 0 {
		return fmt.Errorf("%d wrong answers in the warm-up, such as: %w", len(early.wrong), early.wrong[0])
	}

	began, finished := time.Now(), make(chan *tally)
	go func() { finished <- hold(func() bool { return time.Since(began) < *duration }) }()
	fmt.Println("second  resident MB")
	for tick := time.Tick(*duration / 12); ; {
		fmt.Printf("%6.0f  %d\n", time.Since(began).Seconds(), megabytes(server.cmd, "VmRSS"))
		select {
		case <-tick:
		case results := <-finished:
			fmt.Printf("  peak  %d\n", megabytes(server.cmd, "VmHWM"))
			return results.report(time.Since(began))
		}
	}
}

// tally is what all clients saw.
type tally struct {
	mu        sync.Mutex
	latencies []time.Duration
	busy      int
	wrong     []error
}

func (t *tally) note(latency time.Duration, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case errors.Is(err, errBusy):
		t.busy++
	case err != nil:
		t.wrong = append(t.wrong, err)
	default:
		t.latencies = append(t.latencies, latency)
	}
}

func (t *tally) report(elapsed time.Duration) error {
	fmt.Printf("%d right, %d turned away as busy, %d wrong\n", len(t.latencies), t.busy, len(t.wrong))
	if len(t.latencies) == 0 {
		t.wrong = append(t.wrong, errors.New("no answer was right"))
	} else {
		slices.Sort(t.latencies)
		at := func(percent int) time.Duration {
			return t.latencies[(len(t.latencies)-1)*percent/100].Round(time.Millisecond)
		}
		fmt.Printf("%.0f answers a second; p50 %v, p99 %v, slowest %v\n", float64(len(t.latencies))/elapsed.Seconds(), at(50), at(99), at(100))
	}
	return errors.Join(t.wrong[:min(len(t.wrong), 5)]...)
}
