package httpserver

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	runtimemetrics "runtime/metrics"
	"strconv"
	"time"

	"example.com/plainview/internal/frontend/httpserver/metrics"
)

// The outcomes of a Result.
const (
	delivered = "delivered"
	blocked   = "blocked"
	failed    = "failed"
)

type meters struct {
	requests, results metrics.Counter
	durations         metrics.Histogram
}

func newMeters() *meters {
	return &meters{
		requests: metrics.Counter{Name: "plainview_http_requests_total", Help: "HTTP requests that were answered."},
		results:  metrics.Counter{Name: "plainview_results_total", Help: "REST and tool calls, by what the gate made of them."},
		durations: metrics.Histogram{
			Name: "plainview_http_request_duration_seconds", Help: "Time from a request's headers to the end of its answer.",
			Bounds: []float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 60},
		},
	}
}

func (m *meters) countResult(operation, outcome string) {
	m.results.Add(metrics.Labels("operation", operation, "outcome", outcome))
}

func (s *Server) writeMetrics(w http.ResponseWriter, _ *http.Request, _ []byte) {
	var text bytes.Buffer
	s.meters.requests.Write(&text)
	s.meters.durations.Write(&text)
	s.meters.results.Write(&text)
	metrics.Gauge(&text, "plainview_requests_in_progress", "Requests that count toward the limit on concurrency.", uint64(len(s.slots)))
	metrics.Gauge(&text, "plainview_requests_limit", "The limit on concurrency.", uint64(cap(s.slots)))
	metrics.Gauge(&text, "plainview_live_heap_bytes", "Memory in use at the last garbage collection.", runtimeValue("/gc/heap/live:bytes"))
	metrics.Gauge(&text, "go_goroutines", "Goroutines that exist.", runtimeValue("/sched/goroutines:goroutines"))
	w.Header().Set("Content-Type", metrics.ContentType)
	_, _ = text.WriteTo(w)
}

func runtimeValue(name string) uint64 {
	samples := []runtimemetrics.Sample{{Name: name}}
	runtimemetrics.Read(samples)
	return samples[0].Value.Uint64()
}

// observe counts and logs one request. The log has no header, query or body, so
// no token, URL or text: the audit log is where pages are named.
func (s *Server) observe(w http.ResponseWriter, r *http.Request, route string, handle func(http.ResponseWriter)) {
	began, response := time.Now(), &response{ResponseWriter: w, timeout: s.opt.ClientTimeout}
	handle(response)
	response.extendDeadline() // for what net/http has yet to flush
	took, status := time.Since(began), cmp.Or(response.status, http.StatusOK)

	s.meters.requests.Add(metrics.Labels("route", route, "code", strconv.Itoa(status)))
	s.meters.durations.Observe(metrics.Labels("route", route), took.Seconds())
	if isProbe := route == "/healthz" || route == "/metrics"; !isProbe || status != http.StatusOK {
		s.opt.Log.LogAttrs(r.Context(), slog.LevelInfo, "request", slog.String("route", route), slog.Int("status", status),
			slog.Int64("duration_ms", took.Milliseconds()), slog.Int("bytes", response.bytes), slog.String("peer", r.RemoteAddr))
	}
}

// response notes what was sent, and gives a slow reader a deadline for each
// write. One deadline for the whole answer would count our own work.
type response struct {
	http.ResponseWriter
	timeout       time.Duration
	status, bytes int
}

func (r *response) extendDeadline() {
	_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now().Add(r.timeout))
}

func (r *response) WriteHeader(status int) {
	r.status = cmp.Or(r.status, status)
	r.extendDeadline()
	r.ResponseWriter.WriteHeader(status)
}

func (r *response) Write(p []byte) (int, error) {
	r.extendDeadline()
	n, err := r.ResponseWriter.Write(p)
	r.bytes += n
	return n, err
}

// Unwrap lets an [http.ResponseController] flush.
func (r *response) Unwrap() http.ResponseWriter { return r.ResponseWriter }
