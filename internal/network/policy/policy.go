// Package policy decides which URLs and addresses may be reached. It does no
// I/O: [Policy.CheckURL] runs before a look-up, and [Policy.CheckAddresses]
// after it.
package policy

import (
	"net/netip"
	"slices"
	"strings"

	"example.com/plainview/internal/model/refusal"
)

// Policy is immutable.
type Policy struct {
	allow, deny []Pattern
	endpoints   map[endpoint]bool
	networks    []netip.Prefix
	ports       map[uint16]bool
	fakeIP      []netip.Prefix
}

// Request is a URL and the way that it came to be asked for.
type Request struct {
	URL *URL
	// From is the page or redirect that named it, or nil when the caller did.
	From *Target
	// Subresource is true for stylesheets and the like, which the list of
	// allowed hosts does not bind.
	Subresource bool
}

// Target is a URL that passed policy, with the addresses that were checked.
// Only this package makes one, and the dialer takes nothing else.
type Target struct {
	url      *URL
	addrs    []netip.Addr
	excepted bool
	unpinned bool
}

// URL returns what was checked.
func (t *Target) URL() *URL { return t.url }

// Addrs returns where to connect. It is empty when a proxy resolves the name.
func (t *Target) Addrs() []netip.Addr { return t.addrs }

// Excepted reports whether only an operator's exception admits the target.
func (t *Target) Excepted() bool { return t.excepted }

// Unpinned reports whether something else chooses the true address.
func (t *Target) Unpinned() bool { return t.unpinned }

// AllowsHost reports whether the operator listed h as allowed.
func (p *Policy) AllowsHost(h Host) bool { return matchesAny(p.allow, h) }

// CheckURL refuses what can be refused without a look-up.
func (p *Policy) CheckURL(r Request) error {
	host := r.URL.host
	if matchesAny(p.deny, host) {
		return &refusal.Error{Reason: "host denied", Hint: "it matches --deny-host"}
	}
	if len(p.allow) > 0 && !r.Subresource && !p.AllowsHost(host) {
		return &refusal.Error{Reason: "host not allowed", Hint: "an operator can add it with --allow-host HOST"}
	}
	if p.opensEndpoint(r) {
		return nil
	}
	if host.isLocalName() {
		return nonPublic(r, "the host is a local name", "--allow-private HOST:PORT")
	}
	if addr, ok := host.Addr(); ok {
		if class := Classify(addr); class != Public && !p.opensNetwork(r, addr) {
			return nonPublicClass(r, class)
		}
	}
	return p.checkPort(r)
}

// CheckAddresses admits r if every address of its host may be reached. One bad
// answer refuses them all, since no honest site mixes the two kinds.
func (p *Policy) CheckAddresses(r Request, addrs []netip.Addr) (*Target, error) {
	if err := p.CheckURL(r); err != nil {
		return nil, err
	}
	if len(addrs) == 0 {
		return nil, nonPublicClass(r, Reserved)
	}
	_, literal := r.URL.host.Addr()
	t := &Target{url: r.URL, excepted: p.opensEndpoint(r)}
	for _, addr := range addrs {
		addr = addr.Unmap()
		switch class := classifyAnswer(addr); {
		case class == Public:
		case p.opensEndpoint(r) || p.opensNetwork(r, addr):
			t.excepted = true
		case !literal && contains(p.fakeIP, addr):
			t.unpinned = true
		case !literal && class == Benchmarking:
			return nil, &refusal.Error{Reason: reasonNonPublic, Hint: fakeIPHint}
		default:
			return nil, nonPublicClass(r, class)
		}
		t.addrs = append(t.addrs, addr)
	}
	return t, nil
}

// CheckUnresolved admits r for a proxy that resolves names itself.
func (p *Policy) CheckUnresolved(r Request) (*Target, error) {
	if addr, ok := r.URL.host.Addr(); ok {
		return p.CheckAddresses(r, []netip.Addr{addr})
	}
	if err := p.CheckURL(r); err != nil {
		return nil, err
	}
	// The proxy would complete a bare name with its own network's domain.
	if !strings.Contains(r.URL.host.name, ".") && !p.opensEndpoint(r) {
		return nil, nonPublic(r, "the host is a local name", "--allow-private HOST:PORT")
	}
	return &Target{url: r.URL, excepted: p.opensEndpoint(r), unpinned: true}, nil
}

func (p *Policy) checkPort(r Request) error {
	port := r.URL.port
	switch {
	case port == 80 || port == 443:
		return nil
	case !p.ports[port]:
		return &refusal.Error{Reason: "port not allowed", Hint: "only ports 80 and 443 are open; an operator can add one with --allow-port N"}
	case r.mayUseExceptions() || r.From.url.host == r.URL.host || r.From.url.port == port:
		return nil
	}
	return &refusal.Error{Reason: "port not allowed", Hint: "a page from elsewhere cannot lead to a port that --allow-port opened; ask for that URL directly"}
}

// mayUseExceptions keeps the open web from steering us into what an operator
// opened for their own use.
func (r Request) mayUseExceptions() bool { return r.From == nil || r.From.excepted }

func (p *Policy) opensEndpoint(r Request) bool {
	return r.mayUseExceptions() && p.endpoints[endpoint{r.URL.host, r.URL.port}]
}

func (p *Policy) opensNetwork(r Request, addr netip.Addr) bool {
	return r.mayUseExceptions() && contains(p.networks, addr)
}

func contains(networks []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(networks, func(n netip.Prefix) bool { return n.Contains(addr) })
}

const (
	reasonNonPublic = "non-public address"
	fakeIPHint      = "the name resolves into a benchmarking range, as every name does under fake-IP DNS (Clash, Surge); " +
		"an operator can set --resolver to check the true address, or --fake-ip 198.18.0.0/15 to trust the proxy"
)

func nonPublicClass(r Request, class Class) *refusal.Error {
	return nonPublic(r, "the address is in a "+string(class)+" range", "--allow-private HOST:PORT or CIDR")
}

func nonPublic(r Request, why, flag string) *refusal.Error {
	if !r.mayUseExceptions() {
		return &refusal.Error{Reason: reasonNonPublic, Hint: why + ", and a page from elsewhere led to it"}
	}
	return &refusal.Error{Reason: reasonNonPublic, Hint: why + "; an operator can open it with " + flag}
}
