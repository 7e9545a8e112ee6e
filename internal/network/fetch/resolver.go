package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"strings"
)

// NewResolver returns a resolver that asks one DNS server: "IP", "IP:PORT", or
// "tls://IP[:PORT]" for networks that intercept port 53.
func NewResolver(server string) (Resolver, error) {
	address, overTLS := strings.CutPrefix(server, "tls://")
	port := uint16(53)
	if overTLS {
		port = 853
	}
	at, err := netip.ParseAddrPort(address)
	if err != nil {
		addr, err := netip.ParseAddr(strings.Trim(address, "[]"))
		if err != nil {
			return nil, fmt.Errorf("resolver: %q is not IP, IP:PORT or tls://IP", server)
		}
		at = netip.AddrPortFrom(addr, port)
	}
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		if overTLS {
			return new(tls.Dialer).DialContext(ctx, "tcp", at.String())
		}
		return new(net.Dialer).DialContext(ctx, network, at.String())
	}}, nil
}
