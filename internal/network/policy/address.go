package policy

import "net/netip"

// Class names what an address is for. Only [Public] may be reached.
type Class string

// The classes of address.
const (
	Public        Class = "public"
	Loopback      Class = "loopback"
	Private       Class = "private"
	LinkLocal     Class = "link-local"
	CarrierNAT    Class = "carrier-grade NAT"
	Multicast     Class = "multicast"
	Metadata      Class = "cloud metadata"
	Documentation Class = "documentation"
	Benchmarking  Class = "benchmarking" // also what fake-IP proxies hand out
	Reserved      Class = "reserved"
)

type block struct {
	prefix netip.Prefix
	class  Class
}

func cidr(s string) netip.Prefix { return netip.MustParsePrefix(s) }

// special is searched in order. It covers all of IANA's special-purpose
// registries, even the anycast blocks that are routed: they serve no pages, and
// their nearest instance is often the local router.
var special = []block{
	{cidr("169.254.169.254/32"), Metadata},
	{cidr("100.100.100.200/32"), Metadata}, // Alibaba Cloud
	{cidr("168.63.129.16/32"), Metadata},   // Azure, in public address space
	{cidr("fd00:ec2::254/128"), Metadata},

	{cidr("0.0.0.0/8"), Reserved},            // RFC 791
	{cidr("10.0.0.0/8"), Private},            // RFC 1918
	{cidr("100.64.0.0/10"), CarrierNAT},      // RFC 6598
	{cidr("127.0.0.0/8"), Loopback},          // RFC 1122
	{cidr("169.254.0.0/16"), LinkLocal},      // RFC 3927
	{cidr("172.16.0.0/12"), Private},         // RFC 1918
	{cidr("192.0.0.0/24"), Reserved},         // RFC 6890
	{cidr("192.0.2.0/24"), Documentation},    // RFC 5737
	{cidr("192.31.196.0/24"), Reserved},      // RFC 7535
	{cidr("192.52.193.0/24"), Reserved},      // RFC 7450
	{cidr("192.88.99.0/24"), Reserved},       // RFC 7526
	{cidr("192.168.0.0/16"), Private},        // RFC 1918
	{cidr("192.175.48.0/24"), Reserved},      // RFC 7534
	{cidr("198.18.0.0/15"), Benchmarking},    // RFC 2544
	{cidr("198.51.100.0/24"), Documentation}, // RFC 5737
	{cidr("203.0.113.0/24"), Documentation},  // RFC 5737
	{cidr("224.0.0.0/4"), Multicast},         // RFC 5771
	{cidr("240.0.0.0/4"), Reserved},          // RFC 1112

	{cidr("::1/128"), Loopback},            // RFC 4291
	{cidr("2001:2::/48"), Benchmarking},    // RFC 5180
	{cidr("2001::/23"), Reserved},          // RFC 2928; holds Teredo, RFC 4380
	{cidr("2001:db8::/32"), Documentation}, // RFC 3849
	{cidr("2620:4f:8000::/48"), Reserved},  // RFC 7534
	{cidr("3ffe::/16"), Reserved},          // RFC 3701
	{cidr("3fff::/20"), Documentation},     // RFC 9637
	{cidr("fc00::/7"), Private},            // RFC 4193
	{cidr("fe80::/10"), LinkLocal},         // RFC 4291
	{cidr("ff00::/8"), Multicast},          // RFC 4291
}

var (
	globalUnicast = cidr("2000::/3")       // RFC 4291
	sixToFour     = cidr("2002::/16")      // RFC 3056
	nat64         = cidr("64:ff9b::/96")   // RFC 6052
	localNAT64    = cidr("64:ff9b:1::/96") // RFC 8215
)

// Classify says what addr is for. An IPv6 address that carries an IPv4 one is
// public only if that is.
func Classify(addr netip.Addr) Class {
	if !addr.IsValid() {
		return Reserved
	}
	if addr.Zone() != "" {
		return LinkLocal
	}
	addr = addr.Unmap()
	for _, b := range special {
		if b.prefix.Contains(addr) {
			return b.class
		}
	}
	switch {
	case addr.Is4():
		return Public
	case nat64.Contains(addr):
		return Classify(embedded(addr, 12))
	case !globalUnicast.Contains(addr):
		return Reserved
	case isISATAP(addr) && Classify(embedded(addr, 12)) != Public:
		return Classify(embedded(addr, 12))
	case sixToFour.Contains(addr):
		return Classify(embedded(addr, 2))
	}
	return Public
}

// classifyAnswer is Classify for DNS answers, where DNS64 may also use the
// local translation prefix.
func classifyAnswer(addr netip.Addr) Class {
	if localNAT64.Contains(addr) {
		return Classify(embedded(addr, 12))
	}
	return Classify(addr)
}

func embedded(addr netip.Addr, offset int) netip.Addr {
	b := addr.As16()
	return netip.AddrFrom4([4]byte(b[offset : offset+4]))
}

// isISATAP follows RFC 5214, section 6.1, where two bits of the first byte vary.
func isISATAP(addr netip.Addr) bool {
	b := addr.As16()
	return b[8]&^3 == 0 && b[9] == 0 && b[10] == 0x5e && b[11] == 0xfe
}
