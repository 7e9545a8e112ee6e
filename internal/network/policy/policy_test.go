package policy_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/network/policy"
)

func mustPolicy(t testing.TB, c policy.Config) *policy.Policy {
	t.Helper()
	p, err := policy.New(c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// verdict returns the reason for refusing raw before any look-up, or "".
func verdict(p *policy.Policy, raw string) string {
	u, err := policy.Parse(raw)
	if err == nil {
		err = p.CheckURL(policy.Request{URL: u})
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func expect(t *testing.T, c policy.Config, want map[string]string) {
	t.Helper()
	p := mustPolicy(t, c)
	for raw, reason := range want {
		if got := verdict(p, raw); got != reason {
			t.Errorf("%q: got %q, want %q", raw, got, reason)
		}
	}
}

func TestDefaults(t *testing.T) {
	expect(t, policy.Config{}, map[string]string{
		"https://example.com/a?b#c":        "",
		" HTTP://EXAMPLE.com:443/\n":       "",
		"https://bücher.example/":          "",
		"https://local.example/":           "",
		"https://notlocalhost/":            "",
		"http://localhost/":                "non-public address",
		"http://LocalHost./":               "non-public address",
		"http://ｌｏｃａｌｈｏｓｔ/":                "non-public address",
		"http://a.b.localhost../":          "non-public address",
		"http://printer.local/":            "non-public address",
		"http://metadata.google.internal.": "non-public address",
		"http://127.0.0.1:8080/":           "non-public address",
		`http://127.0.0.1\@example.com/`:   "non-public address",
		"http:127.0.0.1":                   "non-public address",
		"http://127.0.0.1../":              "non-public address",
		"http://127.1../":                  "invalid URL",
		"http://[fe80::1%25eth0]/":         "invalid URL",
		"http://":                          "invalid URL",
		"http://./":                        "invalid URL",
		"http://example.com:99999/":        "invalid URL",
		"http://example.com:0/":            "port not allowed",
		"http://example.com:22/":           "port not allowed",
		"http://user@example.com/":         "credentials in URL",
		"http://example.com:80@127.0.0.1/": "credentials in URL",
		"file:///etc/passwd":               "scheme not allowed",
		"ftp://example.com/":               "scheme not allowed",
		"javascript:alert(1)":              "scheme not allowed",
		"example.com":                      policy.ErrRelative.Error(),

		"http://example.com/" + strings.Repeat("a", 9000): "over the limit of 8192 bytes in a URL",
	})
}

func TestHostLists(t *testing.T) {
	expect(t, policy.Config{AllowHosts: []string{"Example.com.", "*.bücher.example", "localhost"}, DenyHosts: []string{"bad.bücher.example"}}, map[string]string{
		"https://example.com./":               "",
		"https://a.b.xn--bcher-kva.example/":  "",
		"https://www.example.com/":            "host not allowed",
		"https://bücher.example/":             "host not allowed",
		"https://example.com.evil.example/":   "host not allowed",
		"https://BAD.xn--bcher-kva.example./": "host denied",
		"http://localhost/":                   "non-public address",
	})
	expect(t, policy.Config{DenyHosts: []string{"8.8.8.8"}}, map[string]string{
		"http://134744072/":        "host denied",
		"http://[::ffff:8.8.8.8]/": "host denied",
	})
}

func TestExceptions(t *testing.T) {
	expect(t, policy.Config{AllowPrivate: []string{"localhost:8080", "[::1]:81", "10.1.0.0/16"}, AllowPorts: []int{8443}}, map[string]string{
		"http://localhost:8080/":    "",
		"http://[0::1]:81/":         "",
		"http://10.1.2.3/":          "",
		"http://10.1.2.3:8443/":     "",
		"https://example.com:8443/": "",
		"http://localhost:8081/":    "non-public address",
		"http://127.0.0.1:8080/":    "non-public address",
		"http://10.2.0.1/":          "non-public address",
		"http://10.1.2.3:8080/":     "port not allowed",
		"http://example.com:8080/":  "port not allowed",
	})
}

func TestBadConfigNamesTheSetting(t *testing.T) {
	for want, c := range map[string]policy.Config{
		"allow-host":    {AllowHosts: []string{"https://example.com"}},
		"deny-host":     {DenyHosts: []string{"ex*.com"}},
		"allow-private": {AllowPrivate: []string{"127.0.0.1"}},
		"allow-port":    {AllowPorts: []int{0}},
		"fake-ip":       {FakeIP: []string{"198.18.0.1"}},
	} {
		if _, err := policy.New(c); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func answer(t *testing.T, p *policy.Policy, from *policy.Target, raw string, addresses ...string) (*policy.Target, error) {
	t.Helper()
	u, err := policy.Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	var addrs []netip.Addr
	for _, a := range addresses {
		addrs = append(addrs, netip.MustParseAddr(a))
	}
	return p.CheckAddresses(policy.Request{URL: u, From: from}, addrs)
}

func TestAPageFromElsewhereCannotUseExceptions(t *testing.T) {
	p := mustPolicy(t, policy.Config{AllowPrivate: []string{"wiki.corp.example:8080", "10.0.0.0/8"}, AllowPorts: []int{8443}})
	outside, _ := answer(t, p, nil, "https://example.com/", "8.8.8.8")
	inside, _ := answer(t, p, nil, "http://docs.corp.example/", "10.0.0.1")
	for raw, addr := range map[string]string{
		"http://wiki.corp.example:8080/": "192.168.0.1",
		"http://10.0.0.2/":               "10.0.0.2",
		"http://example.com/rebound":     "10.0.0.2",
		"https://example.org:8443/":      "8.8.4.4",
	} {
		if _, err := answer(t, p, outside, raw, addr); err == nil {
			t.Errorf("a public page reached %s", raw)
		}
		if _, err := answer(t, p, inside, raw, addr); err != nil {
			t.Errorf("an excepted page cannot reach %s: %v", raw, err)
		}
	}
	if _, err := answer(t, p, outside, "https://example.com:8443/", "8.8.8.8"); err != nil {
		t.Errorf("a host cannot reach its own opened port: %v", err)
	}
}

func TestAnswers(t *testing.T) {
	p := mustPolicy(t, policy.Config{})
	if _, err := answer(t, p, nil, "http://example.com/", "8.8.8.8", "::ffff:10.0.0.1"); err == nil {
		t.Error("a mixed answer passed")
	}
	if _, err := answer(t, p, nil, "http://example.com/", "64:ff9b::8.8.8.8", "64:ff9b:1::8.8.8.8", "8.8.8.8"); err != nil {
		t.Errorf("a DNS64 answer: %v", err)
	}
	if _, err := answer(t, p, nil, "http://example.com/", "64:ff9b:1::10.0.0.1"); err == nil {
		t.Error("a translated private address passed")
	}
}

func TestFakeIP(t *testing.T) {
	_, err := answer(t, mustPolicy(t, policy.Config{}), nil, "http://example.com/", "198.18.0.7")
	if r, ok := errors.AsType[*refusal.Error](err); !ok || !strings.Contains(r.Hint, "--fake-ip") || !strings.Contains(r.Hint, "--resolver") {
		t.Errorf("the refusal does not name the settings: %#v", err)
	}
	p := mustPolicy(t, policy.Config{FakeIP: []string{"198.18.0.0/15"}})
	if target, err := answer(t, p, nil, "http://example.com/", "198.18.0.7"); err != nil || !target.Unpinned() || target.Excepted() {
		t.Errorf("a fake answer: %+v, %v", target, err)
	}
	if _, err := answer(t, p, nil, "http://198.18.0.7/", "198.18.0.7"); err == nil {
		t.Error("a literal passed")
	}
}

func TestUnresolvedNames(t *testing.T) {
	p := mustPolicy(t, policy.Config{})
	for raw, allowed := range map[string]bool{"http://example.com/": true, "http://intranet/": false, "http://a.internal/": false, "http://10.0.0.1/": false} {
		u, _ := policy.Parse(raw)
		if _, err := p.CheckUnresolved(policy.Request{URL: u}); (err == nil) != allowed {
			t.Errorf("%s: %v", raw, err)
		}
	}
}

func FuzzWhatIsSentIsWhatWasChecked(f *testing.F) {
	for _, seed := range []string{`http://a.example\@b/`, "https://[::1]:8/%zz?a b", "http://0x7f.1//x/%2F|^", "http://a.example./é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		u, err := policy.Parse(raw)
		if err != nil {
			return
		}
		sent := u.Request()
		again, err := policy.Parse(sent.Scheme + "://" + sent.Host)
		if err != nil || again.Host() != u.Host() || again.Port() != u.Port() {
			t.Fatalf("%q is sent to %q", raw, sent.Host)
		}
		if strings.ContainsAny(sent.RequestURI(), " \r\n") {
			t.Fatalf("%q gives the request line %q", raw, sent.RequestURI())
		}
	})
}
