package httpserver

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/plainview/internal/network/policy"
)

// access decides who may ask. Besides strangers, it keeps out web pages in a
// user's browser, which can reach loopback and the user's network.
type access struct {
	token   []byte // its hash, so that comparing takes the same time for any length
	hosts   []policy.Pattern
	origins []string
}

func newAccess(opt Options) (*access, error) {
	a := &access{}
	if opt.Token != "" {
		a.token = hash(opt.Token)
	} else if len(opt.PublicHosts) > 0 {
		return nil, errors.New("a public host requires a token: set PLAINVIEW_TOKEN")
	}
	for _, host := range opt.PublicHosts {
		pattern, err := policy.ParsePattern(host)
		if err != nil {
			return nil, fmt.Errorf("public-host: %w", err)
		}
		a.hosts = append(a.hosts, pattern)
	}
	for _, origin := range opt.Origins {
		u, err := url.Parse(strings.ToLower(origin))
		if err != nil || u.Scheme == "" || u.Host == "" {
			return nil, fmt.Errorf("allow-origin: %q is not an origin such as https://example.com", origin)
		}
		a.origins = append(a.origins, u.Scheme+"://"+u.Host)
	}
	return a, nil
}

func hash(s string) []byte {
	sum := sha256.Sum256([]byte(s))
	return sum[:]
}

func (a *access) check(r *http.Request, public bool) *problem {
	switch {
	case !a.isOurHost(r.Host):
		return &problem{status: http.StatusForbidden, message: "foreign host", hint: "an operator can add the server's name with --public-host"}
	case !a.isOurOrigin(r):
		return &problem{status: http.StatusForbidden, message: "foreign origin", hint: "an operator can add one with --allow-origin"}
	case !public && !a.hasToken(r):
		return &problem{status: http.StatusUnauthorized, message: "the token is missing or wrong", hint: "send the header Authorization: Bearer TOKEN"}
	}
	return nil
}

// isOurHost stops DNS rebinding, which needs a name that the attacker owns. Any
// address passes if there is a token, since probes and scrapers go by address.
// Forwarded headers are not believed.
func (a *access) isOurHost(hostPort string) bool {
	u, err := policy.Parse("http://" + hostPort)
	if err != nil {
		return false
	}
	if addr, ok := u.Host().Addr(); ok {
		return addr.IsLoopback() || a.token != nil
	}
	return u.Host().String() == "localhost" || slices.ContainsFunc(a.hosts, func(p policy.Pattern) bool { return p.Matches(u.Host()) })
}

// isOurOrigin passes programs, which send no Origin. Unlike
// [http.CrossOriginProtection] it covers GET too, as MCP requires.
func (a *access) isOurOrigin(r *http.Request) bool {
	origin := strings.ToLower(r.Header.Get("Origin"))
	if origin == "" {
		return true
	}
	_, hostPort, _ := strings.Cut(origin, "://")
	return strings.EqualFold(hostPort, r.Host) || slices.Contains(a.origins, origin)
}

func (a *access) hasToken(r *http.Request) bool {
	if a.token == nil {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(hash(strings.TrimSpace(token)), a.token) == 1
}
