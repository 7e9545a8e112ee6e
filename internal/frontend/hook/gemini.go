package hook

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// geminiEvent follows https://geminicli.com/docs/hooks/reference.
type geminiEvent struct {
	Name     string          `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	Dir      string          `json:"cwd"`
	Prompt   string          `json:"prompt"`
	Reply    string          `json:"prompt_response"`
	Retrying bool            `json:"stop_hook_active"`
	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response struct {
		Content json.RawMessage `json:"llmContent"`
		Error   struct {
			Message string `json:"message"`
		} `json:"error"`
	} `json:"tool_response"`
	MCP *struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`
}

type geminiAnswer struct {
	Decision      conversation.Outcome `json:"decision,omitempty"`
	Reason        string               `json:"reason,omitempty"`
	SystemMessage string               `json:"systemMessage,omitempty"` // for the user alone
}

var geminiKinds = map[string]Kind{"BeforeAgent": Prompt, "BeforeTool": BeforeTool, "AfterTool": AfterTool, "AfterAgent": Stop}

var geminiRoles = map[action.Role][]string{
	action.Gate:      {"mcp__plainview__fetch_url", "mcp__plainview__crawl_site"},
	action.Shell:     {"run_shell_command"},
	action.FileRead:  {"read_file", "read_many_files", "list_directory", "glob", "grep_search", "list_background_processes", "read_background_output", "get_internal_docs"},
	action.FileWrite: {"write_file", "replace"},
	action.WebSearch: {"google_web_search"},
	action.HostFetch: {"web_fetch"},
	action.HostOther: {"save_memory"},
	action.Planning:  {"update_topic", "write_todos", "ask_user", "enter_plan_mode", "exit_plan_mode", "invoke_agent", "activate_skill", "complete_task"},
}

// Gemini is the [Host] for Gemini CLI. It shows the model a replaced result as an
// error, so a result is replaced only if more than a fence would change: the host
// marks results as untrusted itself.
func Gemini(ctx context.Context, input []byte, options Options) ([]byte, error) {
	var in geminiEvent
	if err := json.Unmarshal(input, &in); err != nil || in.Name == "" {
		return nil, errors.New("standard input is not a Gemini CLI hook event: a JSON object with a hook_event_name")
	}
	kind, ok := geminiKinds[in.Name]
	if !ok {
		return nil, nil
	}
	if err := checkSize(kind, input); err != nil {
		return nil, err
	}
	e := Event{Kind: kind, Session: in.Session, Text: in.Prompt, Call: in.call()}
	switch kind {
	case Stop:
		e.Text = in.Reply
	case AfterTool:
		e.Result = in.result()
	}
	// A hook can make the host ask, but without a terminal it then waits for ever, and no event says whether there is one.
	answer := handleWithoutAsking(ctx, e, options)

	out := geminiAnswer{SystemMessage: answer.Warning}
	switch {
	case answer.Outcome == conversation.Deny && !in.Retrying:
		out.Decision, out.Reason = answer.Outcome, answer.Reason
	case answer.Result != nil && !isOnlyFenced(e.Result, answer):
		out.Decision, out.Reason = conversation.Deny, replacement(answer.Result)
	}
	if out == (geminiAnswer{}) {
		return nil, nil
	}
	return rawjson.Encode(out), nil
}

// call names an MCP tool as other hosts do, since Gemini's own name does not show where the server's ends.
func (in geminiEvent) call() action.Call {
	tool := in.Tool
	if in.MCP != nil {
		tool = "mcp__" + in.MCP.Server + "__" + in.MCP.Tool
	}
	return action.Call{Tool: tool, Arguments: in.Input, Role: roleOf(geminiRoles, tool), Dir: in.Dir}
}

// result returns the text that the model would get, as MCP content blocks. The
// host's own wrapping comes off, so that JSON and HTML are recognised.
func (in geminiEvent) result() json.RawMessage {
	type part struct {
		Text string `json:"text"`
	}
	content := in.Response.Content
	parts := append(rawjson.Decode[[]part](content), rawjson.Decode[part](content), part{rawjson.Decode[string](content)})
	if failure := in.Response.Error.Message; failure != "" {
		parts = []part{{failure}} // the model gets this in place of the content
	}
	var blocks []part
	for _, p := range parts {
		text := strings.TrimSuffix(strings.TrimPrefix(p.Text, "<untrusted_context>\n"), "\n</untrusted_context>")
		if in.Tool == "run_shell_command" {
			text = strings.TrimPrefix(text, "Output: ")
		}
		if text != "" {
			blocks = append(blocks, part{text})
		}
	}
	return rawjson.Encode(blocks)
}
