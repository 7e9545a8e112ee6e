// Package hook answers the hook events of agent hosts. Each event is a new
// process, so what must be remembered of a conversation is kept in a file.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/plainview/internal/frontend/hook/pass"
	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/urlhistory"
	"example.com/plainview/internal/monitor/watchdog"
	"example.com/plainview/internal/network/policy"
)

// Options is the part of the operator's policy that a hook applies.
type Options struct {
	OnlySeen bool // --urls seen
	Allowed  []policy.Pattern
	Log      *audit.Log
	// Problem is why the operator's settings could not be read in full. The hook
	// carries on, and tells the user.
	Problem error
}

// claudeEvent follows https://code.claude.com/docs/en/hooks.
type claudeEvent struct {
	Name           string          `json:"hook_event_name"`
	Session        string          `json:"session_id"`
	Prompt         string          `json:"prompt"`
	Tool           string          `json:"tool_name"`
	Input          json.RawMessage `json:"tool_input"`
	Response       json.RawMessage `json:"tool_response"`
	Error          json.RawMessage `json:"error"`
	LastMessage    string          `json:"last_assistant_message"`
	StopHookActive bool            `json:"stop_hook_active"`
}

type claudeAnswer struct {
	Permission    *permission `json:"hookSpecificOutput,omitempty"`
	Decision      string      `json:"decision,omitempty"`
	Reason        string      `json:"reason,omitempty"`
	SystemMessage string      `json:"systemMessage,omitempty"` // for the user alone
}

// A permission is "deny" or "ask". "allow" would skip the host's own question.
type permission struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

func decide(decision, reason string) claudeAnswer {
	return claudeAnswer{Permission: &permission{"PreToolUse", decision, reason}}
}

// A turn is one event with all that its answer depends on.
type turn struct {
	claudeEvent
	Options
	*memory
}

var claudeHandlers = map[string]func(*turn) claudeAnswer{
	"UserPromptSubmit":   (*turn).userSpoke,
	"PreToolUse":         (*turn).beforeTool,
	"PostToolUse":        (*turn).afterTool,
	"PostToolUseFailure": (*turn).afterFailure,
	"Stop":               (*turn).beforeStop,
	"SubagentStop":       (*turn).beforeStop,
}

// ClaudeCode answers one event. It returns nil when it has no objection, and an
// error only for input that is not an event.
func ClaudeCode(input []byte, options Options) ([]byte, error) {
	t := &turn{Options: options}
	if err := json.Unmarshal(input, &t.claudeEvent); err != nil || t.Name == "" {
		return nil, errors.New("standard input is not a Claude Code hook event: a JSON object with a hook_event_name")
	}
	handle, ok := claudeHandlers[t.Name]
	if !ok {
		return nil, nil
	}
	var answer claudeAnswer
	err := remembering(t.Session, func(m *memory) {
		t.memory = m
		answer = handle(t)
	})
	if err != nil {
		t.note(fmt.Errorf("cannot remember this conversation: %w", err))
	}
	if t.Problem != nil {
		answer.SystemMessage = "plainview's hook is only partly in force: " + t.Problem.Error()
	}
	if answer == (claudeAnswer{}) {
		return nil, nil
	}
	return json.Marshal(answer)
}

func (t *turn) note(problem error) { t.Problem = errors.Join(t.Problem, problem) }

func (t *turn) userSpoke() claudeAnswer {
	// The host submits a background task's report as a prompt, but a model wrote it.
	if !strings.Contains(t.Prompt, "<task-notification>") {
		t.urls().UserSaid(t.Prompt)
	}
	forgetExpired()
	return claudeAnswer{}
}

// quietTools neither send, write nor run. Any other tool is taken to, MCP tools
// above all. A subagent's own calls come to this hook too.
var quietTools = []string{
	"Read", "Glob", "Grep", "LS", "LSP", "NotebookRead", "ToolSearch", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode",
	"Agent", "Task", "TodoWrite", "TodoRead", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "BashOutput",
}

// isOwnTool knows the names that a plugin and a plain MCP entry give our tools.
func isOwnTool(name string) bool {
	server, tool, _ := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	return strings.Contains(server, "plainview") && (tool == "fetch_url" || tool == "crawl_site")
}

func (t *turn) beforeTool() claudeAnswer {
	if alerts := t.inspect(watchdog.ToolCall, string(t.Input)); len(alerts) > 0 {
		return decide("deny", alerts[0].Message())
	}
	switch {
	case t.Tool == "WebFetch":
		return decide("deny", "WebFetch is turned off here. Use plainview's fetch_url tool with the same URL.")
	case isOwnTool(t.Tool):
		return t.beforeFetch()
	case slices.Contains(quietTools, t.Tool):
		return claudeAnswer{}
	}
	return t.askIfCautious()
}

func (t *turn) askIfCautious() claudeAnswer {
	if t.Caution == "" {
		return claudeAnswer{}
	}
	return decide("ask", "plainview is asking because "+t.Caution.reason()+". Allow this only if it serves what you asked for.")
}

// beforeFetch judges a URL by this conversation, which the MCP server cannot: it
// never hears the user, and it outlives /clear.
func (t *turn) beforeFetch() claudeAnswer {
	var arguments struct {
		URL string `json:"url"`
	}
	_ = json.Unmarshal(t.Input, &arguments) // the server words what is wrong with a call
	u, err := policy.Parse(arguments.URL)
	if err != nil || slices.ContainsFunc(t.Allowed, func(p policy.Pattern) bool { return p.Matches(u.Host()) }) {
		return claudeAnswer{}
	}
	refusal, refused := errors.AsType[*policy.Refusal](t.urls().Follow(u))
	switch {
	case !refused:
		t.note(pass.Issue(u.String())) // even without OnlySeen, which the server may have from a flag
		return claudeAnswer{}
	case t.OnlySeen:
		t.note(t.Log.Write(audit.Record{Event: audit.Refusal, URL: arguments.URL, Reason: refusal.Reason}))
		return decide("deny", "blocked: "+refusal.Reason+"\nhint: "+refusal.Hint)
	}
	return t.askIfCautious() // a made-up URL is a way to send
}

func (t *turn) afterTool() claudeAnswer {
	for _, page := range watchdog.Fences(textOf(t.Response)) {
		suspicion := suspicionOf(page.Banner)
		if suspicion == urlhistory.Hostile {
			t.Caution = hostilePage
		}
		// In another tool's output, such as the command's in a shell, a server may
		// have forged the fence. That may add to our caution, but to nothing else.
		if !isOwnTool(t.Tool) {
			t.Watchdog.Learn(page.Canary, "")
			continue
		}
		t.Watchdog.Learn(page.Canary, page.Source)
		t.urls().PageRead(page.Source, page.Body, suspicion)
	}
	return t.noteDroppedPage(t.Response)
}

func (t *turn) afterFailure() claudeAnswer { return t.noteDroppedPage(t.Error) }

// The model read none of a page that was dropped whole, but whatever led there
// may be part of the attack.
func (t *turn) noteDroppedPage(result json.RawMessage) claudeAnswer {
	if isOwnTool(t.Tool) && tellsOfDroppedPage(textOf(result)) {
		t.Caution = hostilePage
	}
	return claudeAnswer{}
}

// textOf unwraps a JSON string, and leaves other JSON as it is.
func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

func (t *turn) beforeStop() claudeAnswer {
	for _, alert := range t.inspect(watchdog.Reply, t.LastMessage) {
		if !alert.Repeat && !t.StopHookActive {
			return claudeAnswer{Decision: "block", Reason: alert.Message()}
		}
	}
	return claudeAnswer{}
}

func (t *turn) inspect(place watchdog.Place, text string) []watchdog.Alert {
	alerts := t.Watchdog.Inspect(place, "", text)
	for _, alert := range alerts {
		t.Caution = canaryLeak
		if !alert.Repeat {
			t.note(t.Log.Write(alert.Record(watchdog.ToolName(t.Tool))))
		}
	}
	return alerts
}
