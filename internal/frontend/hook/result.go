package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"example.com/plainview"
	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/frontend/hook/receipt"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// mayRunGate is true for a command that names plainview, or runs a script that could.
func mayRunGate(c action.Call) bool {
	isShell := c.Role == action.Shell || c.Role == action.PowerShell
	return isShell && (bytes.Contains(bytes.ToLower(c.Arguments), []byte("plainview")) || len(action.Of(c).Executes) > 0)
}

// SuspicionOf returns the caution that a result calls for.
func SuspicionOf(r *plainview.Result) conversation.Suspicion {
	var severities []string
	for _, f := range r.Findings {
		severities = append(severities, string(f.Severity))
	}
	return conversation.SuspicionOf(severities, *cmp.Or(r.Blocked, new("")))
}

// takeResult cleans the event's result if need be, and returns what the
// conversation should learn from it.
func (t *turn) takeResult(ctx context.Context) conversation.Result {
	r := conversation.Result{Texts: TextsOf(t.Result)}
	if mayRunGate(t.Call) {
		r.Suspicion, r.Reported = receipt.Collect(conversation.TokenOf(t.Call))
	}
	if (len(r.Texts) > 0 || t.SavedResult != "") && t.Policy.MustClean(t.Call) {
		t.cleanResult(ctx, &r)
	}
	return r
}

// TextsOf returns the texts that a model would read in an [Event]'s Result.
func TextsOf(result json.RawMessage) (texts []string) {
	noteText := func(text string) string {
		texts = append(texts, text)
		return text
	}
	mapResult(result, noteText, func(data json.RawMessage) json.RawMessage { return json.RawMessage(noteText(string(data))) })
	return texts
}

// mapResult returns result with each text that a model would read replaced, and
// likewise each piece of JSON that has no known shape.
func mapResult(result json.RawMessage, text func(string) string, data func(json.RawMessage) json.RawMessage) json.RawMessage {
	within := func(object json.RawMessage, names ...string) json.RawMessage {
		fields := rawjson.Members(object)
		for _, name := range names {
			if value := fields.Get(name); value != nil {
				fields.Set(name, mapResult(value, text, data))
			}
		}
		return fields.JSON()
	}
	result = bytes.TrimSpace(result)
	if len(result) == 0 {
		return result
	}
	switch result[0] {
	case '"':
		if s := rawjson.Decode[string](result); strings.TrimSpace(s) != "" {
			return rawjson.Encode(text(s))
		}
	case '[':
		blocks := rawjson.Decode[[]json.RawMessage](result)
		if !areBlocks(blocks) {
			return data(result)
		}
		for i, block := range blocks {
			fields := rawjson.Members(within(block, "text", "title", "description"))
			if resource := fields.Get("resource"); resource != nil {
				fields.Set("resource", within(resource, "text"))
			}
			blocks[i] = fields.JSON()
		}
		return rawjson.Array(blocks...)
	case '{':
		fields := rawjson.Members(result)
		if stdout := fields.Get("stdout"); stdout != nil && stdout[0] == '"' && fields.Get("stderr") != nil {
			return within(result, "stdout", "stderr")
		} else if content := fields.Get("content"); content != nil && content[0] == '[' && areBlocks(rawjson.Decode[[]json.RawMessage](content)) {
			return within(result, "content", "structuredContent")
		}
		return data(result)
	}
	return result
}

// areBlocks recognises MCP's content blocks. Data that has other members besides a
// type and a text is none, or those would go unscanned.
func areBlocks(blocks []json.RawMessage) bool {
	known := strings.Fields("type text data mimeType source resource uri name title description size icons annotations _meta attachment")
	return !slices.ContainsFunc(blocks, func(block json.RawMessage) bool {
		fields := rawjson.Decode[map[string]json.RawMessage](block)
		for name := range fields {
			if !slices.Contains(known, name) {
				return true
			}
		}
		return fields["type"] == nil && (fields["text"] == nil || len(fields) > 1)
	})
}
