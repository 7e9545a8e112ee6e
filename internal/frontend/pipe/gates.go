package pipe

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/guard"
	"example.com/plainview/internal/frontend/settings"
)

// options are the settings that a request may replace. None says where a
// connection may go: that stays as the operator started the process.
type options struct {
	Format       *string  `json:"format"`
	Images       *string  `json:"images"`
	KeepDataURIs *bool    `json:"keep_data_uris"`
	OnInjection  *string  `json:"on_injection"`
	PageBlock    *int     `json:"page_block"`
	NoScan       *bool    `json:"no_scan"`
	Guard        *bool    `json:"guard"`
	Judge        *string  `json:"judge"`
	TimeoutMs    uint32   `json:"timeout_ms"`
	Patterns     []string `json:"patterns,omitempty"`
}

func (o options) over(s settings.Settings) settings.Settings {
	replace(&s.Format, o.Format)
	replace(&s.Images, o.Images)
	replace(&s.KeepDataURIs, o.KeepDataURIs)
	replace(&s.OnInjection, o.OnInjection)
	replace(&s.PageBlock, o.PageBlock)
	replace(&s.NoScan, o.NoScan)
	replace(&s.Guard, o.Guard)
	replace(&s.Judge, o.Judge)
	if o.TimeoutMs > 0 {
		s.Timeout = settings.Duration(o.TimeoutMs) / 1000
	}
	for i, pattern := range o.Patterns {
		s.ExtraRules = append(s.ExtraRules, plainview.Rule{ID: fmt.Sprintf("pattern-%d", i+1), Pattern: pattern})
	}
	s.MaxChars = 0 // each query says
	return s
}

func replace[T any](setting, with *T) {
	if with != nil {
		*setting = *with
	}
}

// gates keeps the most recently used gates, one for each set of options.
type gates struct {
	base settings.Settings
	life context.Context // its end gives up on a guard that is still loading
	end  context.CancelFunc

	mu     sync.Mutex
	recent *simplelru.LRU[string, *lease]
	// The guard outlives any gate that uses it, since loading it takes long.
	releaseGuard func()
	closing      sync.WaitGroup
	closeErr     error
}

// lease is a gate that stays open while it is recent or in use.
type lease struct {
	ready chan struct{} // closed once gate or err is set
	gate  *settings.Gate
	err   error
	users sync.WaitGroup
}

func newGates(base settings.Settings) *gates {
	g := &gates{base: base}
	g.life, g.end = context.WithCancel(context.Background())
	g.recent, _ = simplelru.NewLRU(limit.PipeGates, g.retire) // fails only for a size below 1
	return g
}

// get returns the gate for o, opening it if need be. Call release when done.
func (g *gates) get(ctx context.Context, o options) (gate *plainview.Gate, release func(), err error) {
	key, err := json.Marshal(o)
	if err != nil {
		return nil, nil, err
	}
	g.mu.Lock()
	l, ok := g.recent.Get(string(key))
	if !ok || l.hasFailed() { // whatever was missing may be there now
		g.recent.Remove(string(key))
		l = &lease{ready: make(chan struct{})}
		g.recent.Add(string(key), l)
		go g.open(l, o.over(g.base))
	}
	l.users.Add(1)
	g.mu.Unlock()

	select {
	case <-l.ready:
		err = l.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		l.users.Done()
		return nil, nil, err
	}
	return l.gate.Gate, l.users.Done, nil
}

func (g *gates) open(l *lease, s settings.Settings) {
	defer close(l.ready)
	if s.Guard && !s.NoScan {
		if _, l.err = g.holdGuard(g.life); l.err != nil {
			return
		}
	}
	var err error
	if l.gate, err = s.Open(g.life); err != nil {
		l.err = setupError{err}
	}
}

func (l *lease) hasFailed() bool {
	select {
	case <-l.ready:
		return l.err != nil
	default:
		return false
	}
}

// holdGuard returns the guard, and keeps it loaded from then on.
func (g *gates) holdGuard(ctx context.Context) (*guard.Guard, error) {
	opened, release, err := guard.Open(ctx, g.base.GuardModel)
	if err != nil {
		return nil, setupError{err}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.releaseGuard != nil {
		release() // it is the one that is already held
	} else {
		g.releaseGuard = release
	}
	return opened, nil
}

func (g *gates) retire(_ string, l *lease) {
	g.closing.Go(func() {
		<-l.ready
		l.users.Wait()
		if l.gate == nil {
			return
		}
		if err := l.gate.Close(); err != nil {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.closeErr = err
		}
	})
}

// close is for when no request is left.
func (g *gates) close() error {
	g.end()
	g.mu.Lock()
	g.recent.Purge()
	g.mu.Unlock()
	g.closing.Wait()
	if g.releaseGuard != nil {
		g.releaseGuard()
	}
	return g.closeErr
}
