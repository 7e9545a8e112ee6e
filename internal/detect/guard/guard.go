// Package guard scores text with a Hugging Face classifier, which runs in a
// plainview-guard child process. The model's own libraries tokenise for it, the
// binary stays static, and a crash or a hang stays outside.
package guard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"example.com/plainview/internal/base/limit"
)

// DefaultModel is ProtectAI's DeBERTa v3, which is open and has an ONNX file.
const DefaultModel = "protectai/deberta-v3-base-prompt-injection-v2"

const (
	// batchBytes is a few seconds of work, so that requests take turns, and one
	// that runs out of time leaves its progress in the cache.
	batchBytes = 4000
	// restartPause follows a failed restart, or every page would pay for another.
	restartPause = 10 * time.Second
)

// Error says why the guard cannot start or answer. It holds no scored text.
type Error struct{ Reason string }

func (e *Error) Error() string { return "guard: " + e.Reason }

var errClosed = &Error{"it was closed"}

// Guard is one loaded model. It is safe for concurrent use, and starts its
// process again after that has died.
type Guard struct {
	command []string
	// patience is how long a batch may take before the process counts as hung.
	patience time.Duration
	scores   *lru.Cache[[sha256.Size]byte, float64]

	life context.Context // its end kills the process
	end  context.CancelFunc

	turn     chan struct{} // held while using the fields below
	process  *process
	failure  error // of the last start
	failedAt time.Time
}

func newGuard(command []string) *Guard {
	g := &Guard{command: command, patience: limit.GuardBatchSeconds * time.Second, turn: make(chan struct{}, 1)}
	g.scores, _ = lru.New[[sha256.Size]byte, float64](limit.GuardScores) // fails only for a size below 1
	g.life, g.end = context.WithCancel(context.Background())
	return g
}

// Score returns a number from 0 to 1 for each text, whatever its length. It
// fails with an [*Error], or with ctx's as soon as that ends.
func (g *Guard) Score(ctx context.Context, texts []string) ([]float64, error) {
	known := map[string]float64{}
	var unknown []string
	for _, text := range texts {
		if _, listed := known[text]; listed {
			continue
		}
		score, cached := g.scores.Get(key(text))
		if known[text] = score; !cached {
			unknown = append(unknown, text)
		}
	}
	for len(unknown) > 0 {
		batch, size := nextBatch(unknown)
		unknown = unknown[len(batch):]
		var scores []float64
		err := g.inTurn(ctx, func() (err error) {
			scores, err = g.ask(batch, g.patience*time.Duration(max(1, size/batchBytes)))
			return err
		})
		if err != nil {
			return nil, err
		}
		for i, text := range batch {
			known[text] = scores[i]
		}
	}
	scores := make([]float64, len(texts))
	for i, text := range texts {
		scores[i] = known[text]
	}
	return scores, nil
}

func key(text string) [sha256.Size]byte { return sha256.Sum256([]byte(text)) }

// nextBatch takes at least one text.
func nextBatch(texts []string) (batch []string, size int) {
	// Even the shortest text costs a pass through the model.
	const leastBytes = 100
	for i, text := range texts {
		cost := max(len(text), leastBytes)
		if i > 0 && size+cost > batchBytes {
			return texts[:i], size
		}
		size += cost
	}
	return texts, size
}

// inTurn runs work with the process to itself. If ctx ends first, work goes on
// without the caller: killing a process that is merely slow would cost a reload.
func (g *Guard) inTurn(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case g.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		defer func() { <-g.turn }()
		done <- work()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *Guard) ask(texts []string, patience time.Duration) ([]float64, error) {
	if err := g.revive(); err != nil {
		return nil, err
	}
	scores, err := g.process.score(texts, patience)
	if err != nil {
		g.process.stop()
		return nil, err
	}
	for i, text := range texts {
		g.scores.Add(key(text), scores[i])
	}
	return scores, nil
}

// revive starts the process unless it is running.
func (g *Guard) revive() error {
	switch {
	case g.life.Err() != nil:
		return errClosed
	case g.process != nil && g.process.isRunning():
		return nil
	case g.process != nil:
		g.process.stop()
	case g.failure != nil && time.Since(g.failedAt) < restartPause:
		return g.failure
	}
	g.process, g.failure = start(g.life, g.command)
	g.failedAt = time.Now()
	return g.failure
}

func (g *Guard) close() {
	g.end()
	g.turn <- struct{}{}
	defer func() { <-g.turn }()
	if g.process != nil {
		g.process.stop()
	}
}

// A model takes up to a gigabyte, so all who ask for the same one share it.
var shared struct {
	sync.Mutex
	guards map[string]*sharedGuard
}

type sharedGuard struct {
	*Guard
	users int
}

// Open returns the guard for a model's name or folder, or for the default, once
// it is loaded. That may include a download, whose progress goes to standard error.
// Call release when done. It fails with an [*Error], or with ctx's.
func Open(ctx context.Context, model string) (g *Guard, release func(), err error) {
	model = cmp.Or(model, DefaultModel)
	runner, err := findRunner()
	if err != nil {
		return nil, nil, err
	}
	g, release = share([]string{runner, "--model=" + model})
	if err := g.inTurn(ctx, g.revive); err != nil {
		release()
		if cause, ok := errors.AsType[*Error](err); ok {
			err = &Error{fmt.Sprintf("cannot start %s: %s", model, cause.Reason)}
		}
		return nil, nil, err
	}
	return g, release, nil
}

func share(command []string) (*Guard, func()) {
	name := fmt.Sprintf("%q", command)
	shared.Lock()
	defer shared.Unlock()
	if shared.guards == nil {
		shared.guards = map[string]*sharedGuard{}
	}
	s := shared.guards[name]
	if s == nil {
		s = &sharedGuard{Guard: newGuard(command)}
		shared.guards[name] = s
	}
	s.users++
	return s.Guard, sync.OnceFunc(func() {
		shared.Lock()
		defer shared.Unlock()
		if s.users--; s.users == 0 {
			delete(shared.guards, name)
			s.close()
		}
	})
}
