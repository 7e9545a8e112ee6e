package static

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/stylesheet"
)

// parallelFetches is how many sheets of one page are on their way at once.
const parallelFetches = 8

// fetcher gets linked sheets for one page.
type fetcher struct {
	cache  *sheetCache
	budget *css.Budget
	loader *stylesheet.Fetcher // nil without a network
	page   string
	quirks bool
}

// fetchAll gives a sheet to each source that has none, if it can be had.
// Only a passed limit, a want of memory or an ended context is an error.
func (f *fetcher) fetchAll(ctx context.Context, sources []*source) error {
	responses := make([]*resource.Response, len(sources))
	var group errgroup.Group
	group.SetLimit(parallelFetches)
	for i, src := range sources {
		if src.sheet != nil {
			continue
		}
		if isDataURL(src.url) {
			responses[i] = readDataURL(src.url)
		} else if cached, found := f.cache.Get(f.keyOf(src)); found {
			src.url, src.sheet = cached.url, cached.sheet
		} else {
			group.Go(func() (err error) {
				responses[i], err = f.loader.Fetch(ctx, resource.Request{Kind: resource.Stylesheet, URL: src.url, Referrer: src.importer, ReferrerPolicy: src.referrerPolicy})
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, response := range responses {
		if response != nil && response.Status/100 == 2 {
			f.parse(sources[i], response)
		}
	}
	return f.budget.Err()
}

// keyOf holds the page's origin, so that no site learns of, or is styled by, a sheet that
// only another was allowed to load. The mode decides which types of response count as sheets.
func (f *fetcher) keyOf(src *source) string {
	return fmt.Sprintf("%q %q %q %t", originOf(f.page), src.url, src.integrity, f.quirks)
}

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return u.Scheme + "://" + u.Host
}

func (f *fetcher) parse(src *source, response *resource.Response) {
	kind := mediatype.FromHeader(response.Header)
	option, _, _ := strings.Cut(response.Header.Get("X-Content-Type-Options"), ",")
	isStrict := css.EqualFold(strings.TrimSpace(option), "nosniff")
	isUndeclared := kind.Essence == "" || kind.Essence == "application/x-unknown-content-type"
	isTolerated := !isStrict && (isUndeclared || f.quirks && originOf(response.URL) == originOf(f.page))
	text := "" // a browser ignores a sheet of another type or hash, so nothing is missing
	if (kind.Essence == "text/css" || isTolerated) && hasIntegrity(response.Body, src.integrity) {
		text = decodeSheet(response.Body, kind.Charset)
	}
	key, isKept := f.keyOf(src), !isDataURL(src.url) && len(text) <= cachedBytes/2
	src.url, src.sheet = response.URL, cascade.Parse(text, response.URL, f.budget)
	if isKept && f.budget.Err() == nil {
		f.cache.PutFor(key, cachedSheet{src.url, src.sheet}, entryBytes+len(text), freshFor(response.Header))
	}
}

// decodeSheet follows a byte-order mark, else the header, else @charset, else UTF-8.
func decodeSheet(body []byte, label string) string {
	text := string(body)
	if rest, declared := strings.CutPrefix(text, `@charset "`); declared && label == "" {
		label, _, _ = strings.Cut(rest, `"`)
		if strings.HasPrefix(css.Lower(label), "utf-16") {
			label = "" // or it could not have been read
		}
	}
	encoding, _ := charset.Lookup(label)
	if encoding == nil {
		encoding = unicode.UTF8
	}
	text, _, _ = transform.String(unicode.BOMOverride(encoding.NewDecoder()), text) // bad bytes are replaced
	return text
}

func isDataURL(address string) bool { return len(address) >= 5 && css.EqualFold(address[:5], "data:") }

// readDataURL follows https://fetch.spec.whatwg.org/#data-urls, and returns nil for a broken URL.
func readDataURL(address string) *resource.Response {
	address, _, _ = strings.Cut(address[len("data:"):], "#")
	kind, data, found := strings.Cut(address, ",")
	body := percentDecode(data)
	kind, encoded := strings.CutSuffix(strings.TrimSpace(css.Lower(kind)), "base64")
	if encoded {
		var err error
		body, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(string(body)), ""), "="))
		found = found && err == nil
	}
	if kind == "" {
		kind = "text/plain"
	}
	if !found {
		return nil
	}
	return &resource.Response{URL: "data:", Status: http.StatusOK, Header: http.Header{"Content-Type": {kind}}, Body: body}
}

// percentDecode leaves a stray % alone, as browsers do and net/url does not.
func percentDecode(text string) []byte {
	parts := strings.Split(text, "%")
	decoded := []byte(parts[0])
	for _, part := range parts[1:] {
		size := min(2, len(part))
		escape, err := url.PathUnescape("%" + part[:size])
		if err != nil {
			escape = "%" + part[:size]
		}
		decoded = append(append(decoded, escape...), part[size:]...)
	}
	return decoded
}
