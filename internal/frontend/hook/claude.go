package hook

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// claudeEvent follows https://code.claude.com/docs/en/hooks.
type claudeEvent struct {
	Name           string          `json:"hook_event_name"`
	Session        string          `json:"session_id"`
	Transcript     string          `json:"transcript_path"`
	Dir            string          `json:"cwd"`
	Source         string          `json:"source"`
	Prompt         string          `json:"prompt"`
	Tool           string          `json:"tool_name"`
	CallID         string          `json:"tool_use_id"`
	Input          json.RawMessage `json:"tool_input"`
	Response       json.RawMessage `json:"tool_response"`
	Error          json.RawMessage `json:"error"`
	LastMessage    string          `json:"last_assistant_message"`
	StopHookActive bool            `json:"stop_hook_active"`
}

type claudeAnswer struct {
	Specific      *claudeSpecific `json:"hookSpecificOutput,omitempty"`
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	SystemMessage string          `json:"systemMessage,omitempty"` // for the user alone
}

type claudeSpecific struct {
	Event string `json:"hookEventName"`
	// Permission is "deny" or "ask". "allow" would skip the host's own question.
	Permission conversation.Outcome `json:"permissionDecision,omitempty"`
	Reason     string               `json:"permissionDecisionReason,omitempty"`
	Output     json.RawMessage      `json:"updatedToolOutput,omitempty"`
	Context    string               `json:"additionalContext,omitempty"`
}

var claudeKinds = map[string]Kind{
	"SessionStart":       Start,
	"UserPromptSubmit":   Prompt,
	"PreToolUse":         BeforeTool,
	"PostToolUse":        AfterTool,
	"PostToolUseFailure": AfterTool,
	"Stop":               Stop,
	"SubagentStop":       Stop,
}

// ClaudeCode is the [Host] for Claude Code.
func ClaudeCode(ctx context.Context, input []byte, options Options) ([]byte, error) {
	var in claudeEvent
	if err := json.Unmarshal(input, &in); err != nil || in.Name == "" {
		return nil, errors.New("standard input is not a Claude Code hook event: a JSON object with a hook_event_name")
	}
	kind, ok := claudeKinds[in.Name]
	if !ok || kind == Prompt && !isUsersPrompt(in.Prompt) {
		return nil, nil
	}
	if err := checkSize(kind, input); err != nil {
		return nil, err
	}
	e := Event{Kind: kind, Session: in.Session, Text: in.Prompt + in.LastMessage, Forked: kind == Start && in.Source == "fork"}
	e.Call, e.Result = claudeCall(in.CallID, in.Tool, in.Input, in.Dir), in.Response
	if in.Name == "PostToolUseFailure" {
		e.Result = in.Error
	}
	if in.Transcript != "" {
		e.Recall = in.recall
	}
	if e.SavedResult = in.savedResult(); e.SavedResult != "" && in.Response[0] == '"' {
		e.Result = nil // the host's own note of where the result is
	}
	answer := Handle(ctx, e, options)
	if kind == BeforeTool && answer.Outcome != conversation.Deny {
		answer = withClaudeRules(answer, e.Call)
	} else if kind == AfterTool && e.Call.Role == action.Gate {
		answer.Result = withoutDeniedPages(in.Response, in.Dir)
	}
	out := in.answer(kind, answer)
	if out == (claudeAnswer{}) {
		return nil, nil
	}
	return rawjson.Encode(out), nil
}

func (in claudeEvent) answer(kind Kind, a Answer) claudeAnswer {
	out := claudeAnswer{SystemMessage: a.Warning}
	switch {
	case kind == BeforeTool && a.Outcome != conversation.Pass:
		out.Specific = &claudeSpecific{Event: in.Name, Permission: a.Outcome, Reason: a.Reason}
	case in.Name == "PostToolUse" && a.Result != nil:
		out.Specific = &claudeSpecific{Event: in.Name, Output: a.Result}
	case kind == AfterTool && a.Notice != "": // the host lets no hook replace a failure
		out.Specific = &claudeSpecific{Event: in.Name, Context: a.Notice}
	case kind == Stop && a.Outcome == conversation.Deny && !in.StopHookActive:
		out.Decision, out.Reason = "block", a.Reason
	}
	return out
}

// savedResult returns the file to which the host moved a long result, or "". Only
// its own folder for those counts, since a server can imitate the note.
func (in claudeEvent) savedResult() string {
	if in.Transcript == "" || len(in.Response) == 0 {
		return ""
	}
	path := rawjson.Decode[string](rawjson.Members(in.Response).Get("persistedOutputPath"))
	if note := rawjson.Decode[string](in.Response); strings.HasPrefix(note, "Error: result (") {
		first, _, _ := strings.Cut(note, "\n")
		_, path, _ = strings.Cut(strings.TrimSuffix(first, "."), " has been saved to ")
	}
	if _, err := os.Stat(path); err != nil || filepath.Dir(path) != filepath.Join(strings.TrimSuffix(in.Transcript, ".jsonl"), "tool-results") {
		return ""
	}
	return path
}

// isUsersPrompt is false for a background task's report, which the host submits as
// a prompt although a model wrote it.
func isUsersPrompt(prompt string) bool { return !strings.Contains(prompt, "<task-notification>") }

// claudeRoles sorts the host's own tools. A subagent's calls come to the hook too.
var claudeRoles = map[action.Role][]string{
	action.Shell:      {"Bash", "Monitor"},
	action.PowerShell: {"PowerShell"},
	action.FileRead:   {"Read", "Glob", "Grep", "LS", "LSP", "NotebookRead"},
	action.FileWrite:  {"Write", "Edit", "MultiEdit", "NotebookEdit"},
	action.WebSearch:  {"WebSearch"},
	action.HostFetch:  {"WebFetch"},
	action.Planning: {
		"ToolSearch", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "Agent", "Task", "TodoWrite", "TodoRead",
		"TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "BashOutput",
	},
}

func claudeCall(id, tool string, input json.RawMessage, dir string) action.Call {
	c := action.Call{ID: id, Tool: tool, Arguments: input, Dir: dir}
	for role, tools := range claudeRoles {
		if slices.Contains(tools, tool) {
			c.Role = role
			return c
		}
	}
	server, name, _ := strings.Cut(strings.TrimPrefix(tool, "mcp__"), "__")
	switch {
	case (name == "fetch_url" || name == "crawl_site") && (strings.Contains(server, "plainview") || isOwnClaudeServer(server, dir)):
		c.Role = action.Gate
	case strings.IndexFunc(tool, unicode.IsUpper) == 0 && !strings.Contains(tool, "Mcp"): // ReadMcpResourceTool relays a server
		c.Role = action.HostOther
	}
	return c
}
