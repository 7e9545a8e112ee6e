package claudecode_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
)

// A move is what the scripted model does, given the text of the last message
// that it was sent: it calls a tool, or with none, replies.
type move func(last string) (tool string, input any)

// model speaks as much of Anthropic's Messages API as the host needs. It also
// stands as the host's proxy, where it refuses everything.
type model struct {
	mu    sync.Mutex
	moves []move
	heard []string // the last message of each turn
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Tools    []struct{ Name string }
		Messages []struct {
			Role    string
			Content any
		}
	}
	if r.URL.IsAbs() || r.URL.Path != "/v1/messages" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.Error(w, "not part of the script", http.StatusForbidden)
		return
	}
	// The host has errands of its own for the model: a title, and a web search.
	isErrand := len(request.Tools) == 0 || request.Tools[0].Name == "web_search"
	m.mu.Lock()
	defer m.mu.Unlock()
	if isErrand || len(m.heard) >= len(m.moves) {
		stream(w, "", "Nothing more.")
		return
	}
	last := ""
	for _, message := range request.Messages {
		if last += flatten(message.Content); message.Role == "assistant" {
			last = ""
		}
	}
	tool, input := m.moves[len(m.heard)](last)
	m.heard = append(m.heard, last)
	stream(w, tool, input)
}

func flatten(content any) string {
	switch content := content.(type) {
	case string:
		return content + "\n"
	case map[string]any:
		return flatten(content["text"]) + flatten(content["content"])
	case []any:
		var all strings.Builder
		for _, part := range content {
			all.WriteString(flatten(part))
		}
		return all.String()
	}
	return ""
}

type object = map[string]any

func stream(w http.ResponseWriter, tool string, input any) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": input}, "end_turn"
	if tool != "" {
		arguments, _ := json.Marshal(input)
		block = object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": string(arguments)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}
