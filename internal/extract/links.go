package extract

import (
	"strings"

	"github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/publicsuffix"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/view"
)

// resolver makes link targets absolute, and bounds them. A target holds only
// printable ASCII that cannot end a Markdown link.
type resolver struct {
	opt  Options
	base *url.Url // nil if there is none
	// origin and folder are prefixes of the base that plain references resolve to.
	origin, folder string
	site           string // the page's registrable domain
	total          int    // bytes of the targets so far
}

func newResolver(opt Options, doc *view.Document) *resolver {
	r := &resolver{opt: opt}
	address := opt.BaseURL
	if doc.URL != "" {
		address = doc.URL
	}
	if r.base = r.parse(address); r.base != nil && opt.Images == ImagesSameSite {
		r.site = siteOf(r.base.Hostname())
	}
	if n := findInHead(doc.Root, atom.Base); n != nil {
		if base := r.parse(ownAttr(n, "href")); base != nil && isWeb(base) {
			r.base = base
		}
	}
	if folder := r.parse("./"); folder != nil && isWeb(folder) && isPlain(folder.Href(true)[len("http://"):]) {
		r.origin, r.folder = folder.Protocol()+"//"+folder.Host(), folder.Href(true)
	}
	return r
}

func (r *resolver) parse(reference string) *url.Url {
	if reference == "" || len(reference) > limit.URLBytes {
		return nil
	}
	var parsed *url.Url
	var err error
	if r.base == nil {
		parsed, err = url.Parse(reference)
	} else {
		parsed, err = r.base.Parse(reference)
	}
	if err != nil {
		return nil
	}
	return parsed
}

func isWeb(u *url.Url) bool {
	return (u.Scheme() == "http" || u.Scheme() == "https") && u.Username() == "" && u.Password() == ""
}

// link returns the target for an href, or "" if it is not worth emitting or not allowed.
func (r *resolver) link(href string) string {
	href = strings.TrimSpace(href)
	if href == "" || href[0] == '#' || strings.HasPrefix(href, "javascript:") {
		return ""
	}
	if isDataURI(href) {
		return r.dataURI(href)
	}
	target := r.plain(href)
	if target == "" && (r.base != nil || strings.Contains(href, ":")) {
		if u := r.parse(href); u != nil && (isWeb(u) || u.Scheme() == "mailto" || u.Scheme() == "tel") {
			target = encodeDelimiters(u.Href(false))
		}
	}
	if len(target) > limit.LinkBytes {
		return ""
	}
	return target
}

// image returns the target for an image's src, or "".
func (r *resolver) image(src string) string {
	if src = strings.TrimSpace(src); isDataURI(src) {
		return r.dataURI(src)
	}
	if r.opt.Images < ImagesSameSite {
		return ""
	}
	u := r.parse(src)
	if u == nil || !isWeb(u) || r.opt.Images == ImagesSameSite && siteOf(u.Hostname()) != r.site {
		return ""
	}
	return r.link(u.Href(false))
}

func siteOf(host string) string {
	if last := host[strings.LastIndexByte(host, '.')+1:]; last == "" || isDigit(rune(last[0])) {
		return host // an address
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

func isDataURI(s string) bool { return len(s) > 5 && strings.EqualFold(s[:5], "data:") }

func (r *resolver) dataURI(uri string) string {
	const images = "data:image/"
	if !r.opt.KeepDataURIs || len(uri) > limit.DataURIBytes || !strings.EqualFold(uri[:min(len(uri), len(images))], images) {
		return ""
	}
	return encodeDelimiters(uri)
}

// plain resolves the references that need no normalising, which is nearly all
// of them, some fifty times as fast as the URL parser. For others it returns "".
func (r *resolver) plain(href string) string {
	rest, absolute := strings.CutPrefix(href, "https://")
	if !absolute {
		rest, absolute = strings.CutPrefix(href, "http://")
	}
	switch {
	case !isPlain(rest):
		return ""
	case absolute:
		host, _, hasPath := strings.Cut(rest, "/")
		if !isPlainHost(host) {
			return ""
		}
		if !hasPath {
			return href + "/"
		}
		return href
	case r.origin == "" || strings.HasPrefix(href, "//"):
		return ""
	case href[0] == '/':
		return r.origin + href
	case href[0] == '.' || href[0] == '?' || href[0] == '%' || strings.Contains(href, ":"):
		return ""
	}
	return r.folder + href
}

// isPlain reports whether s has no character to encode and no dot segment.
func isPlain(s string) bool {
	for i := range len(s) {
		switch c := s[i]; {
		case c|0x20 >= 'a' && c|0x20 <= 'z', c >= '0' && c <= ';', c == '-', c == '_', c == '=':
		case c == '.' || c == '%':
			if i > 0 && s[i-1] == '/' && (c == '.' || strings.HasPrefix(s[i:], "%2")) {
				return false
			}
		case c == '#':
			if i == len(s)-1 {
				return false
			}
		case strings.IndexByte("/?&+,~@!$*", c) < 0:
			return false
		}
	}
	return s != ""
}

func isPlainHost(host string) bool {
	for i := range len(host) {
		if c := host[i]; (c < 'a' || c > 'z') && !isDigit(rune(c)) && c != '-' && c != '.' {
			return false
		}
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != "" && last[0] >= 'a' && !strings.Contains(host, "xn--")
}

// encodeDelimiters percent-encodes what the URL standard leaves alone but
// Markdown or a marker would not. The brackets of an IPv6 host stay, and so does
// a pair of parentheses, as in the names of many wiki pages.
func encodeDelimiters(target string) string {
	const hex = "0123456789ABCDEF"
	opening, closing := strings.IndexByte(target, '('), strings.IndexByte(target, ')')
	isPair := opening < closing && strings.Count(target, "(") == 1 && strings.Count(target, ")") == 1
	hostEnd := 0
	if strings.HasPrefix(target, "http://[") || strings.HasPrefix(target, "https://[") {
		hostEnd = strings.IndexByte(target, ']') + 1
	}
	out := []byte(target[:hostEnd])
	for _, c := range []byte(target[hostEnd:]) {
		if c <= ' ' || c >= 0x7f || strings.IndexByte("<>[]\\`\"", c) >= 0 || !isPair && (c == '(' || c == ')') {
			out = append(out, '%', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
