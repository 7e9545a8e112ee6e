// Package admission makes concurrent requests take turns, so that together they
// stay within an amount of memory.
//
// A request first receives content and then works on it. Receiving is slow and
// its size is unknown, so it is charged as bytes arrive. Work takes many times
// the content's size, so its estimate is reserved ahead. Stylesheets arrive in
// the middle of it, and are charged as content is.
package admission

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"

	"golang.org/x/sync/semaphore"
)

// ErrBusy reports that a request's time ran out before its turn came.
var ErrBusy = errors.New("too busy: try again later")

// smallShare and leastShare are fractions of the lane for small work: the most
// that counts as small, and the least that anything counts as.
const smallShare, leastShare = 4, 64

// Pool is the memory that requests share. A nil Pool bounds nothing.
type Pool struct {
	// Those who hold content wait for a lane, and those who hold a lane wait for
	// sheets. With one intake for both, they would wait for each other.
	content, sheets *intake
	small, large    lane
}

type lane struct {
	*semaphore.Weighted
	size int64
}

func newLane(size int) lane { return lane{semaphore.NewWeighted(int64(size)), int64(size)} }

// NewPool returns a pool of about size bytes, or nil for zero. Work that is
// larger than its lane runs alone.
func NewPool(size int) *Pool {
	if size == 0 {
		return nil
	}
	return &Pool{
		content: newIntake(size / 16), // buffers and copies multiply it
		sheets:  newIntake(size / 32), // and parsing does
		small:   newLane(size / 4),
		large:   newLane(size / 2),
	}
}

// share is what one request holds. But for its accounts, one goroutine uses it at a time.
type share struct {
	pool            *Pool
	content, sheets account
	endWork         func()
}

type shareKey struct{}

// Admit starts a request, which gives back all that it holds when it calls done.
func (p *Pool) Admit(ctx context.Context) (_ context.Context, done func()) {
	if p == nil {
		return ctx, func() {}
	}
	s := &share{pool: p, content: account{intake: p.content}, sheets: account{intake: p.sheets}}
	return context.WithValue(ctx, shareKey{}, s), func() {
		s.stopWork()
		s.content.settle()
		s.sheets.settle()
	}
}

func (s *share) stopWork() {
	if s.endWork != nil {
		s.endWork()
		s.endWork = nil
	}
}

// Receive returns a reader that charges r's bytes to ctx's request, and waits
// while there is no room for more. It ends the request's work, as when a page
// turns out to be a meta refresh.
func Receive(ctx context.Context, r io.Reader) io.Reader {
	s, ok := ctx.Value(shareKey{}).(*share)
	if !ok {
		return r
	}
	s.stopWork()
	return s.content.reader(ctx, r)
}

// ReceiveSheet is [Receive] for a stylesheet, and leaves the work going. A
// request may read several at once.
func ReceiveSheet(ctx context.Context, r io.Reader) io.Reader {
	s, ok := ctx.Value(shareKey{}).(*share)
	if !ok {
		return r
	}
	return s.sheets.reader(ctx, r)
}

// Work waits until there is room for work that takes size bytes. The request
// keeps the room until it is done, and a second call changes nothing.
func Work(ctx context.Context, size int) error {
	s, ok := ctx.Value(shareKey{}).(*share)
	if !ok || s.endWork != nil {
		return nil
	}
	lane := s.pool.small
	if int64(size) > lane.size/smallShare {
		lane = s.pool.large
	}
	weight := min(max(int64(size), lane.size/leastShare), lane.size)
	if lane.Acquire(ctx, weight) != nil {
		return gaveUp(ctx)
	}
	s.endWork = func() { lane.Release(weight) }
	return nil
}

// Outgrow is for work that turns out far larger than its estimate. It waits until
// it can run as the only large work.
func Outgrow(ctx context.Context) error {
	if s, ok := ctx.Value(shareKey{}).(*share); ok {
		s.stopWork()
	}
	return Work(ctx, math.MaxInt)
}

func gaveUp(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return ErrBusy
	}
	return ctx.Err()
}

// Estimate guesses the memory that reading a document takes. Each tag or line
// may become a node, a style and a block.
func Estimate(document []byte) int {
	const perByte, perPart = 16, 600
	return perByte*len(document) + perPart*max(bytes.Count(document, []byte("<")), bytes.Count(document, []byte("\n")))
}
