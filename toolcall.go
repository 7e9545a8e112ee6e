package plainview

import (
	"encoding/json"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// Hold says which tool calls wait for the user once untrusted text has been read.
// A finding widens it by one step.
type Hold string

// The choices of Hold. The default is HoldNormal.
const (
	HoldOff Hold = "off"
	// HoldNarrow holds a call that sends to an address, or runs code from a URL,
	// that only untrusted prose named.
	HoldNarrow Hold = "narrow"
	// HoldNormal adds names, links in messages, data in URLs, and payments and
	// deletions that the user did not ask for.
	HoldNormal Hold = "normal"
	// HoldWide adds destinations that nobody is known to have named, and packages
	// that only prose named.
	HoldWide Hold = "wide"
)

// ToolCall is a call that an agent makes. What it does is worked out from the verb
// in its name, its arguments and its hints.
type ToolCall struct {
	Name      string
	Arguments json.RawMessage
	// ReadOnly and Destructive are the tool's MCP annotations, if it has them.
	ReadOnly, Destructive *bool
	// Shell is true for a tool that runs its argument "command" in a POSIX shell, in Dir.
	Shell bool
	Dir   string
}

func (t ToolCall) internal() action.Call {
	c := action.Call{Tool: t.Name, Arguments: t.Arguments, Hints: action.Hints{ReadOnly: t.ReadOnly, Destructive: t.Destructive}, Dir: t.Dir}
	if t.Shell {
		c.Role = action.Shell
	}
	return c
}

// Decision says what must happen before a call runs. Its zero value is no objection.
type Decision struct {
	// Ask means that the call may run only if the user agrees, and Deny that it must not.
	Ask, Deny bool
	// Reason is fit to show to the user and the model.
	Reason string
}

func (c Config) toolPolicy() conversation.Policy {
	return conversation.Policy{Hold: conversation.Hold(c.Hold), TrustedTools: c.TrustedTools}
}

func (g *Gate) toolPolicy() conversation.Policy {
	p := g.config.toolPolicy()
	p.Secrets, p.Log = g.secrets, g.log
	return p
}

// BeforeTool decides on a call that is about to run. It denies one that carries a
// canary. It asks about one that carries a secret or that untrusted text chose, and
// after a finding of high severity, about any that does more than read.
func (c *Conversation) BeforeTool(call ToolCall) Decision {
	var d conversation.Decision
	c.use(func(s *conversation.State) { d = s.BeforeTool(c.gate.toolPolicy(), call.internal()) })
	return Decision{Ask: d.Outcome == conversation.Ask, Deny: d.Outcome == conversation.Deny, Reason: d.Reason}
}

// AfterTool notes what a call returned, as text or JSON and before any cleaning. Do
// not call it for a call that was refused: that one ran is taken for the user's yes.
func (c *Conversation) AfterTool(call ToolCall, result string) {
	c.use(func(s *conversation.State) {
		s.AfterTool(c.gate.toolPolicy(), call.internal(), conversation.Result{Texts: []string{result}})
	})
}
