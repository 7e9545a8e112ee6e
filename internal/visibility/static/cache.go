package static

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
)

// The bounds of the cache. A parsed sheet takes a few times the bytes of its text.
const (
	cachedSheets = 512
	cachedBytes  = 8 << 20
	cacheTime    = 5 * time.Minute
)

// cacheKey holds the page's origin, so that no site learns of, or is styled by,
// a sheet that only another was allowed to load.
type cacheKey struct {
	origin, url, integrity string
	quirks                 bool // it decides which types of response count as sheets
}

type cachedSheet struct {
	url     string // after redirects
	sheet   *cascade.Sheet
	bytes   int
	expires time.Time
}

// sheetCache keeps parsed sheets, so that the next page of a site needs no requests for them.
type sheetCache struct {
	mu     sync.Mutex
	sheets *simplelru.LRU[cacheKey, cachedSheet]
	bytes  int
}

func newSheetCache() *sheetCache {
	c := &sheetCache{}
	// The only error is for a size that is not positive.
	c.sheets, _ = simplelru.NewLRU(cachedSheets, func(_ cacheKey, evicted cachedSheet) { c.bytes -= evicted.bytes })
	return c
}

// get fills in src, and reports whether it could.
func (c *sheetCache) get(key cacheKey, src *source) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached, found := c.sheets.Get(key)
	if !found || time.Now().After(cached.expires) {
		c.sheets.Remove(key)
		return false
	}
	src.url, src.sheet = cached.url, cached.sheet
	return true
}

func (c *sheetCache) put(key cacheKey, src *source, bytes int, header http.Header) {
	lifetime := freshFor(header)
	if lifetime <= 0 || bytes > cachedBytes/2 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sheets.Remove(key)
	c.sheets.Add(key, cachedSheet{src.url, src.sheet, bytes, time.Now().Add(lifetime)})
	for c.bytes += bytes; c.bytes > cachedBytes; {
		c.sheets.RemoveOldest()
	}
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
