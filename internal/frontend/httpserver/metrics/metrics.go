// Package metrics keeps counters and histograms, and writes them in Prometheus's
// text format. The usual client library would cost every command its start-up time.
package metrics

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
)

// ContentType is that of the text format.
const ContentType = "text/plain; version=0.0.4; charset=utf-8"

// Labels formats names and values, which alternate. Values must come from a
// short, fixed list, since each combination is kept for ever.
func Labels(pairs ...string) string {
	var parts []string
	for pair := range slices.Chunk(pairs, 2) {
		parts = append(parts, fmt.Sprintf("%s=%q", pair[0], pair[1]))
	}
	return strings.Join(parts, ",")
}

func header(w io.Writer, name, help, kind string) {
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
}

// Gauge writes one current value.
func Gauge(w io.Writer, name, help string, value uint64) {
	header(w, name, help, "gauge")
	fmt.Fprintf(w, "%s %d\n", name, value)
}

// Counter counts events by their labels. It is safe for concurrent use.
type Counter struct {
	Name, Help string

	mu     sync.Mutex
	counts map[string]uint64
}

// Add counts one event.
func (c *Counter) Add(labels string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[string]uint64{}
	}
	c.counts[labels]++
}

// Write holds up Add, so w should be a buffer.
func (c *Counter) Write(w io.Writer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	header(w, c.Name, c.Help, "counter")
	for _, labels := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintf(w, "%s{%s} %d\n", c.Name, labels, c.counts[labels])
	}
}

// Histogram counts values by their size and labels. It is safe for concurrent use.
type Histogram struct {
	Name, Help string
	Bounds     []float64 // ascending

	mu     sync.Mutex
	series map[string]*series
}

type series struct {
	atMost []uint64 // for each bound
	count  uint64
	sum    float64
}

// Observe counts one value.
func (h *Histogram) Observe(labels string, value float64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.series == nil {
		h.series = map[string]*series{}
	}
	s := h.series[labels]
	if s == nil {
		s = &series{atMost: make([]uint64, len(h.Bounds))}
		h.series[labels] = s
	}
	s.count++
	s.sum += value
	for i, bound := range h.Bounds {
		if value <= bound {
			s.atMost[i]++
		}
	}
}

// Write holds up Observe, so w should be a buffer.
func (h *Histogram) Write(w io.Writer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	header(w, h.Name, h.Help, "histogram")
	for _, labels := range slices.Sorted(maps.Keys(h.series)) {
		s := h.series[labels]
		for i, bound := range h.Bounds {
			fmt.Fprintf(w, "%s_bucket{%s,le=\"%g\"} %d\n", h.Name, labels, bound, s.atMost[i])
		}
		fmt.Fprintf(w, "%s_bucket{%s,le=\"+Inf\"} %d\n", h.Name, labels, s.count)
		fmt.Fprintf(w, "%s_sum{%s} %g\n%[1]s_count{%[2]s} %[4]d\n", h.Name, labels, s.sum, s.count)
	}
}
