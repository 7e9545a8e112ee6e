package cache_test

import (
	"testing"
	"testing/synctest"
	"time"

	"example.com/plainview/internal/base/cache"
)

func held(c *cache.Cache[int], keys string) (found string) {
	for _, key := range keys {
		if _, ok := c.Get(string(key)); ok {
			found += string(key)
		}
	}
	return found
}

func TestTheLeastUsedGoesFirst(t *testing.T) {
	c := cache.New[int](100, time.Minute)
	c.Put("a", 1, 40)
	c.Put("b", 2, 40)
	c.Put("b", 3, 40)
	c.Get("a")
	c.Put("c", 4, 40)
	c.Put("d", 5, 101)
	if got := held(c, "abcd"); got != "ac" {
		t.Errorf("holds %q", got)
	}
}

func TestUseDoesNotProlongLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := cache.New[int](100, time.Minute)
		c.Put("a", 1, 1)
		for _, want := range []string{"a", ""} {
			time.Sleep(40 * time.Second)
			if got := held(c, "a"); got != want {
				t.Errorf("holds %q, want %q", got, want)
			}
		}
	})
}
