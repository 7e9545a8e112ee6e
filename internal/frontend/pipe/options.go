package pipe

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/plainview"
)

// options are the settings that a request may replace.
type options struct {
	plainview.Options
	TimeoutMs uint32   `json:"timeout_ms"`
	Patterns  []string `json:"patterns"`
}

// under returns the gate that reads under o, once the detectors that o needs have started.
func (s *server) under(ctx context.Context, o options) (*plainview.Gate, error) {
	o.NoScan = cmp.Or(o.NoScan, &s.settings.NoScan) // the gate itself was opened without detectors
	o.Timeout = time.Duration(o.TimeoutMs) * time.Millisecond
	for i, pattern := range o.Patterns {
		o.Rules = append(o.Rules, plainview.Rule{ID: fmt.Sprintf("pattern-%d", i+1), Pattern: pattern})
	}
	gate, err := s.gate.With(ctx, o.Options)
	if err != nil {
		return nil, setupError{err}
	}
	return gate, nil
}

// withOptions runs op under the request's options.
func (s *server) withOptions(op slowOp) slowOp {
	return func(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
		gate, err := s.under(ctx, r.Options)
		if err != nil {
			return nil, err
		}
		return op(ctx, r, gate.Join(c))
	}
}
