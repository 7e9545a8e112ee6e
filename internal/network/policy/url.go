package policy

import (
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
)

// URL is an http or https URL without credentials, normalised as a browser
// would. Only this package makes one. It says nothing about where it leads.
type URL struct {
	parsed *whatwg.Url
	host   Host
	port   uint16
}

// ErrRelative is the error for text that has no scheme.
var ErrRelative = errors.New("not an absolute URL: start it with https://")

var hasScheme = regexp.MustCompile(`^\s*[A-Za-z][A-Za-z0-9+.-]*:`)

// Parse reads an absolute URL. It returns [ErrRelative], a [*refusal.Error] or a
// *limit.Error.
func Parse(raw string) (*URL, error) {
	u, err := vet(raw, whatwg.Parse)
	if errors.Is(err, errInvalid) && !hasScheme.MatchString(raw) {
		return nil, ErrRelative
	}
	return u, err
}

// ParseAsked is [Parse] for a URL that a caller asks to have fetched. Parsers
// disagree about backslashes, tabs and line breaks, so a person or a program that
// approved such a URL may have read another host in it.
func ParseAsked(raw string) (*URL, error) {
	u, err := Parse(raw)
	if err == nil && strings.ContainsAny(strings.TrimSpace(raw), "\\\t\r\n") {
		return nil, &refusal.Error{Reason: "backslash, tab or line break in URL", Hint: "write it as %5C, %09 or %0A if it belongs there"}
	}
	return u, err
}

// Resolve reads a reference, such as a redirect's target, relative to u.
func (u *URL) Resolve(ref string) (*URL, error) { return vet(ref, u.parsed.Parse) }

var errInvalid = &refusal.Error{Reason: "invalid URL"}

func vet(raw string, parse func(string) (*whatwg.Url, error)) (*URL, error) {
	if len(raw) > limit.URLBytes {
		return nil, limit.Exceeded("bytes in a URL", limit.URLBytes)
	}
	parsed, err := parse(raw)
	if err != nil {
		return nil, errInvalid
	}
	port := uint64(443)
	switch parsed.Scheme() {
	case "https":
	case "http":
		port = 80
	default:
		return nil, &refusal.Error{Reason: "scheme not allowed", Hint: "only URLs that start with http:// or https:// are fetched"}
	}
	if parsed.Username() != "" || parsed.Password() != "" {
		return nil, &refusal.Error{Reason: "credentials in URL", Hint: "leave out the part before the @"}
	}
	if parsed.Port() != "" {
		if port, err = strconv.ParseUint(parsed.Port(), 10, 16); err != nil {
			return nil, errInvalid
		}
	}
	host, ok := hostOf(parsed)
	if !ok {
		return nil, errInvalid
	}
	return &URL{parsed: parsed, host: host, port: uint16(port)}, nil
}

// String returns the URL without its fragment.
func (u *URL) String() string { return u.parsed.Href(true) }

// Fragment returns the part after the #, decoded.
func (u *URL) Fragment() string {
	if decoded, err := url.PathUnescape(u.parsed.Fragment()); err == nil {
		return decoded
	}
	return u.parsed.Fragment()
}

// Host returns the URL's host.
func (u *URL) Host() Host { return u.host }

// IsHTTPS reports whether the scheme is https.
func (u *URL) IsHTTPS() bool { return u.parsed.Scheme() == "https" }

// Origin returns the scheme, the host and any port that is not the default.
func (u *URL) Origin() string { return u.parsed.Scheme() + "://" + u.parsed.Host() }

// FileName returns the last part of the path, still percent-encoded.
func (u *URL) FileName() string {
	path := u.parsed.Pathname()
	return path[strings.LastIndexByte(path, '/')+1:]
}

// Port returns the port, stated or implied.
func (u *URL) Port() uint16 { return u.port }

// Request returns the URL for net/http, assembled from the parsed parts so that
// no second parser can read it differently.
func (u *URL) Request() *url.URL {
	out := &url.URL{Scheme: u.parsed.Scheme(), Host: u.parsed.Host(), RawQuery: u.parsed.Query()}
	out.RawPath = pathEscaper.Replace(u.parsed.Pathname())
	path, err := url.PathUnescape(out.RawPath)
	if err != nil {
		// A stray % is legal in a browser's URL. net/url passes it only in this form.
		out.Opaque = out.RawPath
		if strings.HasPrefix(out.Opaque, "//") { // which it would take for a host
			out.Opaque = "//" + out.Host + out.RawPath
		}
	}
	out.Path = path
	return out
}

// net/url would re-encode a whole path that holds one of these, and so turn %2F into a slash.
var pathEscaper = strings.NewReplacer("|", "%7C", "^", "%5E")

// Host is a host name or address in its one normal form: lower case, ASCII,
// with no final dot and no brackets.
type Host struct {
	name string
	addr netip.Addr
}

func hostOf(parsed *whatwg.Url) (Host, bool) {
	name := strings.TrimRight(strings.Trim(parsed.Hostname(), "[]"), ".")
	if addr, err := netip.ParseAddr(name); err == nil {
		return Host{name: addr.Unmap().String(), addr: addr.Unmap()}, true
	}
	// A last label of digits that is no address here, as in "127.1..", may be one to a C resolver.
	last := name[strings.LastIndexByte(name, '.')+1:]
	if _, err := strconv.ParseUint(last, 0, 64); err == nil {
		return Host{}, false
	}
	return Host{name: name}, name != ""
}

func (h Host) String() string { return h.name }

// Addr returns the address, if the host is a literal one.
func (h Host) Addr() (netip.Addr, bool) { return h.addr, h.addr.IsValid() }

// localDomains never name a public host: RFC 6761, RFC 6762, RFC 8375, and ICANN's .internal.
var localDomains = []string{"localhost", "local", "internal", "home.arpa", "localdomain"}

func (h Host) isLocalName() bool {
	for _, domain := range localDomains {
		if h.name == domain || strings.HasSuffix(h.name, "."+domain) {
			return true
		}
	}
	return false
}
