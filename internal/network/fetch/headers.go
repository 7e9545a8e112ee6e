package fetch

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/network/policy"
)

// Prefixes of the headers that do not pass between a browser and a server.
var (
	requestDetails  = []string{"cookie", "authorization", "proxy-", "host", "connection", "upgrade", "content-length", "transfer-encoding", "sec-ch-"}
	responseDetails = []string{"set-cookie", "content-encoding", "content-length", "transfer-encoding", "connection", "alt-svc"}
)

func without(h http.Header, prefixes []string) http.Header {
	out := http.Header{}
	for name, values := range h {
		lower := strings.ToLower(name)
		if !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(lower, p) }) {
			out[http.CanonicalHeaderKey(name)] = values
		}
	}
	return out
}

// headerFor completes the header of a request to target.
func (s *Session) headerFor(target *policy.Target, req outgoing) http.Header {
	header := req.header.Clone()
	header.Set("User-Agent", s.client.opt.UserAgent)
	header.Set("Accept-Encoding", acceptEncodings)
	if value := referer(req, target.URL()); value != "" {
		header.Set("Referer", value)
	}
	if req.mayAuthenticate && (target.URL().IsHTTPS() || target.Excepted()) {
		maps.Copy(header, s.client.opt.Headers[target.URL().Host()])
	}
	// Request.AddCookie would log the bytes of a cookie that it dislikes.
	pairs := header.Values("Cookie")
	for _, cookie := range s.cookies().Cookies(cookieURL(target.URL())) {
		if cookie.Quoted {
			cookie.Value = `"` + cookie.Value + `"`
		}
		pairs = append(slices.Clip(pairs), cookie.Name+"="+cookie.Value)
	}
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
	return header
}

// cookieURL has the path that decides which cookies apply, even one with a stray %.
func cookieURL(u *policy.URL) *url.URL {
	plain := u.Request()
	if plain.Opaque != "" {
		plain.Path = plain.RawPath
	}
	return plain
}

func referer(req outgoing, to *policy.URL) string {
	from := req.referrer
	if from == nil {
		return ""
	}
	switch req.referrerPolicy.Discloses(from.Origin() == to.Origin(), from.IsHTTPS() && !to.IsHTTPS()) {
	case resource.WholeURL:
		return from.String()
	case resource.Origin:
		return from.Origin() + "/"
	default:
		return ""
	}
}
