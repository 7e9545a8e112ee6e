package httpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"time"

	"example.com/plainview/internal/base/admission"
)

var busy = problem{status: http.StatusServiceUnavailable, message: admission.ErrBusy.Error(), hint: "an operator can raise --max-concurrent or --work-memory", retryAfter: 1}

func (s *Server) tooLarge(maxBody int) *problem {
	hint := "send the content in several smaller parts; an operator can raise --max-body"
	if maxBody < s.opt.MaxBody {
		hint = "this route takes only a URL and a few short arguments; send content to /v1/clean"
	}
	return &problem{status: http.StatusRequestEntityTooLarge, message: fmt.Sprintf("the body is over the limit of %d bytes", maxBody), hint: hint}
}

// admit runs a request that does work, if the limits leave room for it. A
// refusal comes before the body is read.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, route route) {
	if r.ContentLength > int64(route.maxBody) {
		s.tooLarge(route.maxBody).write(w)
		return
	}
	if s.rate != nil && !s.rate.Allow() {
		const hint = "wait as Retry-After says; an operator can raise --rate"
		problem{status: http.StatusTooManyRequests, message: "too many requests", hint: hint, retryAfter: int(math.Ceil(1 / s.opt.Rate))}.write(w)
		return
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	default:
		busy.write(w)
		return
	}

	// The body has a pool of its own, so the gate's share must not be mistaken for it.
	ctx, done := s.bodies.Admit(r.Context())
	defer done()
	body, refusal := s.readBody(ctx, w, r, route.maxBody)
	if refusal != nil {
		refusal.write(w)
		return
	}
	route.handle(w, r, body)
}

func (s *Server) readBody(ctx context.Context, w http.ResponseWriter, r *http.Request, maxBody int) ([]byte, *problem) {
	deadline, controller := time.Now().Add(s.opt.ClientTimeout), http.NewResponseController(w)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	_ = controller.SetReadDeadline(deadline)

	body, err := io.ReadAll(admission.Receive(ctx, http.MaxBytesReader(w, r.Body, int64(maxBody))))
	_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		// A deadline that passed would cancel the work, which has its own.
		_ = controller.SetReadDeadline(time.Time{})
		return body, nil
	case isTooLarge:
		return nil, s.tooLarge(maxBody)
	case errors.Is(err, admission.ErrBusy):
		return nil, &busy
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &problem{status: http.StatusRequestTimeout, message: "the body took too long to arrive"}
	}
	return nil, badRequest("the body broke off")
}
