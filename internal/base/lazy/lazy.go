// Package lazy starts costly things when they are first wanted, and keeps them.
package lazy

import (
	"context"
	"sync"
)

// Pool holds one value for each name. It is safe for concurrent use.
type Pool[T any] struct {
	open func(context.Context, string) (T, func(), error)
	life context.Context // its end gives up on what is still starting
	end  context.CancelFunc

	mu      sync.Mutex
	entries map[string]*entry[T]
}

type entry[T any] struct {
	ready   chan struct{} // closed once the other fields are set
	value   T
	release func()
	err     error
}

// NewPool returns an empty pool, in which open starts the value with a name.
func NewPool[T any](open func(ctx context.Context, name string) (value T, release func(), err error)) *Pool[T] {
	p := &Pool[T]{open: open, entries: map[string]*entry[T]{}}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Get returns the value with a name, starting it if need be. The end of ctx stops
// the wait but not the start, which other callers share. A start that failed is tried again.
func (p *Pool[T]) Get(ctx context.Context, name string) (value T, err error) {
	p.mu.Lock()
	e := p.entries[name]
	if e == nil {
		e = &entry[T]{ready: make(chan struct{})}
		p.entries[name] = e
		go p.start(name, e)
	}
	p.mu.Unlock()
	select {
	case <-e.ready:
		return e.value, e.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (p *Pool[T]) start(name string, e *entry[T]) {
	defer close(e.ready)
	if e.value, e.release, e.err = p.open(p.life, name); e.err != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.entries, name)
	}
}

// Close releases every value.
func (p *Pool[T]) Close() {
	p.end()
	p.mu.Lock()
	entries := p.entries
	p.entries = map[string]*entry[T]{}
	p.mu.Unlock()
	for _, e := range entries {
		if <-e.ready; e.err == nil {
			e.release()
		}
	}
}
