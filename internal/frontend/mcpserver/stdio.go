package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/plainview"
	"example.com/plainview/internal/base/jsonl"
	"example.com/plainview/internal/base/limit"
)

// Serve answers one client on a pair of streams, until in or ctx ends. Either
// cancels the calls in progress.
func Serve(ctx context.Context, gate *plainview.Gate, in io.Reader, out io.Writer) error {
	replies := &sharedWriter{out: out}
	valid, toServer := io.Pipe()
	go func() { toServer.CloseWithError(copyValidLines(toServer, replies, in)) }()
	err := New(gate).Run(WithConnection(ctx), &mcp.IOTransport{Reader: valid, Writer: replies})
	if ctx.Err() != nil {
		return nil // hosts stop their servers with a signal
	}
	return err
}

// copyValidLines answers the other lines itself, since the SDK would end the session over one.
func copyValidLines(server, client io.Writer, in io.Reader) error {
	for lines := bufio.NewReader(in); ; {
		line, err := jsonl.ReadLine(lines, limit.ArgumentBytes)
		exceeded, tooLong := errors.AsType[*limit.Error](err)
		switch {
		case tooLong:
			exceeded.Hint = "the tools take only a URL and a few short arguments; send no content"
			err = refuse(client, nil, jsonrpc.CodeInvalidRequest, limit.Explain(exceeded))
		case err != nil:
			return err
		case !json.Valid(line):
			err = refuse(client, nil, jsonrpc.CodeParseError, "the line is not JSON")
		case !isMessage(line):
			err = refuse(client, line, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		default:
			_, err = server.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
}

func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil
}

// refuse answers under the request's id if it has one, so that the client stops waiting.
func refuse(client io.Writer, request []byte, code int, message string) error {
	var header struct {
		ID json.RawMessage `json:"id"`
	}
	if json.Unmarshal(request, &header) != nil || header.ID == nil {
		header.ID = []byte("null")
	}
	_, err := fmt.Fprintf(client, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", header.ID, code, message)
	return err
}

// sharedWriter keeps the SDK's lines and ours apart.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (w *sharedWriter) Close() error { return nil }
