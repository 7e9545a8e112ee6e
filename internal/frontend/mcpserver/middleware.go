package mcpserver

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type connectionKey struct{}

// WithConnection marks ctx as the lifetime of a client's connection: calls that
// are served under it are cancelled when it ends. The SDK hands a context's
// values on to a call, but for most protocol revisions not its cancellation.
func WithConnection(ctx context.Context) context.Context {
	return context.WithValue(ctx, connectionKey{}, ctx)
}

func cancelWithConnection(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if connection, ok := ctx.Value(connectionKey{}).(context.Context); ok {
			defer context.AfterFunc(connection, cancel)()
		}
		return next(ctx, method, request)
	}
}

// dropNullArguments is for models under a strict schema, which send null for
// each argument that they do not use.
func dropNullArguments(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, isCall := request.(*mcp.CallToolRequest)
		var arguments map[string]json.RawMessage
		if !isCall || call.Params == nil || json.Unmarshal(call.Params.Arguments, &arguments) != nil {
			return next(ctx, method, request)
		}
		maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		var err error
		if call.Params.Arguments, err = json.Marshal(arguments); err != nil {
			return nil, err
		}
		return next(ctx, method, request)
	}
}
