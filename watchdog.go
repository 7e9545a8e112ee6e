package plainview

import (
	"slices"
	"strings"
	"sync"

	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/monitor/conversation"
	"example.com/plainview/internal/monitor/watchdog"
)

// Watchdog reports canaries in what an agent says and does: plain, encoded, or
// split over fields and events. It is a tripwire. An alert is good evidence of
// capture, and silence is none of its absence.
//
// It needs no [Gate], since a canary carries a checksum; learning one only lets
// it name the fetch and recognise pieces. Its memory is bounded, and it is safe
// for concurrent use.
type Watchdog struct {
	log *audit.Log // of the gate that made it, if any

	mu    sync.Mutex
	state conversation.State
}

func (w *Watchdog) use(change func(*conversation.State)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.state)
}

// Event is one step of an agent's conversation.
type Event struct {
	Kind EventKind `json:"kind"`
	// Text is a reply or a piece of one, a tool's arguments, or its result. If it
	// is a JSON object or array, its strings are read in order.
	Text string `json:"text"`
	Tool string `json:"tool,omitempty"`
	// ID, if set, keeps an event that is delivered twice from being joined twice
	// to its neighbours.
	ID string `json:"id,omitempty"`
}

// EventKind is the sort of an [Event].
type EventKind string

// The kinds of event. Any other is searched like a reply.
const (
	EventReply    EventKind = "reply"
	EventToolCall EventKind = "tool_call"
	// EventToolResult raises no alert. It teaches the canaries of the fences in it.
	EventToolResult EventKind = "tool_result"
)

// Alert reports that a canary appeared. No field holds the canary, or anything
// that a server wrote, so an alert sets off no other.
type Alert struct {
	Where EventKind `json:"where"`
	// Source is what the fetch asked for, or "" if the canary was never learnt.
	Source string `json:"source"`
	// Fingerprint names the canary, as the audit log's record of the fetch does.
	Fingerprint string `json:"fingerprint"`
	Tool        string `json:"tool,omitempty"` // as the event named it
	// Repeat is true if this canary was reported for this kind of event before.
	Repeat bool `json:"repeat,omitempty"`
	// Message is meant for the model.
	Message string `json:"message"`
}

// NewWatchdog returns a watchdog that stands alone. A [Conversation] has one
// that learns each fetch by itself.
func NewWatchdog() *Watchdog { return &Watchdog{} }

// Learn notes that a fetch of source had this canary, and reports whether it is one.
func (w *Watchdog) Learn(canary, source string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state.Watchdog.Learn(canary, source)
}

// Observe returns the new alerts that an event raises: one for each canary in
// replies, and one for each in tool calls, however often it recurs.
func (w *Watchdog) Observe(e Event) []Alert {
	return slices.DeleteFunc(w.Inspect(e), func(a Alert) bool { return a.Repeat })
}

// ObserveAll is [Watchdog.Observe] for a recorded conversation. Results are read
// first, so that alerts name their fetch whatever the order.
func (w *Watchdog) ObserveAll(events []Event) []Alert {
	var alerts []Alert
	for _, results := range []bool{true, false} {
		for _, e := range events {
			if (e.Kind == EventToolResult) == results {
				alerts = append(alerts, w.Observe(e)...)
			}
		}
	}
	return alerts
}

// Inspect is [Watchdog.Observe] with repeats included. Veto a tool call if it
// returns anything.
func (w *Watchdog) Inspect(e Event) []Alert {
	place := watchdog.Reply
	switch e.Kind {
	case EventToolResult:
		w.learnResult(e)
		return nil
	case EventToolCall:
		place = watchdog.ToolCall
	}
	// An alert must reach the caller whatever befalls the log. The next read reports that.
	var found []watchdog.Alert
	w.use(func(s *conversation.State) {
		found = s.Inspect(conversation.Policy{Log: w.log}, place, e.Tool, e.ID, e.Text)
	})

	var alerts []Alert
	for _, a := range found {
		tool := watchdog.ToolName(e.Tool)
		alerts = append(alerts, Alert{Where: EventKind(a.Place), Source: a.Source, Fingerprint: a.Fingerprint, Tool: tool, Repeat: a.Repeat, Message: a.Message()})
	}
	return alerts
}

// learnResult believes a fence's source only from plainview's own tools. Through
// any other, a server could forge a fence, and so put its words into an alert.
func (w *Watchdog) learnResult(e Event) {
	own := e.Tool == "" || slices.ContainsFunc([]string{"fetch_url", "crawl_site", "web_fetch_safe"}, func(name string) bool {
		return strings.HasSuffix(e.Tool, name)
	})
	for _, page := range watchdog.Fences(e.Text) {
		if !own {
			page.Source = ""
		}
		w.Learn(page.Canary, page.Source)
	}
}

// NewCanary returns a fresh canary, for callers who fence text themselves.
func NewCanary() string { return canary.New() }

// FindCanaries returns the whole canaries that text carries, plain or encoded.
func FindCanaries(text string) []string { return canary.Find(text) }
