package mcpproxy

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"example.com/plainview/internal/base/jsonl"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/rawjson"
)

// A message is a JSON-RPC request, notification or response, with all its fields.
type message struct{ rawjson.Object }

func (m message) method() string { return rawjson.Decode[string](m.Get("method")) }

// idKey is the same for ids that a lenient peer takes for equal, such as 1 and "1".
func idKey(id json.RawMessage) string {
	if text := rawjson.Decode[string](id); text != "" {
		return text
	}
	return string(id)
}

type fields = map[string]any

func newMessage(f fields) message {
	f["jsonrpc"] = "2.0"
	return message{rawjson.Members(rawjson.Encode(f))}
}

// JSON-RPC's error codes.
const parseError, internalError = -32700, -32603

func errorReply(id json.RawMessage, code int, text string) message {
	return newMessage(fields{"id": id, "error": fields{"code": code, "message": text}})
}

func textBlock(text string) json.RawMessage {
	return rawjson.Encode(fields{"type": "text", "text": text})
}

// failure answers a tool call with a result, which the model gets to read, and any other request with an error.
func failure(request message, text string) message {
	if request.method() != callTool {
		return errorReply(request.Get("id"), internalError, text)
	}
	result := fields{"content": rawjson.Array(textBlock(text)), "isError": true}
	if isStateless(request) {
		result["resultType"] = "complete"
	}
	return newMessage(fields{"id": request.Get("id"), "result": result})
}

// isStateless reports whether a request is of revision 2026-07-28 or later, in
// which each request states the client's capabilities and a server sends no requests.
func isStateless(request message) bool {
	return rawjson.Decode[string](request.Get("params", "_meta", "io.modelcontextprotocol/protocolVersion")) >= "2026-07-28"
}

var errNotJSONRPC = errors.New("the line is not a JSON-RPC message")

// readMessages calls handle for each message, and for each one of a batch, until
// in ends. It calls reject for a line that is too long or is no message.
func readMessages(in io.Reader, handle func(message), reject func(error)) {
	for lines := bufio.NewReaderSize(in, 64<<10); ; {
		line, err := jsonl.ReadLine(lines, limit.ProxyLineBytes)
		if _, tooLong := errors.AsType[*limit.Error](err); tooLong {
			reject(err)
			continue
		} else if err != nil {
			return
		}
		batch := []json.RawMessage{line}
		if line[0] == '[' && json.Unmarshal(line, &batch) != nil {
			batch = []json.RawMessage{nil}
		}
		for _, text := range batch {
			if m := (message{rawjson.Members(text)}); m.Get("id") != nil || m.method() != "" {
				handle(m)
			} else {
				reject(errNotJSONRPC)
			}
		}
	}
}

// A peer is the client or the server, as a place to send messages to.
type peer struct {
	mu   sync.Mutex
	out  io.Writer
	gone func() // called when it can no longer be written to
}

func (p *peer) send(m message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, err := fmt.Fprintf(p.out, "%s\n", m.JSON()); err != nil {
		p.gone()
	}
}
