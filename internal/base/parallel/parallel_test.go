package parallel_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"example.com/plainview/internal/base/parallel"
)

func sleep(ctx context.Context, seconds int) (int, error) {
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-ctx.Done():
	}
	return seconds, nil
}

// The clock in these tests is a fake one, and a goroutine left behind fails them.
func TestResultsKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, inputs := time.Now(), []int{5, 1, 3, 2}
		var got []int
		for n := range parallel.Map(t.Context(), inputs, 3, sleep) {
			got = append(got, n)
		}
		if took := time.Since(start); !slices.Equal(got, inputs) || took != 7*time.Second {
			t.Errorf("got %v after %v", got, took)
		}
	})
}

func TestLeavingEarlyCancelsTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		for range parallel.Map(t.Context(), []int{1, 100, 100, 100}, 3, sleep) {
			break
		}
		if took := time.Since(start); took != time.Second {
			t.Errorf("took %v", took)
		}
	})
}
