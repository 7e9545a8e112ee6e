package admission

import (
	"context"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// freeBytes is what a request receives without charge, so that small pages
	// never wait behind large ones.
	freeBytes = 256 << 10
	// overdrafts is how many requests may go on receiving when an intake is full.
	// Without any, all could hold a part and wait for the rest.
	overdrafts = 2
	// recheck is how often a request that waits for an overdraft looks for room again.
	recheck = 100 * time.Millisecond
)

// intake is room for bytes whose number is not known until they have arrived.
type intake struct {
	room       *semaphore.Weighted
	overdrafts chan struct{}
}

func newIntake(size int) *intake {
	return &intake{room: semaphore.NewWeighted(int64(size)), overdrafts: make(chan struct{}, overdrafts)}
}

// account is what one request holds of an intake.
type account struct {
	intake *intake

	mu                sync.Mutex
	received, charged int64
	overdrawn         bool
}

func (a *account) reader(ctx context.Context, r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p[:min(len(p), freeBytes)])
		if busy := a.charge(ctx, int64(n)); busy != nil {
			return 0, busy
		}
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (a *account) charge(ctx context.Context, n int64) error {
	for !a.tryCharge(n) {
		select {
		case a.intake.overdrafts <- struct{}{}:
			a.overdraw()
		case <-time.After(recheck):
		case <-ctx.Done():
			return gaveUp(ctx)
		}
	}
	return nil
}

func (a *account) tryCharge(n int64) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.received+n > freeBytes && !a.overdrawn {
		if !a.intake.room.TryAcquire(n) {
			return false
		}
		a.charged += n
	}
	a.received += n
	return true
}

// overdraw keeps the overdraft that was just taken, unless another reader of the
// same request has got one.
func (a *account) overdraw() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.overdrawn {
		<-a.intake.overdrafts
	}
	a.overdrawn = true
}

// settle gives everything back, once the readers have ended.
func (a *account) settle() {
	a.intake.room.Release(a.charged)
	if a.overdrawn {
		<-a.intake.overdrafts
	}
}
