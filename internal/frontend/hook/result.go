package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	"example.com/plainview"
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

// takeResult returns what the conversation should learn from the event's result.
func (t *turn) takeResult(_ context.Context) conversation.Result {
	r := conversation.Result{Texts: TextsOf(t.Result)}
	if mayRunGate(t.Call) {
		r.Suspicion, r.Reported = receipt.Collect(conversation.TokenOf(t.Call))
	}
	return r
}

// TextsOf returns the texts that a model would read in an [Event]'s Result.
func TextsOf(result json.RawMessage) (texts []string) {
	mapTexts(result, func(text string) string {
		texts = append(texts, text)
		return text
	})
	return texts
}

type jsonObject = map[string]json.RawMessage

// mapTexts returns result with each text that a model would read replaced. JSON of
// no known shape is one text.
func mapTexts(result json.RawMessage, replace func(string) string) json.RawMessage {
	var text string
	var blocks []jsonObject
	var fields jsonObject
	switch {
	case len(result) == 0 || string(result) == "null":
		return result
	case json.Unmarshal(result, &text) == nil:
		return encode(replace(text))
	case json.Unmarshal(result, &blocks) == nil && areBlocks(blocks):
		for _, block := range blocks {
			mapFields(block, replace, "text")
			if json.Unmarshal(block["resource"], &fields) == nil {
				block["resource"], fields = encode(mapFields(fields, replace, "text")), nil
			} else if string(block["type"]) == `"resource_link"` {
				mapFields(block, replace, "description")
			}
		}
		return encode(blocks)
	case json.Unmarshal(result, &fields) == nil && fields["stdout"] != nil:
		return encode(mapFields(fields, replace, "stdout", "stderr"))
	case json.Unmarshal(fields["content"], &blocks) == nil && areBlocks(blocks):
		return encode(mapFields(fields, replace, "content", "structuredContent"))
	}
	replaced := replace(string(result))
	if json.Valid([]byte(replaced)) {
		return json.RawMessage(replaced)
	}
	return encode(replaced)
}

func areBlocks(blocks []jsonObject) bool {
	for _, block := range blocks {
		if block["text"] == nil && block["data"] == nil && block["source"] == nil && block["resource"] == nil && block["uri"] == nil {
			return false
		}
	}
	return len(blocks) > 0
}

func mapFields(fields jsonObject, replace func(string) string, names ...string) jsonObject {
	for _, name := range names {
		if value, ok := fields[name]; ok && string(value) != `""` {
			fields[name] = mapTexts(value, replace)
		}
	}
	return fields
}

func encode(value any) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // of strings and JSON that was just parsed
	return bytes.TrimSpace(b.Bytes())
}
