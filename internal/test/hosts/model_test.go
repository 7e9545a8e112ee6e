package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

type object = map[string]any

// A move is what the scripted model does, given what the host has said since its
// last move: it calls a tool, or with none, replies.
type move func(heard string) (tool string, input any)

// model speaks as much of three vendors' APIs as their hosts need. It also stands
// as the host's proxy, where it refuses everything.
type model struct {
	mu    sync.Mutex
	moves []move
	heard []string
	tools string // as the last request offered them
}

type request struct {
	Tools                     []json.RawMessage
	Input, Messages, Contents []object
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var stream func(w io.Writer, id, tool string, input any)
	switch {
	case r.URL.IsAbs() || r.Method != http.MethodPost:
	case strings.HasSuffix(r.URL.Path, "/responses"):
		stream = streamResponses
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		stream = streamChat
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		stream = streamGemini
	}
	var body request
	if stream == nil || json.NewDecoder(r.Body).Decode(&body) != nil {
		http.Error(w, "not part of the script", http.StatusForbidden)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	w.Header().Set("Content-Type", "text/event-stream")
	// A request without tools asks for a title.
	if len(body.Tools) == 0 || len(m.moves) == 0 {
		stream(w, "extra", "", "Nothing more.")
		return
	}
	heard := body.sinceLastMove()
	tool, input := m.moves[0](heard)
	m.moves, m.heard, m.tools = m.moves[1:], append(m.heard, heard), fmt.Sprintf("%s", body.Tools)
	stream(w, fmt.Sprint("call_", len(m.heard)), tool, input)
}

func (r request) sinceLastMove() (heard string) {
	for _, messages := range [][]object{r.Input, r.Messages, r.Contents} {
		for _, message := range messages {
			heard += flatten(message)
			if message["role"] == "assistant" || message["role"] == "model" || message["type"] == "function_call" {
				heard = ""
			}
		}
	}
	return heard
}

func flatten(value any) (text string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case object:
		for _, key := range []string{"content", "parts", "functionResponse", "response", "error", "output", "text"} {
			text += flatten(value[key])
		}
	case []any:
		for _, item := range value {
			text += flatten(item)
		}
	}
	return text
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func sendEvents(w io.Writer, events ...object) {
	for _, event := range events {
		fmt.Fprintf(w, "data: %s\n\n", asJSON(event))
	}
}

// streamResponses takes a tool in a namespace as NAMESPACE/NAME.
func streamResponses(w io.Writer, id, tool string, input any) {
	item := object{"type": "message", "role": "assistant", "id": "msg_" + id, "content": []object{{"type": "output_text", "text": input}}}
	if tool != "" {
		item = object{"type": "function_call", "call_id": id, "name": tool, "arguments": asJSON(input)}
	}
	if namespace, name, found := strings.Cut(tool, "/"); found {
		item["namespace"], item["name"] = namespace, name
	}
	sendEvents(w,
		object{"type": "response.created", "response": object{"id": "resp_" + id}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": "resp_" + id}})
}

func streamChat(w io.Writer, id, tool string, input any) {
	delta, finish := object{"role": "assistant", "content": input}, "stop"
	if tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": tool, "arguments": asJSON(input)}}
		delta, finish = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	sendEvents(w,
		object{"choices": []object{{"index": 0, "delta": delta}}},
		object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func streamGemini(w io.Writer, _, tool string, input any) {
	part := object{"text": input}
	if tool != "" {
		part = object{"functionCall": object{"name": tool, "args": input}}
	}
	sendEvents(w, object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}})
}
