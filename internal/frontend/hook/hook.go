// Package hook answers the hook events of agent hosts. [Handle] decides, for every
// host alike; each host has one file that translates its JSON.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/frontend/hook/pass"
	"example.com/plainview/internal/frontend/hook/receipt"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
	"example.com/plainview/internal/monitor/watchdog"
)

// A Host answers one event in a host's own JSON. It returns nil when it has no
// objection, and an error only for input that is not an event, or past a limit.
type Host func(ctx context.Context, input []byte, options Options) ([]byte, error)

// Hosts has the hosts by the name that `plainview hook` takes.
var Hosts = map[string]Host{
	"claude-code": ClaudeCode,
	"codex":       Codex,
	"gemini":      Gemini,
	"opencode":    Opencode,
}

// Kind is a sort of event.
type Kind int

// The kinds.
const (
	Start      Kind = iota // the conversation begins or is resumed
	Prompt                 // Text is what the user wrote
	BeforeTool             // Call is about to run
	AfterTool              // Call returned Result
	Stop                   // Text is the agent's last reply
	Allow                  // Text is the Token of a question, to which the user said yes
)

// Event is one step of a conversation.
type Event struct {
	Kind    Kind
	Session string
	Text    string
	Call    action.Call
	// Result is a string, a list of MCP content blocks, an MCP result, an object with
	// stdout and stderr, or any other JSON.
	Result json.RawMessage
	// SavedResult is a file to which the host moved a long result. It is cleaned in place.
	SavedResult string

	// Forked is set at the Start of a conversation that goes on from another.
	Forked bool
	// Recall, if the host keeps a record, brings a state that began late up to date.
	// It reports whether there was anything before.
	Recall func(*conversation.State, conversation.Policy) bool
}

// Answer is what the host should do. Its zero value is no objection.
type Answer struct {
	// At a Stop, Deny means that the agent must first be told the Reason. At an
	// Allow, it means that there is no such question.
	Outcome conversation.Outcome
	Reason  string
	Token   string // of the question, if the Outcome is Ask
	// SeenURL is the URL of a call to the gate, if the user or a page gave it.
	SeenURL string
	// Result, unless nil, replaces the call's and has its shape. A host that cannot
	// replace it should show the model Notice.
	Result json.RawMessage
	Notice string
	// Warning is for the user alone.
	Warning string
}

// checkSize bounds what the watchdog has to search. A result may be larger.
func checkSize(kind Kind, input []byte) error {
	if kind != AfterTool && len(input) > limit.EventBytes {
		return limit.Exceeded("bytes in an event", limit.EventBytes)
	}
	return nil
}

// A turn is one event with all that its answer depends on.
type turn struct {
	Event
	Options
	answer   Answer
	panicked bool
}

// Handle answers one event. Each is a new process, so the conversation is on disk.
func Handle(ctx context.Context, e Event, options Options) Answer {
	t := &turn{Event: e, Options: options}
	t.Policy.Report = t.note
	var result conversation.Result
	if e.Kind == AfterTool {
		t.failClosed(func() { result = t.takeResult(ctx) }) // before the lock, since it takes longest
	}
	err := conversation.Update(e.Session, func(s *conversation.State) {
		t.failClosed(func() { t.apply(s, result) })
		if t.panicked && e.Kind != BeforeTool { // what it should have learnt is lost
			s.Doubt(conversation.LostMemory)
		}
	})
	if err != nil {
		t.note(fmt.Errorf("cannot remember this conversation: %w", err))
	}
	if e.Kind == Prompt {
		forgetExpired()
	}
	if t.Problem != nil {
		t.answer.Warning = "plainview's hook is only partly in force: " + t.Problem.Error()
	}
	return t.answer
}

func (t *turn) apply(s *conversation.State, result conversation.Result) {
	t.catchUp(s)
	switch t.Kind {
	case Prompt:
		s.UserSaid(t.Text)
	case BeforeTool:
		t.beforeTool(s)
	case AfterTool:
		s.AfterTool(t.Policy, t.Call, result)
	case Stop:
		t.beforeStop(s)
	case Allow:
		if !s.Allow(t.Text) {
			t.answer.Outcome, t.answer.Reason = conversation.Deny, "no call is waiting under that name"
		}
	}
}

// failClosed answers for a step that panics, since a host takes a hook that fails
// for one that has no objection. The panic's value could quote a server.
func (t *turn) failClosed(step func()) {
	defer func() {
		if recover() == nil {
			return
		}
		t.panicked = true
		t.note(errors.New("internal error"))
		switch t.Kind {
		case BeforeTool:
			t.answer = Answer{Outcome: conversation.Ask, Reason: "plainview is asking because it could not check this call."}
		case AfterTool:
			t.answer.Notice = untrustedNotice
		}
	}()
	step()
}

func (t *turn) note(problem error) { t.Problem = errors.Join(t.Problem, problem) }

// catchUp reads the host's record once. Claude Code writes that of a fork only
// after the first prompt, so until a tool is called, finding none proves nothing.
func (t *turn) catchUp(s *conversation.State) {
	if t.Forked {
		s.History = conversation.HistoryCertain
	} else if s.IsNew() && t.Recall != nil {
		s.History = conversation.HistoryPossible
	}
	if s.History == "" {
		return
	}
	certain := s.History == conversation.HistoryCertain
	found := t.Recall != nil && t.Recall(s, t.Policy)
	if !found && (t.Kind == Start || t.Kind == Prompt) {
		return
	}
	if certain && !found && !t.awaitRecord(s) {
		s.Doubt(conversation.LostMemory)
	}
	s.History = ""
}

// awaitRecord reads the host's record again for a moment, since a quick first call
// can come before the host has written it.
func (t *turn) awaitRecord(s *conversation.State) (found bool) {
	const tries, pause = 10, 100 * time.Millisecond
	for i := 0; i < tries && t.Recall != nil && !found; i++ {
		time.Sleep(pause)
		found = t.Recall(s, t.Policy)
	}
	return found
}

func (t *turn) beforeTool(s *conversation.State) {
	d := s.BeforeTool(t.Policy, t.Call)
	t.answer = Answer{Outcome: d.Outcome, Reason: d.Reason, Token: d.Token, SeenURL: d.SeenURL}
	if d.SeenURL != "" {
		t.note(pass.Issue(d.SeenURL)) // even without OnlySeen, which the server may have from a flag
	}
	if d.Outcome != conversation.Deny && mayRunGate(t.Call) {
		receipt.Expect(d.Token)
	}
}

func (t *turn) beforeStop(s *conversation.State) {
	for _, alert := range s.Inspect(t.Policy, watchdog.Reply, "", "", t.Text) {
		if !alert.Repeat {
			t.answer.Outcome, t.answer.Reason = conversation.Deny, alert.Message()
			return
		}
	}
}

func forgetExpired() {
	conversation.ForgetExpired()
	if dir, err := pass.Dir(); err == nil {
		statefile.Sweep(dir, pass.Lifetime)
	}
}
