package pipe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/hook"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// step is one event of a host whose plugin keeps a pipe open, where others start a hook.
type step struct {
	pastStep
	// These come with a start, and count only if the conversation has no state yet.
	Parent  string     `json:"parent"`
	History []pastStep `json:"history"`

	NoWatchdog bool `json:"no_watchdog"`
}

type pastStep struct {
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Source string `json:"source"` // of a canary

	ID        string          `json:"id"`
	Tool      string          `json:"tool"`
	Role      action.Role     `json:"role"`
	Arguments json.RawMessage `json:"arguments"`
	Dir       string          `json:"dir"`
	Result    json.RawMessage `json:"result"`
}

// afterTool is the one kind of step that takes long.
const afterTool = "after_tool"

var stepKinds = map[string]hook.Kind{
	"start": hook.Start, "prompt": hook.Prompt, "before_tool": hook.BeforeTool, afterTool: hook.AfterTool, "reply": hook.Stop,
}

type hookResult struct {
	Outcome conversation.Outcome `json:"outcome,omitempty"`
	Reason  string               `json:"reason,omitempty"`
	Result  json.RawMessage      `json:"result,omitempty"`
	Warning string               `json:"warning,omitempty"`
}

func (s pastStep) call() action.Call {
	return action.Call{ID: s.ID, Tool: s.Tool, Role: s.Role, Arguments: s.Arguments, Dir: s.Dir}
}

func (s step) recall(state *conversation.State, p conversation.Policy) bool {
	if s.Parent != "" && state.Inherit(s.Parent) {
		return true
	}
	for _, past := range s.History {
		switch past.Kind {
		case "prompt":
			state.UserSaid(past.Text)
		case string(eventCanary):
			state.Watchdog.Learn(past.Text, past.Source)
		case afterTool:
			state.AfterTool(p, past.call(), conversation.Result{Texts: hook.TextsOf(past.Result)})
		}
	}
	return true
}

func (s *server) hook(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
	kind, known := stepKinds[r.Step.Kind]
	if !known {
		return nil, fmt.Errorf("unknown kind of step %q", r.Step.Kind)
	}
	if r.Conversation == "" {
		return nil, errors.New("hook needs a conversation, whose name no other program uses")
	}
	e := hook.Event{Kind: kind, Session: r.Conversation, Text: r.Step.Text, Call: r.Step.call(), Result: r.Step.Result}
	if kind == hook.Start {
		e.Recall = r.Step.recall
	}
	options := s.hookOptions()
	options.Policy.NoWatchdog = r.Step.NoWatchdog
	options.OpenGate = func(ctx context.Context) (*plainview.Gate, func(), error) {
		gate, err := s.under(ctx, r.Options)
		return gate, func() {}, err
	}
	answer := hook.Handle(ctx, e, options)
	if answer.SeenURL != "" {
		c.UserGave(answer.SeenURL) // for the read that follows
	}
	return hookResult{answer.Outcome, answer.Reason, answer.Result, answer.Warning}, nil
}
