package plainview

import (
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
	"time"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/network/fetch"
)

// BlockedError is a refusal by policy, by a verdict on the page, or by a limit.
// No server chose any of its words, so it may be shown to a model.
type BlockedError struct {
	Reason string // such as "non-public address"
	Hint   string // what to do, such as how an operator lifts the refusal
}

func (e *BlockedError) Error() string { return "blocked: " + e.Reason }

// FetchError is a request that was allowed and failed. No server chose any of
// its words.
type FetchError struct {
	// Kind is dns, connection, tls, proxy, timeout, not-found, rate-limited,
	// bot-wall or http.
	Kind       string
	Message    string
	Hint       string // what to do next
	Status     int    // of the response, if there was one
	RetryAfter time.Duration
}

func (e *FetchError) Error() string { return e.Message }

// Is makes a timeout match [context.DeadlineExceeded].
func (e *FetchError) Is(target error) bool {
	return target == context.DeadlineExceeded && e.Kind == string(fetch.Timeout)
}

// ErrBusy is the error for a request that found no room in [Config.WorkMemory] in time.
var ErrBusy = admission.ErrBusy

// publicError gives a stage's error the type that callers branch on.
func publicError(err error) error {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return &BlockedError{Reason: refused.Reason, Hint: refused.Hint}
	}
	if exceeded, ok := errors.AsType[*limit.Error](err); ok {
		return &BlockedError{Reason: exceeded.Error(), Hint: exceeded.Advice()}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fetch.TimedOut()
	}
	if f, ok := errors.AsType[*fetch.Failure](err); ok {
		return &FetchError{Kind: string(f.Kind), Message: f.Message, Hint: f.Hint, Status: f.Status, RetryAfter: f.RetryAfter}
	}
	return err
}

// internalError names the place of the panic that is being recovered from.
func internalError() error {
	var callers [16]uintptr
	const skip = 3 // Callers, this function and the deferred one
	frames := runtime.CallersFrames(callers[:runtime.Callers(skip, callers[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Errorf("internal error in %s, line %d: please report it", path.Base(frame.Function), frame.Line)
		}
	}
}
