// Package fetch is the only package that dials a page's hosts. Each request is
// checked, resolved, checked again, and sent to the addresses that passed.
package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"example.com/plainview/internal/base/configfile"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/network/policy"
)

// Resolver looks up a host's addresses. [net.Resolver] is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// DialFunc opens a connection, as [net.Dialer.DialContext] does.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Options configures a [Client].
type Options struct {
	Policy    *policy.Policy
	UserAgent string
	MaxBytes  int           // for a page and all that it loads, after decompression
	Timeout   time.Duration // for making one connection; the context bounds the rest

	// Accept is shown the first bytes of a page. It returns the limit on its size,
	// or an error if it is not to be downloaded.
	Accept func(head document.Raw) (*limit.Error, error)
	// Headers are sent to their host alone, and only over https or to an address that the operator opened.
	Headers map[policy.Host]http.Header

	Proxy         string // http, https or socks5 URL
	ProxyResolves bool   // the proxy looks names up, so addresses go unchecked
	CAFile        string

	Resolver Resolver // the system's when nil
	Dial     DialFunc // a plain dialer when nil
}

// Client makes sessions. It is safe for concurrent use.
type Client struct {
	opt   Options
	proxy *url.URL
	tls   *tls.Config
	// Connections are pooled by host name. With two pools, one opened under an
	// exception never serves a request that may not use exceptions.
	public, excepted *http.Transport
}

// NewClient checks opt. It opens no connection.
func NewClient(opt Options) (*Client, error) {
	if opt.Resolver == nil {
		opt.Resolver = net.DefaultResolver
	}
	if opt.Dial == nil {
		opt.Dial = new(net.Dialer).DialContext
	}
	c := &Client{opt: opt, tls: &tls.Config{MinVersion: tls.VersionTLS12}}
	var err error
	if c.proxy, err = parseProxy(opt.Proxy, opt.ProxyResolves); err != nil {
		return nil, err
	}
	if opt.CAFile != "" {
		if c.tls.RootCAs, err = rootsWith(opt.CAFile); err != nil {
			return nil, fmt.Errorf("ca-file: %w", err)
		}
	}
	c.public, c.excepted = c.newTransport(), c.newTransport()
	return c, nil
}

func (c *Client) newTransport() *http.Transport {
	t := &http.Transport{
		DialContext:            c.dialPlain,
		DialTLSContext:         c.dialTLS,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true, // done in encoding.go, where the output is counted
		MaxResponseHeaderBytes: limit.HeaderBytes,
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        30 * time.Second,
	}
	t.Proxy = func(r *http.Request) (*url.URL, error) {
		if !c.forwards(r.URL.Scheme == "https") {
			return nil, nil
		}
		return &url.URL{Scheme: "http", User: c.proxy.User, Host: c.proxy.Host}, nil // dialProxy adds any TLS
	}
	return t
}

// forwards reports whether the proxy is given whole requests, and not asked for a tunnel.
func (c *Client) forwards(https bool) bool {
	return c.opt.ProxyResolves && !https && c.proxy.Scheme != "socks5"
}

// requestURL returns u as its request line needs it. net/http makes that
// absolute for a proxy, unless the path has a stray % and so is opaque.
func (c *Client) requestURL(u *policy.URL) *url.URL {
	out := u.Request()
	if out.Opaque == out.RawPath && c.forwards(u.IsHTTPS()) {
		out.Opaque = "//" + out.Host + out.RawPath
	}
	return out
}

// Close drops idle connections.
func (c *Client) Close() {
	c.public.CloseIdleConnections()
	c.excepted.CloseIdleConnections()
}

// Check returns the policy's decision on r, looking its name up if it has to.
func (c *Client) Check(ctx context.Context, r policy.Request) (*policy.Target, error) {
	host := r.URL.Host()
	if _, literal := host.Addr(); literal || c.opt.ProxyResolves {
		return c.opt.Policy.CheckUnresolved(r)
	}
	if err := c.opt.Policy.CheckURL(r); err != nil {
		return nil, err
	}
	addrs, err := c.opt.Resolver.LookupNetIP(ctx, "ip", host.String())
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil || len(addrs) == 0 {
		return nil, dnsFailure(err)
	}
	return c.opt.Policy.CheckAddresses(r, addrs)
}

func rootsWith(path string) (*x509.CertPool, error) {
	pem, err := configfile.Read(path)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}
