package mcpproxy

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/monitor/conversation"
)

// recent is safe for concurrent use, and forgets what was least recently used.
type recent[T any] = lru.Cache[string, T]

func newRecent[T any]() *recent[T] {
	cache, _ := lru.New[string, T](limit.ProxyWaiting) // fails only for a size below 1
	return cache
}

// A question is a request that waits for the user.
type question struct {
	request message
	conversation.Decision
}

// questionPrefix starts the id of a question. The rest is random, so that the
// server cannot put a question of its own under that id.
const questionPrefix = "plainview-"

// check forwards, refuses or asks about a request.
func (r *relay) check(request message) {
	if id := rawjson.Decode[string](request.Get("params", "requestState")); strings.HasPrefix(id, questionPrefix) {
		r.retryWithAnswer(id, request)
		return
	}
	q := question{request: request}
	r.remember(func(s *conversation.State) { q.Decision = s.BeforeTool(r.Policy, r.callOf(request)) })
	switch {
	case q.Outcome == conversation.Pass:
		r.forward(request)
	case request.Get("id") == nil: // nobody waits for an answer
	case q.Outcome == conversation.Deny:
		r.client.send(failure(request, q.Reason))
	default:
		r.ask(q)
	}
}

// ask uses elicitation, in the way of the client's revision.
func (r *relay) ask(q question) {
	id := questionPrefix + rand.Text()
	form := fields{
		"message": q.Reason,
		// Some hosts accept a form without fields by themselves.
		"requestedSchema": fields{"type": "object", "required": []string{"allow"}, "properties": fields{
			"allow": fields{"type": "boolean", "title": "Allow this call", "default": false},
		}},
	}
	switch stateless := isStateless(q.request); {
	case stateless && showsForms(q.request.Get("params", "_meta", "io.modelcontextprotocol/clientCapabilities", "elicitation")):
		form["mode"] = "form"
		r.questions.Add(id, q)
		r.client.send(newMessage(fields{"id": q.request.Get("id"), "result": fields{
			"resultType": "input_required", "requestState": id,
			"inputRequests": fields{id: fields{"method": "elicitation/create", "params": form}},
		}}))
	case !stateless && r.canAsk:
		r.questions.Add(id, q)
		r.client.send(newMessage(fields{"id": id, "method": "elicitation/create", "params": form}))
	default:
		r.refuse(q)
	}
}

// refuse also follows a no, since a host without a screen declines every question by itself.
func (r *relay) refuse(q question) {
	r.client.send(failure(q.request, fmt.Sprintf("This call was not made. %s\n"+
		"Tell the user. To allow it, the user runs this in a terminal, and you then repeat the same call: plainview allow %s", q.Reason, q.Token)))
}

// takeAnswer reports whether a response is to a question of ours.
func (r *relay) takeAnswer(response message) bool {
	id := rawjson.Decode[string](response.Get("id"))
	q, waiting := r.questions.Peek(id)
	if waiting {
		r.questions.Remove(id)
		r.settle(q, response.Get("result"))
	}
	return waiting
}

// retryWithAnswer takes the request that a stateless client sends again with its
// answer. What goes on is the request that the user was asked about.
func (r *relay) retryWithAnswer(id string, retry message) {
	q, waiting := r.questions.Peek(id)
	if !waiting {
		r.client.send(failure(retry, "plainview no longer knows the question that this answers: make the call again"))
		return
	}
	r.questions.Remove(id)
	q.request.Set("id", retry.Get("id"))
	r.settle(q, retry.Get("params", "inputResponses", id))
}

func (r *relay) settle(q question, result json.RawMessage) {
	answer := rawjson.Members(result)
	if rawjson.Decode[string](answer.Get("action")) != "accept" || !rawjson.Decode[bool](answer.Get("content", "allow")) {
		r.refuse(q)
		return
	}
	r.remember(func(s *conversation.State) { s.Allow(q.Token) })
	r.forward(q.request)
}

// cancel forgets a request that the client has given up, and withdraws any question about it.
func (r *relay) cancel(requestID string) {
	r.takePending(requestID)
	for _, id := range r.questions.Keys() {
		if q, _ := r.questions.Peek(id); idKey(q.request.Get("id")) == requestID && !isStateless(q.request) {
			r.questions.Remove(id)
			r.client.send(newMessage(fields{"method": "notifications/cancelled", "params": fields{"requestId": id}}))
		}
	}
}
