package policy

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// Config is what an operator has changed. The zero value allows public hosts on
// ports 80 and 443.
type Config struct {
	AllowHosts, DenyHosts []string // patterns
	AllowPrivate          []string // HOST:PORT or CIDR
	AllowPorts            []int
	FakeIP                []string // CIDR
}

// New checks c and returns its policy.
func New(c Config) (*Policy, error) {
	p := &Policy{endpoints: map[endpoint]bool{}, ports: map[uint16]bool{}}
	var err error
	if p.allow, err = parseAll(c.AllowHosts, ParsePattern); err != nil {
		return nil, fmt.Errorf("allow-host: %w", err)
	}
	if p.deny, err = parseAll(c.DenyHosts, ParsePattern); err != nil {
		return nil, fmt.Errorf("deny-host: %w", err)
	}
	if p.fakeIP, err = parseAll(c.FakeIP, parseCIDR); err != nil {
		return nil, fmt.Errorf("fake-ip: %w", err)
	}
	for _, s := range c.AllowPrivate {
		if prefix, err := parseCIDR(s); err == nil {
			p.networks = append(p.networks, prefix)
		} else if e, ok := parseEndpoint(s); ok {
			p.endpoints[e] = true
		} else {
			return nil, fmt.Errorf("allow-private: %q is neither HOST:PORT, such as 127.0.0.1:8080, nor a CIDR, such as 10.0.0.0/8", s)
		}
	}
	for _, port := range c.AllowPorts {
		if port < 1 || port > 65535 {
			return nil, fmt.Errorf("allow-port: %d is not between 1 and 65535", port)
		}
		p.ports[uint16(port)] = true
	}
	return p, nil
}

func parseAll[T any](texts []string, parse func(string) (T, error)) ([]T, error) {
	var all []T
	for _, s := range texts {
		v, err := parse(s)
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}

func parseCIDR(s string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(strings.TrimSpace(s))
	if err != nil {
		return prefix, fmt.Errorf("%q is not a CIDR, such as 198.18.0.0/15", s)
	}
	return prefix, nil
}

type endpoint struct {
	host Host
	port uint16
}

func parseEndpoint(s string) (endpoint, bool) {
	name, portText, err := net.SplitHostPort(strings.TrimSpace(s))
	if err != nil {
		return endpoint{}, false
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	host, ok := parseHost(name)
	return endpoint{host, uint16(port)}, ok && err == nil && port != 0
}
