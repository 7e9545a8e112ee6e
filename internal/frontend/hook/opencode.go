package hook

import (
	"context"
	"encoding/json"
	"errors"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// opencodeEvent is what plugins/opencode sends.
type opencodeEvent struct {
	Name    string          `json:"event"`
	Session string          `json:"session"`
	Dir     string          `json:"directory"`
	Text    string          `json:"text"`
	Tool    string          `json:"tool"`
	CallID  string          `json:"id"`
	Args    json.RawMessage `json:"args"`
	Result  json.RawMessage `json:"result"`
}

type opencodeAnswer struct {
	Refusal string          `json:"refusal,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Warning string          `json:"warning,omitempty"`
}

var opencodeKinds = map[string]Kind{"prompt": Prompt, "before": BeforeTool, "after": AfterTool, "reply": Stop}

var opencodeRoles = map[action.Role][]string{
	action.Gate:      {"plainview_fetch_url", "plainview_crawl_site"},
	action.Shell:     {"bash"},
	action.FileRead:  {"read", "glob", "grep", "list", "lsp"},
	action.FileWrite: {"write", "edit", "multiedit", "patch", "apply_patch"},
	action.WebSearch: {"websearch", "codesearch"},
	action.HostFetch: {"webfetch"},
	action.Planning:  {"task", "todowrite", "todoread", "question", "skill", "plan_enter", "plan_exit", "invalid"},
}

// Opencode is the [Host] for opencode, whose plugins cannot ask the user.
func Opencode(ctx context.Context, input []byte, options Options) ([]byte, error) {
	var in opencodeEvent
	err := json.Unmarshal(input, &in)
	kind, ok := opencodeKinds[in.Name]
	if err != nil || !ok {
		return nil, errors.New("standard input is not an event of the opencode plugin: run plainview setup opencode")
	}
	if err := checkSize(kind, input); err != nil {
		return nil, err
	}
	answer := handleWithoutAsking(ctx, Event{
		Kind: kind, Session: in.Session, Text: in.Text, Result: in.Result,
		Call: action.Call{ID: in.CallID, Tool: in.Tool, Arguments: in.Args, Role: roleOf(opencodeRoles, in.Tool), Dir: in.Dir},
	}, options)
	out := opencodeAnswer{Result: answer.Result, Warning: answer.Warning}
	if answer.Outcome == conversation.Deny {
		out.Refusal = answer.Reason
	}
	return rawjson.Encode(out), nil
}
