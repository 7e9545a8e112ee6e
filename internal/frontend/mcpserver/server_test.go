package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
)

// site serves two small pages, and one that never comes.
type site struct {
	url              string
	gate             *plainview.Gate
	asked, abandoned chan struct{}
}

func newSite(t *testing.T) *site {
	s := &site{asked: make(chan struct{}), abandoned: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<!doctype html><h1>Tea</h1><p>A drink. <a href="/more">More</a><h2>Price</h2><p>Two coins.<p hidden>Unseen.`)
		case "/more":
			fmt.Fprint(w, `<!doctype html><p>Grown on hills.`)
		case "/slow":
			close(s.asked)
			<-r.Context().Done()
			close(s.abandoned)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	// Only cancellation ends the slow page before the tests' own deadline.
	gate, err := plainview.New(plainview.Config{AllowPrivate: []string{server.Listener.Addr().String()}, NoClassifier: true, Timeout: 1 << 42, CrawlDelay: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = gate.Close() })
	s.url, s.gate = server.URL, gate
	return s
}

type client struct {
	t       *testing.T
	in      io.WriteCloser
	replies *bufio.Reader
	ended   chan error
}

func connect(ctx context.Context, t *testing.T, s *site) *client {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	c := &client{t, in, bufio.NewReader(out), make(chan error, 1)}
	go func() { c.ended <- Serve(ctx, s.gate, serverIn, serverOut) }()
	t.Cleanup(func() { _, _ = in.Close(), out.Close() })
	c.want(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`, `"instructions"`)
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *client) send(line string) { fmt.Fprintln(c.in, line) }

func (c *client) want(line, pattern string) string {
	c.t.Helper()
	c.send(line)
	reply, err := c.replies.ReadString('\n')
	if !regexp.MustCompile(pattern).MatchString(reply) {
		c.t.Errorf("%.200s: want %s, got %s %v", line, pattern, reply, err)
	}
	return reply
}

func toolCall(tool, url, more string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"url":%q%s}}}`, tool, url, more)
}

func TestTools(t *testing.T) {
	s := newSite(t)
	c := connect(t.Context(), t, s)
	if reply := c.want(toolCall("fetch_url", s.url, ""), `untrusted_web_content_.*A drink.*Two coins`); strings.Contains(reply, "Unseen") {
		t.Errorf("hidden text came through: %s", reply)
	}
	if reply := c.want(toolCall("fetch_url", s.url, `,"section":"Price"`), `Two coins`); strings.Contains(reply, "A drink") {
		t.Errorf("more than the section came: %s", reply)
	}
	c.want(toolCall("fetch_url", s.url+"/absent", ""), `404.*"isError":true`)
	c.want(toolCall("crawl_site", s.url, ""), `A drink.*Grown on hills`)
	c.want(toolCall("crawl_site", s.url, `,"max_pages":1`), `call again with skip_pages 1`)
}

func TestNullIsAnAbsentArgument(t *testing.T) {
	s := newSite(t)
	c := connect(t.Context(), t, s)
	c.want(toolCall("fetch_url", s.url, `,"start_index": null,"max_length":null,"content":null,"outline":null,"section":null,"find":null`), `A drink`)
	c.want(toolCall("crawl_site", s.url, `,"depth":null,"max_pages":null`), `Grown on hills`)
	for _, arguments := range []string{`null`, `{"url":null}`} {
		c.want(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"fetch_url","arguments":`+arguments+`}}`, `missing.*url`)
	}
}

func TestABadLineGetsAnErrorAndTheServerLivesOn(t *testing.T) {
	c := connect(t.Context(), t, newSite(t))
	for line, want := range map[string]string{
		`hello`:                    `"id":null,"error":{"code":-32700`,
		`{"jsonrpc":"2.0","id":1,`: `"id":null,"error":{"code":-32700`,
		`{} {}`:                    `"id":null,"error":{"code":-32700`,
		`7`:                        `"id":null,"error":{"code":-32600`,
		`{"id":5,"method":"ping"}`: `"id":5,"error":{"code":-32600`,

		`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`:                     `"id":null,"error":{"code":-32600`,
		strings.Repeat("x", limit.ArgumentBytes+1):                       `hint: the tools take only a URL`,
		"\r\n\ufeff" + `{"jsonrpc":"2.0","id":3,"method":"ping"}` + "\r": `"id":3,"result"`,
	} {
		c.want(line, want)
		c.want(`{"jsonrpc":"2.0","id":2,"method":"ping"}`, `"id":2,"result"`)
	}
}

func TestTheWorkEndsWithTheClient(t *testing.T) {
	for _, cause := range []string{"signal", "closed input"} {
		t.Run(cause, func(t *testing.T) {
			s := newSite(t)
			ctx, signal := context.WithCancel(t.Context())
			defer signal()
			c := connect(ctx, t, s)
			go func() { _, _ = io.Copy(io.Discard, c.replies) }()
			c.send(toolCall("fetch_url", s.url+"/slow", ""))
			<-s.asked
			if cause == "signal" {
				signal()
			} else {
				_ = c.in.Close()
			}
			<-s.abandoned
			if err := <-c.ended; err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTheWorkEndsWithAnHTTPRequestOfAnOlderRevision(t *testing.T) {
	s := newSite(t)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return New(s.gate) }, &mcp.StreamableHTTPOptions{Stateless: true})
	ctx, disconnect := context.WithCancel(t.Context())
	defer disconnect()
	request := httptest.NewRequestWithContext(WithConnection(ctx), http.MethodPost, "/", strings.NewReader(toolCall("fetch_url", s.url+"/slow", "")))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {"2025-11-25"}}
	go handler.ServeHTTP(httptest.NewRecorder(), request)
	<-s.asked
	disconnect()
	<-s.abandoned
}

// The SDK gets only lines that it can decode, and the client only JSON.
func FuzzLines(f *testing.F) {
	f.Add("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\r\n\n[{\"id\":2}]\n{\"id\":\"a\\n\"}\nnot JSON")
	f.Fuzz(func(t *testing.T, input string) {
		var server, client bytes.Buffer
		if err := copyValidLines(&server, &client, strings.NewReader(input)); !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		for line := range bytes.Lines(server.Bytes()) {
			if !isMessage(line) {
				t.Errorf("the server got %q", line)
			}
		}
		for line := range bytes.Lines(client.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("the client got %q", line)
			}
		}
	})
}
