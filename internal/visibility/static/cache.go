package static

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/plainview/internal/base/cache"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
)

// The bounds of the cache. A parsed sheet takes a few times the bytes of its text.
const (
	cachedBytes = 8 << 20
	cacheTime   = 5 * time.Minute
	// entryBytes is what even an empty sheet counts for.
	entryBytes = 8 << 10
)

// sheetCache keeps parsed sheets, so that the next page of a site needs no requests for them.
type sheetCache = cache.Cache[cachedSheet]

type cachedSheet struct {
	url   string // after redirects
	sheet *cascade.Sheet
}

// freshFor returns how long a response may be used again.
func freshFor(header http.Header) time.Duration {
	lifetime := cacheTime
	for directive := range strings.SplitSeq(css.Lower(strings.Join(header.Values("Cache-Control"), ",")), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); name {
		case "no-store", "no-cache":
			return 0
		case "max-age":
			seconds, _ := strconv.ParseInt(value, 10, 32) // zero if it is no number
			lifetime = min(lifetime, time.Duration(seconds)*time.Second)
		}
	}
	return lifetime
}
