// Package cache keeps values in memory for a while, within a total size.
package cache

import (
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache drops the least recently used values first. It starts no goroutine, and
// is safe for concurrent use.
type Cache[V any] struct {
	maxBytes int
	lifetime time.Duration

	mu      sync.Mutex
	entries *simplelru.LRU[string, entry[V]]
	bytes   int
}

type entry[V any] struct {
	value   V
	bytes   int
	expires time.Time
}

// New returns an empty cache.
func New[V any](maxBytes int, lifetime time.Duration) *Cache[V] {
	c := &Cache[V]{maxBytes: maxBytes, lifetime: lifetime}
	// The only error is for a count that is not positive.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ string, e entry[V]) { c.bytes -= e.bytes })
	return c
}

// Get returns the value for key, unless it has expired.
func (c *Cache[V]) Get(key string) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries.Get(key)
	if !ok || time.Now().After(e.expires) {
		c.entries.Remove(key)
		return value, false
	}
	return e.value, true
}

// Put stores a value of the given size, in place of any other for key.
func (c *Cache[V]) Put(key string, value V, bytes int) { c.PutFor(key, value, bytes, c.lifetime) }

// PutFor is [Cache.Put] for a value that may expire sooner than others.
func (c *Cache[V]) PutFor(key string, value V, bytes int, lifetime time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	if bytes += len(key); bytes > c.maxBytes || lifetime <= 0 {
		return
	}
	now := time.Now()
	c.entries.Add(key, entry[V]{value, bytes, now.Add(min(lifetime, c.lifetime))})
	c.bytes += bytes
	for {
		_, oldest, _ := c.entries.GetOldest()
		if c.bytes <= c.maxBytes && !now.After(oldest.expires) {
			return
		}
		c.entries.RemoveOldest()
	}
}
