// Package mcpproxy stands between a host and an MCP server on standard streams.
// It checks the calls that go one way, and cleans the text that comes back.
//
// It relays raw JSON-RPC rather than an SDK's types, so that methods, fields and
// numbers that it does not know pass as they are.
package mcpproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/monitor/conversation"
)

// Options says what to wrap, and how.
type Options struct {
	Command []string
	// Name is the host's name for the server. It may be empty.
	Name string
	// Host names the wrappers that share one conversation.
	Host string
	// Gate has every detector, and Rules is the same gate with only the rules.
	Gate, Rules *plainview.Gate
	Policy      conversation.Policy
	Log         io.Writer // for the operator
}

// The requests whose arguments are the model's choice.
const callTool, readResource, getPrompt = "tools/call", "resources/read", "prompts/get"

type relay struct {
	Options
	conversation   *conversation.Store
	client, server *peer
	tools          *toolList
	// canary is in all of this server's fences. One for each would make the conversation's
	// record, and so every call, slower as the host runs, and would push out older ones.
	canary string
	// writing is held, shared, by each change to the conversation until it is on disk.
	writing sync.RWMutex

	mu sync.Mutex
	// pending has the client's requests that the server has yet to answer.
	pending map[string]message
	// tasks has the calls that the server will answer later, by the id that it gave them.
	tasks     *recent[message]
	questions *recent[question]
	canAsk    bool // as the client's initialize request said
}

// Run starts the server and relays messages until the server, in or ctx ends.
// If the server ends first and in failure, the error wraps an [*exec.ExitError].
func Run(ctx context.Context, o Options, in io.Reader, out io.Writer) error {
	id, leave, err := joinConversation(o.Host)
	if err != nil {
		return fmt.Errorf("cannot keep the conversation's record: %w", err)
	}
	defer leave()
	server, err := start(o.Command)
	if err != nil {
		return err
	}
	defer func() { _ = server.output.Close() }()

	clientGone, serverDone := make(chan struct{}), make(chan struct{})
	r := newRelay(o, id, &peer{out: out, gone: sync.OnceFunc(func() { close(clientGone) })}, &peer{out: server.input, gone: func() {}})
	defer r.finishWriting()
	go func() {
		defer r.client.gone()
		readMessages(in, r.fromClient, func(err error) { r.client.send(errorReply([]byte("null"), parseError, limit.Explain(err))) })
	}()
	go func() {
		defer close(serverDone)
		readMessages(server.output, func(m message) { r.fromServer(ctx, m) }, r.rejectFromServer)
	}()

	select {
	case <-ctx.Done():
	case <-clientGone:
	case <-serverDone:
	case <-server.exited:
	}
	endedByUs := ctx.Err() != nil || isClosed(clientGone)
	server.stop(ctx)
	// Its last replies are still to be cleaned. A program that it left behind may hold the pipe open.
	_ = server.output.SetReadDeadline(time.Now().Add(patience))
	select {
	case <-ctx.Done():
	case <-serverDone:
	}
	if endedByUs || server.status == nil {
		return nil
	}
	return fmt.Errorf("the server ended: %w", server.status)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func newRelay(o Options, id string, client, server *peer) *relay {
	return &relay{
		Options: o, conversation: &conversation.Store{ID: id}, client: client, server: server, tools: newToolList(o), canary: canary.New(),
		pending: map[string]message{}, tasks: newRecent[message](), questions: newRecent[question](),
	}
}

func (r *relay) logf(format string, args ...any) {
	fmt.Fprintf(r.Log, "plainview: "+format+"\n", args...)
}

// remember runs use on the conversation, which fails closed by itself. It returns
// before the record is written, so that no message waits for the disk. The lock is
// held until then, so no wrapper decides on a stale record.
func (r *relay) remember(use func(*conversation.State)) {
	used := make(chan struct{})
	r.writing.RLock()
	go func() {
		defer r.writing.RUnlock()
		err := r.conversation.Update(func(s *conversation.State) {
			defer close(used)
			use(s)
		})
		if err != nil {
			r.logf("cannot keep the conversation's record: %v", err)
		}
	}()
	<-used
}

// finishWriting waits for the record, and lets no further change to it begin.
func (r *relay) finishWriting() { r.writing.Lock() }

func (r *relay) fromClient(m message) {
	switch m.method() {
	case "":
		if r.takeAnswer(m) {
			return
		}
	case "initialize":
		r.canAsk = showsForms(m.Get("params", "capabilities", "elicitation"))
	case "notifications/cancelled":
		r.cancel(idKey(m.Get("params", "requestId")))
	case callTool, readResource, getPrompt:
		r.check(m)
		return
	}
	r.forward(m)
}

func (r *relay) forward(m message) {
	if id := m.Get("id"); id != nil && m.method() != "" {
		r.mu.Lock()
		r.pending[idKey(id)] = m
		r.mu.Unlock()
	}
	r.server.send(m)
}

func (r *relay) takePending(id string) message {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer delete(r.pending, id)
	return r.pending[id]
}

// callOf describes a request to the conversation.
func (r *relay) callOf(request message) action.Call {
	params := rawjson.Members(request.Get("params"))
	if request.method() == callTool {
		name := rawjson.Decode[string](params.Get("name"))
		return action.Call{Tool: r.toolName(name), Arguments: params.Get("arguments"), Hints: r.tools.get(name).hints}
	}
	arguments := params.Get("arguments")
	if uri := params.Get("uri"); uri != nil {
		arguments = rawjson.Encode(fields{"uri": uri})
	}
	return action.Call{Tool: r.toolName(request.method()), Arguments: arguments, Hints: action.Hints{ReadOnly: new(true)}}
}

// toolName is the name that hosts with hooks use, so that one trust-tool setting serves for both.
func (r *relay) toolName(tool string) string {
	if r.Name == "" {
		return tool
	}
	return "mcp__" + r.Name + "__" + tool
}

func (r *relay) fromServer(ctx context.Context, m message) {
	id := m.Get("id")
	var request message
	if m.method() == "" {
		request = r.takePending(idKey(id))
	}
	cleaned, err := r.clean(ctx, m, r.originalRequest(request, m))
	if err == nil {
		r.client.send(cleaned)
		return
	}
	text := "plainview withheld a message from the server: " + err.Error()
	switch {
	case request.Object != nil:
		r.client.send(failure(request, text))
	case id != nil && m.method() != "":
		r.server.send(errorReply(id, internalError, text))
	default:
		r.logf("%s", text)
	}
}

// originalRequest follows a task back to the call that began it.
func (r *relay) originalRequest(request, reply message) message {
	if request.method() == callTool {
		if task := rawjson.Decode[string](reply.Get("result", "task", "taskId")) + rawjson.Decode[string](reply.Get("result", "taskId")); task != "" {
			r.tasks.Add(task, request)
		}
	} else if call, known := r.tasks.Get(rawjson.Decode[string](request.Get("params", "taskId"))); known {
		return call
	}
	return request
}

// rejectFromServer fails every request in progress over a line that is too long,
// since its id may be in the part that was not kept.
func (r *relay) rejectFromServer(err error) {
	if _, tooLong := errors.AsType[*limit.Error](err); !tooLong {
		r.logf("a line from the server was left out: %v", err)
		return
	}
	text := "plainview withheld a message from the server: " + limit.Explain(limit.Exceeded("bytes in a message from the server", limit.ProxyLineBytes))
	r.logf("%s", text)
	r.mu.Lock()
	pending := r.pending
	r.pending = map[string]message{}
	r.mu.Unlock()
	for _, request := range pending {
		r.client.send(failure(request, text))
	}
}

// showsForms reads a client's elicitation capability. An empty one means forms.
func showsForms(capability json.RawMessage) bool {
	modes := rawjson.Decode[map[string]any](capability)
	return modes != nil && (len(modes) == 0 || modes["form"] != nil)
}
