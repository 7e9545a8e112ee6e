package policy

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Pattern matches one host, or with "*." in front, its subdomains only.
type Pattern struct {
	host       Host
	subdomains bool
}

// ParsePattern reads "example.com" or "*.example.com".
func ParsePattern(s string) (Pattern, error) {
	name, subdomains := strings.CutPrefix(strings.TrimSpace(s), "*.")
	host, ok := parseHost(name)
	if !ok {
		return Pattern{}, fmt.Errorf("%q is not a host: write example.com or *.example.com, with no scheme, port or path", s)
	}
	return Pattern{host, subdomains}, nil
}

// Matches reports whether the pattern covers h.
func (p Pattern) Matches(h Host) bool {
	if p.subdomains {
		return strings.HasSuffix(h.name, "."+p.host.name)
	}
	return h == p.host
}

// OnlyHost returns the host, if the pattern covers no other.
func (p Pattern) OnlyHost() (Host, bool) { return p.host, !p.subdomains }

// parseHost normalises an operator's host just as a URL's is.
func parseHost(s string) (Host, bool) {
	if addr, err := netip.ParseAddr(strings.Trim(s, "[]")); err == nil {
		s = "[" + addr.String() + "]"
		if addr.Is4() {
			s = addr.String()
		}
	} else if strings.ContainsAny(s, `*:/\?#@,`) {
		return Host{}, false
	}
	u, err := Parse("http://" + s + "/")
	if err != nil {
		return Host{}, false
	}
	return u.host, true
}

func matchesAny(patterns []Pattern, h Host) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Matches(h) })
}
