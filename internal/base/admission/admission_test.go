package admission

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const poolSize = 160 << 20

// gauge remembers its highest level.
type gauge struct {
	mu          sync.Mutex
	level, peak int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.level += n
	g.peak = max(g.peak, g.level)
}

func (g *gauge) Write(p []byte) (int, error) {
	g.add(len(p))
	time.Sleep(time.Millisecond)
	return len(p), nil
}

func TestLargeRequestsAllFinishWithinThePool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const requests, size, work = 256, 4 << 20, 30 << 20
		pool, content := NewPool(poolSize), make([]byte, size)
		var received, working gauge
		var running sync.WaitGroup
		for range requests {
			running.Go(func() {
				ctx, done := pool.Admit(t.Context())
				defer done()
				if n, err := io.Copy(&received, Receive(ctx, bytes.NewReader(content))); n != size || errors.Join(err, Work(ctx, work)) != nil {
					t.Errorf("read %d bytes: %v", n, err)
				}
				working.add(work)
				time.Sleep(50 * time.Millisecond)
				working.add(-work)
				received.add(-size)
			})
		}
		running.Wait()
		if received.peak > requests*freeBytes+poolSize/16+overdrafts*size || working.peak != 2*work {
			t.Errorf("%d MB were received and %d MB in work at once", received.peak>>20, working.peak>>20)
		}
		if !pool.content.room.TryAcquire(poolSize/16) || !pool.large.TryAcquire(pool.large.size) || len(pool.content.overdrafts) > 0 {
			t.Error("not everything was given back")
		}
	})
}

func TestStylesheetsTakeTurnsInTheMiddleOfWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const requests, sheets, size = 100, 4, 1 << 20
		pool, content := NewPool(poolSize), make([]byte, size)
		var received gauge
		var running sync.WaitGroup
		for range requests {
			running.Go(func() {
				ctx, done := pool.Admit(t.Context())
				defer done()
				if _, err := io.Copy(io.Discard, Receive(ctx, bytes.NewReader(content))); errors.Join(err, Work(ctx, 1)) != nil {
					t.Error("the page got no turn")
				}
				var loading sync.WaitGroup
				for range sheets {
					loading.Go(func() {
						if n, err := io.Copy(&received, ReceiveSheet(ctx, bytes.NewReader(content))); n != size {
							t.Errorf("read %d bytes: %v", n, err)
						}
					})
				}
				loading.Wait()
				time.Sleep(time.Second)
				received.add(-sheets * size)
			})
		}
		running.Wait()
		if received.peak > leastShare*freeBytes+poolSize/32+overdrafts*sheets*size {
			t.Errorf("%d MB of sheets were held at once", received.peak>>20)
		}
		if !pool.sheets.room.TryAcquire(poolSize/32) || len(pool.sheets.overdrafts) > 0 {
			t.Error("not everything was given back")
		}
	})
}

func TestSmallWorkPassesLargeWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(poolSize)
		work := func(size int) error {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			ctx, _ = pool.Admit(ctx)
			return Work(ctx, size)
		}
		if err := work(10 * poolSize); err != nil {
			t.Fatalf("work larger than the pool: %v", err)
		}
		if err := work(poolSize / 4); !errors.Is(err, ErrBusy) {
			t.Errorf("more large work: %v", err)
		}
		admitted := 0
		for work(1) == nil {
			admitted++
		}
		if admitted != leastShare {
			t.Errorf("%d small pages at once", admitted)
		}
	})
}

func TestOutgrownWorkRunsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(poolSize)
		var working atomic.Int32
		var running sync.WaitGroup
		for range 10 {
			running.Go(func() {
				ctx, done := pool.Admit(t.Context())
				defer done()
				if errors.Join(Work(ctx, 1), Outgrow(ctx)) != nil || working.Add(1) > 1 {
					t.Error("it did not get its turn alone")
				}
				time.Sleep(time.Second)
				working.Add(-1)
			})
		}
		running.Wait()
	})
}
