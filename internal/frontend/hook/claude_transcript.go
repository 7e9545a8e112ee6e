package hook

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// transcriptEntry is one line of the file in which Claude Code keeps a conversation.
type transcriptEntry struct {
	Type             string
	IsMeta           bool
	IsSidechain      bool
	IsCompactSummary bool
	// A fork's copy of a message names the conversation that it came from in one of these.
	SessionID, RequestSessionID string
	ForkedFrom                  struct{ SessionID string }
	Message                     struct{ Content json.RawMessage }
}

type transcriptBlock struct {
	Type, Text, ID, Name string
	Input, Content       json.RawMessage
	CallID               string `json:"tool_use_id"`
}

func (e transcriptEntry) blocks() []transcriptBlock {
	var text string
	if json.Unmarshal(e.Message.Content, &text) == nil {
		return []transcriptBlock{{Type: "text", Text: text}}
	}
	var blocks []transcriptBlock
	_ = json.Unmarshal(e.Message.Content, &blocks) // none, if the form is new
	return blocks
}

// recall is [Event.Recall]. A fork takes over its parent's state, which knows more
// than the transcript: what subagents read, and what a shell cut off. Without one,
// the transcript's results are read as if they had just come.
func (in claudeEvent) recall(s *conversation.State, p conversation.Policy) bool {
	entries := readTranscript(in.Transcript)
	inherited := false
	for _, e := range slices.Backward(entries) {
		if parent := cmp.Or(e.ForkedFrom.SessionID, e.RequestSessionID, e.SessionID); parent != "" && parent != in.Session {
			inherited = s.Inherit(parent)
			break
		}
	}
	calls, answered := map[string]action.Call{}, false
	for _, e := range entries {
		for _, b := range e.blocks() {
			switch {
			case e.Type == "assistant" && b.Type == "tool_use":
				calls[b.ID] = claudeCall(b.ID, b.Name, b.Input, in.Dir)
			case e.Type == "assistant":
				answered = true
			case b.Type == "tool_result" && !inherited:
				answered = true
				s.AfterTool(p, calls[b.CallID], conversation.Result{Texts: TextsOf(b.Content)})
			case b.Type == "text" && !e.IsMeta && !e.IsSidechain && !e.IsCompactSummary && isUsersPrompt(b.Text):
				s.UserSaid(b.Text)
			}
		}
	}
	return inherited || answered
}

func readTranscript(path string) []transcriptEntry {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	var entries []transcriptEntry
	for lines := bufio.NewReader(f); ; {
		line, err := lines.ReadBytes('\n')
		var e transcriptEntry
		isMessage := bytes.Contains(line, []byte(`"message"`)) && json.Unmarshal(line, &e) == nil
		if isMessage && (e.Type == "user" || e.Type == "assistant") {
			entries = append(entries, e)
		}
		if errors.Is(err, io.EOF) {
			return entries
		} else if err != nil {
			return nil
		}
	}
}
