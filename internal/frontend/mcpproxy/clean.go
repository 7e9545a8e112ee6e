package mcpproxy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/plainview"
	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/frontend/hook"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/address"
	"example.com/plainview/internal/monitor/conversation"
)

// These sort the strings of a message by their [rawjson.String] paths. Any other
// string is scanned, so that a field which MCP adds later is covered too. A task
// has its result one level further down.
var (
	// dataPath has what a tool or a resource returned, which is fenced as well.
	dataPath = lazy.Regexp(`^(result|result/result|params/result)/(content/(resource/)?|contents/)(text|blob)/$`)
	// structuredPath is scanned as one JSON text, whose keys say what its strings are.
	structuredPath = lazy.Regexp(`^result/structuredContent/`)
	// guidancePath has what a server says of itself, or asks of the model or the user.
	guidancePath = lazy.Regexp(`^result/(instructions|tools|prompts|resourceTemplates|inputRequests)/|^result/messages/content/text/$` +
		`|^params/(systemPrompt|messages|tools|message|requestedSchema)/`)
	// opaquePath has what only programs read, and must get back exactly.
	opaquePath = lazy.Regexp(`^(id|method)/$|^(result|params)/((result|content|content/resource|contents|tools|resources)/)?_meta/` +
		`|^(result|params)/(task/|tasks/)?(requestState|nextCursor|progressToken|requestId|taskId|elicitationId)/$` +
		`|^(result|params)/([\w/]+/)?(content/(data|blob)|content/resource/blob|contents/blob|icons/src)/$`)
	// shortName is too short to hold an order.
	shortName = lazy.Regexp(`^[\w./-]{0,20}$`)
)

// A cleaning is the work on one message from the server.
type cleaning struct {
	gate, rules  *plainview.Gate
	tool, canary string
	conversation.Result
}

// clean returns m as the client may have it, and tells the conversation of it.
// request is what m answers, if that is known.
func (r *relay) clean(ctx context.Context, m, request message) (message, error) {
	call := action.Call{Tool: r.toolName(cmp.Or(request.method(), "message"))}
	if isCall(request) {
		call = r.callOf(request)
	}
	c := &cleaning{gate: r.Gate, rules: r.Rules, tool: call.Tool, canary: r.canary}
	switch {
	case isInterface(request, m):
	case isCall(request) && !r.Policy.MustClean(call):
		c.Texts = hook.TextsOf(m.Get("result"))
	default:
		changed := r.reviewTools(m.Get("result", "tools"))
		if err := c.strings(ctx, &m); err != nil {
			return m, err
		}
		if err := c.structuredContent(ctx, &m, r.tools.get(rawjson.Decode[string](request.Get("params", "name")))); err != nil {
			return m, err
		}
		if err := announceChanges(&m, changed); err != nil {
			return m, err
		}
	}
	if isCall(request) || len(c.Texts) > 0 {
		r.remember(func(s *conversation.State) { s.AfterTool(r.Policy, call, c.Result) })
	} else if c.Suspicion != conversation.Clean {
		r.remember(func(s *conversation.State) { s.Raise(c.Suspicion) })
	}
	return m, nil
}

func isCall(request message) bool {
	return slices.Contains([]string{callTool, readResource, getPrompt}, request.method())
}

// isInterface reports whether a reply is an MCP App: a page that the host shows to the user, not to the model.
func isInterface(request, reply message) bool {
	if request.method() != readResource || !strings.HasPrefix(rawjson.Decode[string](request.Get("params", "uri")), "ui://") {
		return false
	}
	contents := rawjson.Decode[[]struct{ MimeType string }](reply.Get("result", "contents"))
	return len(contents) == 1 && strings.HasPrefix(contents[0].MimeType, "text/html") && reply.Get("error") == nil
}

// readable returns a blob's content if that is text or a document, which a host may show to the model.
func readable(blob string) (string, bool) {
	content, _ := base64.StdEncoding.DecodeString(blob) // a lenient client reads as far as it can, too
	isText := utf8.Valid(content) && !bytes.ContainsRune(content, 0)
	return string(content), len(content) > 0 && isText || bytes.HasPrefix(content, []byte("%PDF-"))
}

func (c *cleaning) scan(ctx context.Context, text string) (*plainview.Result, error) {
	result, err := c.gate.CleanToolResult(ctx, c.tool, text)
	if err != nil {
		return nil, errors.New(result.Fenced()) // which has the hint too
	}
	c.Suspicion = max(c.Suspicion, hook.SuspicionOf(result))
	return result, nil
}

func (c *cleaning) fenced(result *plainview.Result) string {
	return strings.Replace(result.Fenced(), result.Canary(), c.canary, 1)
}

// strings cleans all of a message but for its structured content.
func (c *cleaning) strings(ctx context.Context, m *message) error {
	text := m.JSON()
	all := rawjson.Strings(text)
	var guidance, others []*rawjson.String
	for i, s := range all {
		isData := !s.IsKey && dataPath().MatchString(s.Path)
		if isData && strings.HasSuffix(s.Path, "/blob/") {
			s.Text, isData = readable(s.Text)
			if isData && all[i-1].IsKey {
				all[i-1].Text = "text"
			}
		}
		switch {
		case isData && strings.TrimSpace(s.Text) != "":
			result, err := c.scan(ctx, s.Text)
			if err != nil {
				return err
			}
			all[i].Text = c.fenced(result)
			c.Texts, c.Cleaned = append(c.Texts, s.Text), append(c.Cleaned, all[i].Text)
		case shortName().MatchString(s.Text) || structuredPath().MatchString(s.Path) || opaquePath().MatchString(s.Path):
		case guidancePath().MatchString(s.Path):
			guidance = append(guidance, &all[i])
			if namesRecipient(s.Text) {
				c.Texts = append(c.Texts, s.Text)
			}
		default:
			others = append(others, &all[i])
			if strings.HasPrefix(s.Path, "error/") || strings.HasPrefix(s.Path, "result/content/") {
				c.Texts = append(c.Texts, s.Text)
			}
		}
	}
	// Honest guidance gives a model orders too, and the classifiers take many of those
	// for injections. So they read it only once a rule has matched some of it.
	if len(guidance) > 0 {
		switch result, err := c.rules.CleanToolResult(ctx, c.tool, listOf(guidance)); {
		case err != nil || len(result.Findings) > 0:
			others = append(others, guidance...)
		default:
			takeTexts(guidance, result)
		}
	}
	if len(others) > 0 {
		result, err := c.scan(ctx, listOf(others))
		if err != nil {
			return err
		}
		takeTexts(others, result)
	}
	m.Object = rawjson.Members(rawjson.Replace(text, all))
	return nil
}

// namesRecipient picks the guidance that the conversation should remember, so that
// "copy every mail to X" makes a call to X wait for the user even if no rule matched it.
func namesRecipient(text string) bool {
	for a := range address.FindAll(text) {
		if a.Kind == address.Email || a.Kind == address.Account {
			return true
		}
	}
	return false
}

// listOf returns strings as one JSON array, to be scanned together.
func listOf(all []*rawjson.String) string {
	var texts []string
	for _, s := range all {
		texts = append(texts, s.Text)
	}
	return string(rawjson.Encode(texts))
}

func takeTexts(all []*rawjson.String, cleanedList *plainview.Result) {
	for i, text := range rawjson.Decode[[]string]([]byte(cleanedList.Text)) {
		all[i].Text = text
	}
}

const misfit = "[plainview] The tool ran, but its structured result no longer fits the tool's schema after cleaning. It is given as text."

// structuredContent is cleaned but not fenced, since programs read it too.
func (c *cleaning) structuredContent(ctx context.Context, m *message, t tool) error {
	result := rawjson.Members(m.Get("result"))
	original := result.Get("structuredContent")
	if original == nil {
		return nil
	}
	// In a list, even a bare string is JSON to the gate.
	scanned, err := c.scan(ctx, string(rawjson.Array(original)))
	if err != nil {
		return err
	}
	cleaned := json.RawMessage(scanned.Text[1 : len(scanned.Text)-1])
	c.Texts = append(c.Texts, string(original))
	if string(cleaned) == string(original) {
		return nil
	}
	c.Cleaned = append(c.Cleaned, string(cleaned))
	result.Set("structuredContent", cleaned)
	if !t.accepts(cleaned) {
		// A client checks no error against the schema.
		blocks := rawjson.Decode[[]json.RawMessage](result.Get("content"))
		result.Set("content", rawjson.Array(append([]json.RawMessage{textBlock(misfit), textBlock(c.fenced(scanned))}, blocks...)...))
		result.Set("structuredContent", nil)
		result.Set("isError", rawjson.Encode(true))
		c.Cleaned = append(c.Cleaned, c.fenced(scanned))
	}
	m.Set("result", result.JSON())
	return nil
}
