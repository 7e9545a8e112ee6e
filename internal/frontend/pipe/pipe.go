// Package pipe serves a gate over JSON Lines, so that the plugins and the Python
// package can drive one long-lived process. docs/pipe.md is the protocol.
package pipe

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/semaphore"

	"example.com/plainview"
	"example.com/plainview/internal/base/jsonl"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/frontend/hook"
	"example.com/plainview/internal/frontend/settings"
)

// fetchesAtOnce is twice what a browser opens to one host.
const fetchesAtOnce = 16

type server struct {
	settings settings.Settings
	// gate starts its detectors with the first request that needs them, so that no
	// other waits for a model to load.
	gate *settings.Gate
	// hookOptions opens the audit log, which few clients need a second time.
	hookOptions func() hook.Options
	// Only the loop that reads requests uses conversations.
	conversations *simplelru.LRU[string, *plainview.Conversation]

	backlog            *semaphore.Weighted // bytes of requests that have no reply yet
	fetching, cleaning *semaphore.Weighted
	work               sync.WaitGroup

	mu      sync.Mutex
	cancels map[int64]context.CancelFunc

	writing sync.Mutex
	out     *json.Encoder
	stop    context.CancelCauseFunc
}

// Serve answers the requests in in until that ends and all have their replies,
// or until ctx ends. It cannot interrupt a read, so in should end with ctx. If
// load fails, the client is told why.
func Serve(ctx context.Context, load func() (settings.Settings, error), in io.Reader, out io.Writer) (err error) {
	s := &server{
		out: json.NewEncoder(out), cancels: map[int64]context.CancelFunc{},
		backlog:  semaphore.NewWeighted(2 * limit.PipeLineBytes),
		fetching: semaphore.NewWeighted(fetchesAtOnce), cleaning: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))),
	}
	s.out.SetEscapeHTML(false)
	ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)

	s.write(greeting{Protocol: Protocol, Version: plainview.Version})
	if err := s.open(ctx, load); err != nil {
		s.reply(nil, nil, setupError{err})
		return err
	}
	defer func() { err = errors.Join(err, s.gate.Close()) }()
	err = s.readRequests(ctx, bufio.NewReaderSize(in, 64<<10))
	s.work.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (s *server) open(ctx context.Context, load func() (settings.Settings, error)) (err error) {
	if s.settings, err = load(); err != nil {
		return err
	}
	plain := s.settings
	plain.NoScan, plain.MaxChars = true, 0 // each request says
	if s.gate, err = plain.Open(ctx); err != nil {
		return err
	}
	s.hookOptions = sync.OnceValue(func() hook.Options { return hook.OptionsFrom(s.settings) })
	s.conversations, _ = simplelru.NewLRU[string, *plainview.Conversation](limit.PipeConversations, nil) // fails only for a size below 1
	return nil
}

func (s *server) readRequests(ctx context.Context, in *bufio.Reader) error {
	for ctx.Err() == nil {
		line, err := jsonl.ReadLine(in, limit.PipeLineBytes)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case is[*limit.Error](err):
			s.refuse(salvage(line), err)
		case err != nil:
			return err
		default:
			s.dispatch(ctx, line)
		}
	}
	return nil
}

// dispatch answers quick ops itself, so that they take effect in order and
// before any later request.
func (s *server) dispatch(ctx context.Context, line []byte) {
	r, err := parse(line)
	if err != nil {
		s.refuse(r, err)
		return
	}
	if r.Op == "cancel" {
		s.cancel(r)
	} else if r.Op == "hook" && r.Step.Kind != afterTool {
		result, err := s.hook(ctx, r, s.conversation(r.Conversation))
		s.reply(r.ID, result, err)
	} else if op := s.quickOp(r.Op); op != nil {
		result, err := op(r)
		s.reply(r.ID, result, err)
	} else if op := s.slowOp(r.Op); op != nil {
		s.begin(ctx, r, len(line), op)
	} else {
		s.refuse(r, fmt.Errorf("unknown op %q", r.Op))
	}
}

// begin runs op beside the others. It waits while the backlog is full, which
// holds a hasty client back and loses nothing.
func (s *server) begin(ctx context.Context, r *request, size int, op slowOp) {
	weight := int64(max(size, 2*limit.PipeLineBytes/limit.PipeRequests))
	if s.backlog.Acquire(ctx, weight) != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	if !s.register(*r.ID, cancel) {
		cancel()
		s.backlog.Release(weight)
		s.refuse(r, errors.New("another request with this id has no reply yet"))
		return
	}
	conversation := s.conversation(r.Conversation)
	s.work.Go(func() {
		defer s.backlog.Release(weight)
		defer cancel()
		result, err := op(ctx, r, conversation)
		s.unregister(*r.ID)
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		s.reply(r.ID, result, err)
	})
}

func (s *server) register(id int64, cancel context.CancelFunc) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancels[id] != nil {
		return false
	}
	s.cancels[id] = cancel
	return true
}

func (s *server) unregister(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.cancels, id)
}

func (s *server) cancel(r *request) {
	s.mu.Lock()
	if cancel := s.cancels[r.Target]; cancel != nil {
		cancel()
	}
	s.mu.Unlock()
	if r.ID != nil {
		s.reply(r.ID, done{}, nil)
	}
}

func (s *server) conversation(name string) *plainview.Conversation {
	c, ok := s.conversations.Get(name)
	if !ok {
		c = s.gate.NewConversation()
		s.conversations.Add(name, c)
	}
	return c
}

// refuse answers a request that was not run. Content too large to read is
// blocked like any other that passes a limit.
func (s *server) refuse(r *request, err error) {
	if r.Op == "clean" && is[*limit.Error](err) {
		blocked := &plainview.Result{Blocked: new(err.Error()), Hint: describe(err).Hint, Findings: []plainview.Finding{}, Notices: []string{}}
		s.reply(r.ID, present(blocked, r), nil)
		return
	}
	s.reply(r.ID, nil, err)
}

func (s *server) reply(id *int64, result any, err error) {
	if err != nil {
		s.write(reply{ID: id, Error: describe(err)})
		return
	}
	s.write(reply{ID: id, Result: result})
}

func (s *server) write(line any) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.out.Encode(line); err != nil {
		s.stop(err) // nobody is listening
	}
}
