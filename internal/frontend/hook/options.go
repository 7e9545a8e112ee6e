package hook

import (
	"context"
	"errors"
	"fmt"
	"os"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/settings"
	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/conversation"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/network/policy"
)

// Options is the part of the operator's settings that a hook applies.
type Options struct {
	Policy conversation.Policy
	// OpenGate is called only when there is a result to clean.
	OpenGate func(context.Context) (gate *plainview.Gate, release func(), err error)
	// Problem is why the settings could not be read in full. The hook carries on,
	// and tells the user.
	Problem error
}

// OptionsFrom keeps whatever it can use of s, since a hook that fails lets every
// call through.
func OptionsFrom(s settings.Settings) Options {
	p := conversation.Policy{
		Hold: conversation.Hold(s.Hold), TrustedTools: s.TrustedTools, Secrets: leak.NewChecker(os.Environ()),
		// Any word but "any", even a mistyped one, shows the wish for a restriction.
		OnlySeen: s.URLs != plainview.URLsAny,
	}
	problems := []error{p.Validate()}
	if p.OnlySeen && s.URLs != plainview.URLsSeen {
		problems = append(problems, errors.New("urls must be one of any, seen"))
	}
	for _, host := range s.AllowHosts {
		if pattern, err := policy.ParsePattern(host); err != nil {
			problems = append(problems, fmt.Errorf("allow-host: %w", err))
		} else {
			p.Allowed = append(p.Allowed, pattern)
		}
	}
	var err error
	p.Log, err = audit.Open(s.AuditLog, p.Secrets)
	// Each event is a new process, which cannot wait for a model or a browser to start.
	s.Guard, s.Judge, s.Render, s.Hosts = false, "", settings.Defaults().Render, nil
	openGate := func(ctx context.Context) (*plainview.Gate, func(), error) {
		gate, err := s.Open(ctx)
		if err != nil { // a mistake in the settings should not cost every result
			gate, err = settings.Defaults().Open(ctx)
		}
		if err != nil {
			return nil, nil, err
		}
		return gate.Gate, func() { _ = gate.Close() }, nil
	}
	return Options{Policy: p, OpenGate: openGate, Problem: errors.Join(append(problems, err)...)}
}
