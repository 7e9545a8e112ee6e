package policy_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/network/policy"
)

func ianaBlocks(t *testing.T) []netip.Prefix {
	t.Helper()
	data, err := os.ReadFile("testdata/iana.txt")
	if err != nil {
		t.Fatal(err)
	}
	var blocks []netip.Prefix
	for line := range strings.Lines(string(data)) {
		if fields := strings.Fields(line); len(fields) == 1 && fields[0] != "#" {
			blocks = append(blocks, netip.MustParsePrefix(fields[0]))
		}
	}
	return blocks
}

// within returns the address in p whose free bits come from bit.
func within(p netip.Prefix, bit func() bool) netip.Addr {
	b := p.Addr().AsSlice()
	for i := p.Bits(); i < len(b)*8; i++ {
		if bit() {
			b[i/8] |= 0x80 >> (i % 8)
		}
	}
	addr, _ := netip.AddrFromSlice(b)
	return addr
}

func TestIANABlocksAreRefusedAndTheirNeighboursAreNot(t *testing.T) {
	blocks, random := ianaBlocks(t), rand.New(rand.NewPCG(1, 1))
	routed := func(a netip.Addr) bool {
		return (a.Is4() || netip.MustParsePrefix("2000::/3").Contains(a)) &&
			!slices.ContainsFunc(blocks, func(p netip.Prefix) bool { return p.Contains(a) }) &&
			!netip.MustParsePrefix("3ffe::/16").Contains(a) // the returned 6bone
	}
	neighbours := 0
	for _, block := range blocks {
		first, last := block.Addr(), within(block, func() bool { return true })
		inside := []netip.Addr{first, last}
		for range 50 {
			inside = append(inside, within(block, func() bool { return random.IntN(2) == 0 }))
		}
		for _, addr := range inside {
			if policy.Classify(addr) == policy.Public {
				t.Errorf("%v, in %v, is public", addr, block)
			}
		}
		for _, addr := range []netip.Addr{first.Prev(), last.Next()} {
			if !routed(addr) {
				continue
			}
			neighbours++
			if class := policy.Classify(addr); class != policy.Public {
				t.Errorf("%v, beside %v, is %s", addr, block, class)
			}
		}
	}
	if neighbours < 30 {
		t.Errorf("only %d neighbours were checked", neighbours)
	}
}

func TestClassify(t *testing.T) {
	for text, want := range map[string]policy.Class{
		"168.63.129.16":                        policy.Metadata,
		"169.254.169.254":                      policy.Metadata,
		"100.100.100.200":                      policy.Metadata,
		"fd00:ec2::254":                        policy.Metadata,
		"::ffff:8.8.8.8":                       policy.Public,
		"64:ff9b::8.8.8.8":                     policy.Public,
		"2002:808:808::1":                      policy.Public,
		"2606:4700::5efe:8.8.8.8":              policy.Public,
		"2002:a00:1::5efe:8.8.8.8":             policy.Private,
		"2001:0:4136:e378:8000:63bf:80ff:fffe": policy.Reserved,
		"fec0::1":                              policy.Reserved,
		"2606:4700::1%eth0":                    policy.LinkLocal,
	} {
		if got := policy.Classify(netip.MustParseAddr(text)); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
	if policy.Classify(netip.Addr{}) == policy.Public {
		t.Error("the zero address is public")
	}
}

func spellings(addr netip.Addr) []string {
	b := addr.As4()
	n := uint32(b[0])<<24 | uint32(b[1])<<16 | uint32(b[2])<<8 | uint32(b[3])
	fullWidth := strings.Map(func(r rune) rune { return r + 0xfee0 }, addr.String())
	var escaped strings.Builder
	for _, c := range []byte(addr.String()) {
		fmt.Fprintf(&escaped, "%%%02x", c)
	}
	return []string{
		addr.String(), addr.String() + ".", fullWidth, strings.ReplaceAll(addr.String(), ".", "。"), escaped.String(),
		fmt.Sprint(n), fmt.Sprintf("0x%X", n), fmt.Sprintf("0%o", n),
		fmt.Sprintf("0%o.0x%x.%d.0%o", b[0], b[1], b[2], b[3]), fmt.Sprintf("%d.%d", b[0], n&0xffffff), fmt.Sprintf("%d.%d.%d", b[0], b[1], n&0xffff),
		"[::ffff:" + addr.String() + "]", "[64:ff9b::" + addr.String() + "]", fmt.Sprintf("[2002:%x:%x::1]", n>>16, n&0xffff),
		"[2606:4700::5efe:" + addr.String() + "]", "[2606:4700::200:5efe:" + addr.String() + "]",
	}
}

func TestEverySpellingOfAnAddressGetsItsVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	p := mustPolicy(t, policy.Config{})
	for _, block := range ianaBlocks(t) {
		if !block.Addr().Is4() {
			continue
		}
		for range 5 {
			addr := within(block, func() bool { return random.IntN(2) == 0 })
			teredo := addr.As4()
			for _, host := range append(spellings(addr), "[::"+addr.String()+"]",
				fmt.Sprintf("[2001:0:808:808::%02x%02x:%02x%02x]", ^teredo[0], ^teredo[1], ^teredo[2], ^teredo[3])) {
				if got := verdict(p, "http://"+host+"/"); got != "non-public address" {
					t.Errorf("%s (%v): %q", host, addr, got)
				}
			}
		}
	}
	for _, host := range spellings(netip.MustParseAddr("93.184.215.14")) {
		if got := verdict(p, "http://"+host+"/"); got != "" {
			t.Errorf("%s: %q", host, got)
		}
	}
}
