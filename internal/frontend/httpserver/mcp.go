package httpserver

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/plainview/internal/frontend/mcpserver"
)

func (s *Server) mcpHandler() func(http.ResponseWriter, *http.Request, []byte) {
	server := mcpserver.New(s.gate)
	server.AddReceivingMiddleware(s.countToolCalls)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		PropagateRequestCancellation: true,
		// access.go checks the host, and knows the names behind a reverse proxy.
		DisableLocalhostProtection: true,
	})
	return func(w http.ResponseWriter, r *http.Request, body []byte) {
		// A batch would be hundreds of calls that the limits count as one.
		if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
			badRequest("JSON-RPC batches are not accepted: send one message in each request").write(w)
			return
		}
		r = r.Clone(mcpserver.WithConnection(r.Context()))
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	}
}

func (s *Server) countToolCalls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		call, isCall := request.(*mcp.CallToolRequest)
		// An unknown tool is an error, so only our own names become labels.
		if answer, ok := result.(*mcp.CallToolResult); isCall && ok && err == nil {
			s.meters.countResult(call.Params.Name, toolOutcome(answer))
		}
		return result, err
	}
}

func toolOutcome(answer *mcp.CallToolResult) string {
	if !answer.IsError {
		return delivered
	}
	for _, content := range answer.Content {
		if text, ok := content.(*mcp.TextContent); ok && strings.HasPrefix(text.Text, "blocked: ") {
			return blocked
		}
	}
	return failed
}
