// Package httpserver offers a gate over HTTP, as MCP and as REST. It keeps
// nothing about a client, so any replica can answer any request.
//
// A request passes observe.go, access.go and admit.go, in that order, and then
// reaches its handler in rest.go or mcp.go.
package httpserver

import (
	"cmp"
	"context"
	_ "embed" // for the OpenAPI file
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/time/rate"

	"example.com/plainview"
	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
)

// Options are the operator's choices. Zero fields take the defaults.
type Options struct {
	// Token, if set, must come with every request as a bearer token.
	Token string
	// PublicHosts are patterns for the names by which clients reach the server.
	PublicHosts []string
	// Origins may send requests besides the server's own.
	Origins []string

	MaxBody       int     // bytes in a request to /v1/clean
	MaxConcurrent int     // requests in progress
	Rate          float64 // requests a second, over all clients; zero is no limit

	// ClientTimeout is how long a client has to send a body, and to take each write.
	ClientTimeout time.Duration
	// Grace is how long requests in progress have to finish at shutdown.
	Grace time.Duration
	Log   *slog.Logger
}

// The defaults.
const (
	DefaultMaxBody       = 12_000_000 // room for the largest page, as JSON
	DefaultMaxConcurrent = 256
	DefaultClientTimeout = 30 * time.Second
	DefaultGrace         = 55 * time.Second // the longest call is a crawl
)

const (
	headerTimeout = 10 * time.Second
	// idleTimeout is above the 60 s of common proxies, so that they close first.
	idleTimeout = 90 * time.Second
	// bodyMemory sizes the pool that request bodies are charged to.
	bodyMemory = 128 << 20
)

//go:embed openapi.json
var openAPI string

// Server is an [http.Handler].
type Server struct {
	opt    Options
	gate   *plainview.Gate
	access *access
	routes map[string]route
	meters *meters

	rate   *rate.Limiter
	slots  chan struct{}
	bodies *admission.Pool
}

type route struct {
	method string
	// public routes need no token.
	public bool
	// maxBody is zero for the routes that do no work, which are never turned away.
	maxBody int
	handle  func(w http.ResponseWriter, r *http.Request, body []byte)
}

// New checks opt and returns a server for gate.
func New(gate *plainview.Gate, opt Options) (*Server, error) {
	if opt.MaxConcurrent < 0 || opt.Rate < 0 || math.IsNaN(opt.Rate) {
		return nil, errors.New("max-concurrent and rate must not be negative")
	}
	opt.MaxBody = cmp.Or(opt.MaxBody, DefaultMaxBody)
	opt.MaxConcurrent = cmp.Or(opt.MaxConcurrent, DefaultMaxConcurrent)
	opt.ClientTimeout = cmp.Or(opt.ClientTimeout, DefaultClientTimeout)
	opt.Grace = cmp.Or(opt.Grace, DefaultGrace)
	opt.Log = cmp.Or(opt.Log, slog.New(slog.DiscardHandler))

	s := &Server{opt: opt, gate: gate, meters: newMeters(), slots: make(chan struct{}, opt.MaxConcurrent), bodies: admission.NewPool(bodyMemory)}
	var err error
	if s.access, err = newAccess(opt); err != nil {
		return nil, err
	}
	if opt.Rate > 0 {
		s.rate = rate.NewLimiter(rate.Limit(opt.Rate), int(min(math.Ceil(opt.Rate), math.MaxInt32)))
	}
	arguments := min(opt.MaxBody, limit.ArgumentBytes)
	s.routes = map[string]route{
		"/v1/fetch":     {method: http.MethodPost, maxBody: arguments, handle: s.fetch},
		"/v1/clean":     {method: http.MethodPost, maxBody: opt.MaxBody, handle: s.clean},
		"/mcp":          {method: http.MethodPost, maxBody: arguments, handle: s.mcpHandler()},
		"/metrics":      {method: http.MethodGet, handle: s.writeMetrics},
		"/healthz":      {method: http.MethodGet, public: true, handle: fixed("text/plain; charset=utf-8", "ok\n")},
		"/openapi.json": {method: http.MethodGet, public: true, handle: fixed("application/json", openAPI)},
	}
	return s, nil
}

func fixed(contentType, text string) func(http.ResponseWriter, *http.Request, []byte) {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, text)
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route, known := s.routes[r.URL.Path]
	name := "other" // a client's own words reach no log and no label
	if known {
		name = r.URL.Path
	}
	s.observe(w, r, name, func(w http.ResponseWriter) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch refusal := s.access.check(r, route.public); {
		case refusal != nil:
			refusal.write(w)
		case !known:
			problem{status: http.StatusNotFound, message: "no such route", hint: "see /openapi.json"}.write(w)
		case r.Method != route.method && (r.Method != http.MethodHead || route.method != http.MethodGet):
			w.Header().Set("Allow", route.method)
			problem{status: http.StatusMethodNotAllowed, message: "this route takes " + route.method}.write(w)
		case route.maxBody == 0:
			route.handle(w, r, nil)
		default:
			s.admit(w, r, route)
		}
	})
	linger(w, r)
}

// Listen opens address, unless that would expose a server which has no token.
func (s *Server) Listen(address string) (net.Listener, error) {
	at, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listen: write HOST:PORT, such as 127.0.0.1:8377: %w", err)
	}
	if !at.IP.IsLoopback() && s.opt.Token == "" {
		return nil, errors.New("an address other than loopback requires a token: set PLAINVIEW_TOKEN")
	}
	listener, err := net.ListenTCP("tcp", at)
	if err != nil {
		return nil, err
	}
	return netutil.LimitListener(listener, max(limit.Connections, 2*s.opt.MaxConcurrent)), nil
}

// Serve answers until ctx ends, and then lets the requests in progress finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: min(headerTimeout, s.opt.ClientTimeout),
		ReadTimeout:       s.opt.ClientTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    limit.RequestHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.opt.Log.Handler(), slog.LevelError),

		DisableGeneralOptionsHandler: true,
	}
	s.opt.Log.Info("listening", "address", listener.Addr().String(), "token", s.opt.Token != "", "version", plainview.Version)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.opt.Log.Info("shutting down", "in_progress", len(s.slots))
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.opt.Grace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return errors.Join(errors.New("requests were cut off at shutdown"), server.Close())
	}
	return nil
}
