package plainview

import (
	"context"
	"errors"
	"iter"
	"os"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/cache"
	"example.com/plainview/internal/base/parallel"
	"example.com/plainview/internal/detect"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/network/crawl"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/output/fence"
	"example.com/plainview/internal/visibility/static"
)

// Gate reads pages under one [Config]. It is safe for concurrent use, and is
// meant to be kept: it reuses connections, stylesheets and scanned pages.
type Gate struct {
	config    Config
	overrides []hostOverride
	policy    *policy.Policy
	client    *fetch.Client
	styles    *static.Engine
	detectors *detectors
	scanner   *detect.Scanner // nil with NoScan
	headers   boundHeaders
	copies    *cache.Cache[*scanned]
	memory    *admission.Pool // nil without WorkMemory
	pacer     *crawl.Pacer
	secrets   *leak.Checker
	log       *audit.Log // nil without AuditLog

	// A Gate is copied for each conversation, so the fields above must be
	// immutable or pointers.
	conversation *Conversation
	// variant names the [Options] in force, since copies made under others differ.
	variant string
}

// New checks config and starts the detectors that it asks for. One that cannot
// start is an error.
func New(config Config) (*Gate, error) { return NewContext(context.Background(), config) }

// NewContext is [New], but stops waiting for a guard to load or a judge to answer
// when ctx ends. The Gate outlives ctx.
func NewContext(ctx context.Context, config Config) (*Gate, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	g := &Gate{config: config.withDefaults(), styles: static.NewEngine(), copies: cache.New[*scanned](copyBytes, copyLifetime)}
	g.memory, g.pacer = admission.NewPool(config.WorkMemory), crawl.NewPacer(g.config.CrawlDelay)
	var err error
	if g.overrides, err = parseOverrides(config.Hosts); err != nil {
		return nil, err
	}
	if g.headers, err = bindHeaders(config.Hosts); err != nil {
		return nil, err
	}
	g.secrets = leak.NewChecker(append(os.Environ(), g.headers.asVariables()...))
	if g.log, err = audit.Open(config.AuditLog, g.secrets); err != nil {
		return nil, err
	}
	g.startConversation()
	if err = g.startClient(); err != nil {
		return nil, err
	}
	g.detectors = newDetectors(g.config)
	if g.scanner, err = g.detectors.scanner(ctx, g.config); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

func (g *Gate) startClient() error {
	c := g.config
	var err error
	g.policy, err = policy.New(policy.Config{
		AllowHosts: c.AllowHosts, DenyHosts: c.DenyHosts, AllowPrivate: c.AllowPrivate, AllowPorts: c.AllowPorts, FakeIP: c.FakeIP,
	})
	if err != nil {
		return err
	}
	var resolver fetch.Resolver = c.Network.Resolver
	if c.Resolver != "" {
		if resolver, err = fetch.NewResolver(c.Resolver); err != nil {
			return err
		}
	}
	g.client, err = fetch.NewClient(fetch.Options{
		Policy: g.policy, UserAgent: c.UserAgent, MaxBytes: c.MaxBytes, Timeout: c.Timeout, Accept: g.acceptDownload, Headers: g.headers.byHost,
		Proxy: c.Proxy, ProxyResolves: c.ProxyResolves, CAFile: c.CAFile, Resolver: resolver, Dial: c.Network.Dial,
	})
	return err
}

// Close releases connections and child processes.
func (g *Gate) Close() error {
	g.client.Close()
	g.detectors.close()
	return nil
}

// Check returns nil if policy allows url, a [*BlockedError] if it does not, and
// a [*FetchError] if its name cannot be looked up. It never connects.
func (g *Gate) Check(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, g.config.Timeout)
	defer cancel()
	u, err := g.wouldAdmit(url)
	if err == nil {
		_, err = g.client.Check(ctx, policy.Request{URL: u})
	}
	return publicError(err)
}

// Fetch reads the start of the page at url. The Result is never nil, and
// describes the error if there is one. A refusal is a [*BlockedError], and a
// failure of the network or the server is a [*FetchError].
func (g *Gate) Fetch(ctx context.Context, url string) (*Result, error) {
	return g.Read(ctx, url, Query{})
}

// Read is [Gate.Fetch] for the part of the page that query selects. A query
// that follows up on an earlier read, with Start, Outline, Section or Find, is
// answered from the same scanned copy for a few minutes.
func (g *Gate) Read(ctx context.Context, url string, query Query) (*Result, error) {
	return g.run(ctx, url, func(ctx context.Context, result *Result) error {
		return g.read(ctx, url, query, result)
	})
}

// run gives one request its deadline and its Result. url is what the caller
// asked for, or "" for content at hand.
func (g *Gate) run(ctx context.Context, url string, request func(context.Context, *Result) error) (result *Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, g.config.Timeout)
	defer cancel()
	ctx, done := g.memory.Admit(ctx)
	defer done()
	ctx = g.withPart(ctx, document.Part{})
	result = newResult()
	result.URL = url
	defer func() {
		// One page that trips a bug must not end a process that serves others. The
		// panic's value may quote the page, so only its place is told.
		if recover() != nil {
			result.Text, result.envelope, err = "", fence.Envelope{}, internalError()
		}
		err = g.conclude(url, result, err)
	}()
	return result, request(ctx, result)
}

func (g *Gate) read(ctx context.Context, url string, query Query, result *Result) error {
	if err := query.validate(); err != nil {
		return err
	}
	u, err := g.admit(url)
	if err != nil {
		return err
	}
	part := g.partFor(query, u.Fragment())
	s, ok := g.copies.Get(g.copyKey(u) + partKey(part))
	if !ok || !query.followsUp() || !s.covers(part) {
		if ok && query.Start > 0 {
			part.Chars *= 2 // or paging through a long PDF would read its start again for each part
		}
		ctx = g.withPart(ctx, part)
		session := g.client.NewSession()
		if s, err = g.fetchAndKeep(ctx, session, u); err != nil {
			g.deliverErrorBody(ctx, err, session, u, query, result)
			return err
		}
	}
	if err := s.makeRoom(ctx); err != nil {
		return err
	}
	return g.deliver(s, url, query, u.Fragment(), result)
}

// fetchesAtOnce is about what a browser opens to one host.
const fetchesAtOnce = 8

// ReadAll reads several URLs concurrently, and yields what [Gate.Read] returns
// for each, in order.
func (g *Gate) ReadAll(ctx context.Context, urls []string, query Query) iter.Seq2[*Result, error] {
	return parallel.Map(ctx, urls, fetchesAtOnce, func(ctx context.Context, url string) (*Result, error) {
		return g.Read(ctx, url, query)
	})
}

// Clean reads content at hand, with no network. It returns what [Gate.Read] does.
func (g *Gate) Clean(ctx context.Context, content []byte, source Source) (*Result, error) {
	return g.run(ctx, "", func(ctx context.Context, result *Result) error {
		result.File = source.Name
		if err := source.Query.validate(); err != nil {
			return err
		}
		s, err := g.scanSource(g.withPart(ctx, g.partFor(source.Query, "")), content, source)
		if err != nil {
			return err
		}
		return g.deliver(s, source.label(), source.Query, "", result)
	})
}
