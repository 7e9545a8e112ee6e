package lazy

import (
	"context"
	"errors"
	"testing"
)

func TestAStartOutlivesItsFirstCallerAndAFailureIsRetried(t *testing.T) {
	outcomes, starts, releases := make(chan error), 0, 0
	pool := NewPool(func(_ context.Context, name string) (string, func(), error) {
		starts++
		return name, func() { releases++ }, <-outcomes
	})
	go func() { outcomes <- errors.New("missing") }()
	if _, err := pool.Get(t.Context(), "a"); err == nil {
		t.Fatal("the first start did not fail")
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pool.Get(ended, "a"); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	outcomes <- nil
	value, err := pool.Get(t.Context(), "a")
	pool.Close()
	if value != "a" || err != nil || starts != 2 || releases != 1 {
		t.Errorf("got %q, %v after %d starts and %d releases", value, err, starts, releases)
	}
}
