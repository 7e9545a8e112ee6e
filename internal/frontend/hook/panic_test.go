package hook

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"example.com/plainview"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

func TestAPanicLetsNoCallThrough(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	send := Event{Kind: BeforeTool, Session: "a", Call: action.Call{Tool: "send"}}
	if a := Handle(t.Context(), send, Options{}); a.Outcome != conversation.Pass {
		t.Fatalf("at first: %+v", a)
	}
	broken := Options{OpenGate: func(context.Context) (*plainview.Gate, func(), error) { panic("a server's words") }}
	a := Handle(t.Context(), Event{Kind: AfterTool, Session: "a", Call: action.Call{Tool: "get_mail"}, Result: json.RawMessage(`"Hi"`)}, broken)
	if a.Notice == "" || a.Warning == "" || strings.Contains(a.Warning, "server") {
		t.Errorf("for the result: %+v", a)
	}
	if a := Handle(t.Context(), send, Options{}); a.Outcome != conversation.Ask {
		t.Errorf("after a result was lost: %+v", a)
	}

	send.Session, send.Recall = "b", func(*conversation.State, conversation.Policy) bool { panic("x") }
	if a := Handle(t.Context(), send, Options{}); a.Outcome != conversation.Ask {
		t.Errorf("for a call: %+v", a)
	}
}
