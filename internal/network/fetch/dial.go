package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"time"

	"example.com/plainview/internal/network/policy"
)

type targetKey struct{}

// dialPlain makes the connection for an http URL.
func (c *Client) dialPlain(ctx context.Context, _, address string) (conn net.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.opt.Timeout)
	defer cancel()
	if c.forwards(false) {
		conn, err = c.dialProxy(ctx)
	} else {
		conn, err = c.dialTarget(ctx, address)
	}
	if err != nil {
		return nil, err
	}
	return frame(conn), nil
}

// dialTLS makes the connection for an https URL. The handshake is not left to
// net/http, since HTTP/1 must be framed above it.
func (c *Client) dialTLS(ctx context.Context, _, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, c.opt.Timeout)
	defer cancel()
	plain, err := c.dialTarget(ctx, address)
	if err != nil {
		return nil, err
	}
	config := c.tls.Clone()
	config.ServerName, _, _ = net.SplitHostPort(address) // net/http joined the two
	config.NextProtos = []string{"h2", "http/1.1"}
	conn := tls.Client(plain, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = plain.Close()
		return nil, err
	}
	if conn.ConnectionState().NegotiatedProtocol == "h2" {
		return conn, nil
	}
	return frame(conn), nil
}

// dialTarget ignores the name that net/http asks for, and connects to the
// addresses that were checked. No second look-up can rebind it.
func (c *Client) dialTarget(ctx context.Context, name string) (net.Conn, error) {
	if c.opt.ProxyResolves { // the operator left the check to the proxy
		return c.tunnel(ctx, name)
	}
	target, ok := ctx.Value(targetKey{}).(*policy.Target)
	if !ok || len(target.Addrs()) == 0 {
		return nil, errors.New("no checked address")
	}
	return race(ctx, alternateFamilies(target.Addrs()), func(ctx context.Context, addr netip.Addr) (net.Conn, error) {
		address := netip.AddrPortFrom(addr, target.URL().Port()).String()
		if c.proxy != nil {
			return c.tunnel(ctx, address)
		}
		return c.opt.Dial(ctx, "tcp", address)
	})
}

// attemptDelay is the head start of each address, from RFC 8305.
const attemptDelay = 250 * time.Millisecond

// race returns the first connection made, so that a dead address or a broken
// IPv6 route costs a moment rather than the deadline. net.Dialer does this only
// for names that it resolves itself.
func race(ctx context.Context, addrs []netip.Addr, dial func(context.Context, netip.Addr) (net.Conn, error)) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	done, decided := make(chan attempt), make(chan struct{})
	defer close(decided)

	var err error
	for started, failed := 0, 0; failed < len(addrs); {
		var headStart <-chan time.Time
		if started < len(addrs) {
			go func(addr netip.Addr) {
				conn, err := dial(ctx, addr)
				select {
				case done <- attempt{conn, err}:
				case <-decided:
					if err == nil {
						_ = conn.Close()
					}
				}
			}(addrs[started])
			started++
			headStart = time.After(attemptDelay)
		}
		select {
		case a := <-done:
			if a.err == nil {
				return a.conn, nil
			}
			err = a.err
			failed++
		case <-headStart:
		}
	}
	return nil, err
}

func alternateFamilies(addrs []netip.Addr) []netip.Addr {
	var first, other, out []netip.Addr
	for _, a := range addrs {
		if a.Is4() == addrs[0].Is4() {
			first = append(first, a)
		} else {
			other = append(other, a)
		}
	}
	for i := range max(len(first), len(other)) {
		if i < len(first) {
			out = append(out, first[i])
		}
		if i < len(other) {
			out = append(out, other[i])
		}
	}
	return out
}
