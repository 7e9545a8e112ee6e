package testenv

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"
)

// Internet stands in for DNS and every host, and opens no socket, so tests can
// name any address. One handler answers at all of them.
type Internet struct {
	conns  chan net.Conn
	closed chan struct{}

	mu      sync.Mutex
	answers map[string][][]netip.Addr
	lookups []string
	dials   []netip.AddrPort
}

// NewInternet serves handler until the test ends.
func NewInternet(t testing.TB, handler http.Handler) *Internet {
	n := &Internet{conns: make(chan net.Conn), closed: make(chan struct{}), answers: map[string][][]netip.Addr{}}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener{n}) }()
	t.Cleanup(func() { _ = server.Close() })
	return n
}

// Answer queues an answer for host. Each look-up takes the next, and the last repeats.
func (n *Internet) Answer(host string, addresses ...string) {
	var addrs []netip.Addr
	for _, a := range addresses {
		addrs = append(addrs, netip.MustParseAddr(a))
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.answers[host] = append(n.answers[host], addrs)
}

// LookupNetIP makes n a resolver.
func (n *Internet) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lookups = append(n.lookups, host)
	queue := n.answers[host]
	if len(queue) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	if len(queue) > 1 {
		n.answers[host] = queue[1:]
	}
	return queue[0], nil
}

// Dial connects to the handler in memory. It fails if given a name.
func (n *Internet) Dial(_ context.Context, _, address string) (net.Conn, error) {
	at, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	n.mu.Lock()
	n.dials = append(n.dials, at)
	n.mu.Unlock()
	client, server := net.Pipe()
	select {
	case n.conns <- server:
		return client, nil
	case <-n.closed:
		return nil, errors.New("the test has ended")
	}
}

// Lookups returns the names that were looked up.
func (n *Internet) Lookups() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.lookups)
}

// Dials returns the addresses that were connected to.
func (n *Internet) Dials() []netip.AddrPort {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.dials)
}

type listener struct{ *Internet }

func (l listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l listener) Close() error   { close(l.closed); return nil }
func (l listener) Addr() net.Addr { return &net.TCPAddr{} }
