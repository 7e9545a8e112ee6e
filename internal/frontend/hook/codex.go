package hook

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// codexEvent has the fields of Claude Code's events, which Codex follows.
type codexEvent struct {
	claudeEvent
	Subagent string `json:"agent_id"`
}

var codexRoles = map[action.Role][]string{
	action.Gate:      {"mcp__plainview__fetch_url", "mcp__plainview__crawl_site"},
	action.Shell:     {"Bash"},
	action.FileRead:  {"view_image"},
	action.FileWrite: {"apply_patch"},
	action.Planning: {
		"update_plan", "request_user_input", "message_user", "tool_search", "list_agent_models", "create_goal", "get_goal", "update_goal",
		"spawn_agent", "send_input", "wait_agent", "resume_agent", "close_agent",
	},
}

// Codex is the [Host] for OpenAI's Codex. Its hooks cannot ask the user, and can
// replace a result only by blocking it with a reason.
func Codex(ctx context.Context, input []byte, options Options) ([]byte, error) {
	var in codexEvent
	if err := json.Unmarshal(input, &in); err != nil || in.Name == "" {
		return nil, errors.New("standard input is not a Codex hook event: a JSON object with a hook_event_name")
	}
	kind, ok := claudeKinds[in.Name]
	if !ok || kind == Prompt && in.Subagent != "" { // a model wrote that prompt
		return nil, nil
	}
	if err := checkSize(kind, input); err != nil {
		return nil, err
	}
	result := in.Response
	if structured := rawjson.Members(result).Get("structuredContent"); structured != nil && string(structured) != "null" && !hasMedia(result) {
		result = rawjson.Encode(string(structured)) // Codex gives the model this in place of the text
	}
	answer := handleWithoutAsking(ctx, Event{
		Kind: kind, Session: in.Session, Text: in.Prompt + in.LastMessage, Result: result, Forked: kind == Start && in.Source == "fork",
		Call: action.Call{ID: in.CallID, Tool: in.Tool, Arguments: in.Input, Role: roleOf(codexRoles, in.Tool), Dir: in.Dir},
	}, options)

	out := claudeAnswer{SystemMessage: answer.Warning}
	switch {
	case kind == BeforeTool && answer.Outcome == conversation.Deny:
		out.Specific = &claudeSpecific{Event: in.Name, Permission: answer.Outcome, Reason: answer.Reason}
	case answer.Result != nil && (!hasMedia(result) || !isOnlyFenced(result, answer)):
		out.Decision, out.Reason = "block", replacement(answer.Result)
	case kind == Stop && answer.Outcome == conversation.Deny && !in.StopHookActive:
		out.Decision, out.Reason = "block", answer.Reason
	}
	if out == (claudeAnswer{}) {
		return nil, nil
	}
	return rawjson.Encode(out), nil
}

func hasMedia(result json.RawMessage) bool {
	blocks := rawjson.Decode[[]struct{ Type string }](rawjson.Members(result).Get("content"))
	return slices.ContainsFunc(blocks, func(b struct{ Type string }) bool { return b.Type == "image" || b.Type == "audio" })
}
