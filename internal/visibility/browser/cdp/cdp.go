// Package cdp speaks the Chrome DevTools Protocol over a pair of pipes, where
// each message is JSON followed by a zero byte.
package cdp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"example.com/plainview/internal/base/limit"
)

// ErrClosed reports that the browser has gone.
var ErrClosed = errors.New("the browser exited")

// Params are the arguments of a command.
type Params map[string]any

// Error is the browser's refusal of a command. It leaves out the browser's own
// words, which may quote the page.
type Error struct {
	Method string
	Code   int
}

func (e *Error) Error() string { return fmt.Sprintf("the browser refused %s (%d)", e.Method, e.Code) }

// Refused reports whether err is an *Error.
func Refused(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

// Listener receives a session's events in order. It must not block.
type Listener func(method string, params json.RawMessage)

type message struct {
	ID      int             `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *Error          `json:"error"`

	tooLong bool
}

// Conn is a connection to one browser. It is safe for concurrent use.
type Conn struct {
	outbox chan []byte
	closed chan struct{}

	mu        sync.Mutex
	lastID    int
	waiting   map[int]chan message
	listeners map[string]Listener
}

// New starts a connection, which lasts until r ends.
func New(r io.Reader, w io.Writer) *Conn {
	c := &Conn{
		outbox:    make(chan []byte),
		closed:    make(chan struct{}),
		waiting:   map[int]chan message{},
		listeners: map[string]Listener{},
	}
	go c.read(bufio.NewReaderSize(r, 1<<16))
	go c.write(w)
	return c
}

// Closed is closed when the connection has ended.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Session addresses one target, or the browser itself when id is empty.
func (c *Conn) Session(id string) Session { return Session{conn: c, id: id} }

// write runs apart from callers, so that a stuck browser cannot hold them past
// their deadlines.
func (c *Conn) write(w io.Writer) {
	for {
		select {
		case data := <-c.outbox:
			_, _ = w.Write(data) // a broken pipe ends the reader too
		case <-c.closed:
			return
		}
	}
}

func (c *Conn) read(r *bufio.Reader) {
	defer close(c.closed)
	for {
		m, err := readMessage(r, limit.BrowserMessage)
		if err != nil {
			return
		}
		c.mu.Lock()
		answer, listener := c.waiting[m.ID], c.listeners[m.Session]
		delete(c.waiting, m.ID)
		c.mu.Unlock()
		if answer != nil {
			answer <- m
		} else if listener != nil && m.Method != "" {
			listener(m.Method, m.Params)
		}
	}
}

// readMessage keeps only the id of a message that is too long, so that one
// page's excess fails one command and not the connection.
func readMessage(r *bufio.Reader, maxBytes int) (message, error) {
	var data []byte
	var m message
	for {
		chunk, err := r.ReadSlice(0)
		m.tooLong = m.tooLong || len(data)+len(chunk) > maxBytes
		if !m.tooLong {
			data = append(data, chunk...)
		}
		if err == nil {
			break
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return m, err
		}
	}
	if m.tooLong {
		_, _ = fmt.Sscanf(string(data[:min(len(data), 32)]), `{"id":%d`, &m.ID) // events have none
		return m, nil
	}
	return m, json.Unmarshal(data[:len(data)-1], &m)
}

// Session sends commands to one target.
type Session struct {
	conn *Conn
	id   string
}

// Listen sends the session's events to l until stop is called.
func (s Session) Listen(l Listener) (stop func()) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.listeners[s.id] = l
	return func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		delete(s.conn.listeners, s.id)
	}
}

// Call runs a command and decodes its answer into result, unless that is nil.
// It returns an *Error, a *limit.Error, ErrClosed or the cause of ctx's end.
func (s Session) Call(ctx context.Context, method string, params Params, result any) error {
	c, answer := s.conn, make(chan message, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = answer
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, id)
	}()

	data, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{id, s.id, method, params})
	if err != nil {
		return err
	}
	data = append(data, 0)
	for outbox := c.outbox; ; outbox = nil {
		select {
		case outbox <- data:
		case m := <-answer:
			return m.decode(method, result)
		case <-c.closed:
			return ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (m message) decode(method string, result any) error {
	switch {
	case m.tooLong:
		return limit.Exceeded("bytes in a rendered page", limit.BrowserMessage)
	case m.Error != nil:
		return &Error{Method: method, Code: m.Error.Code}
	case result == nil:
		return nil
	}
	return json.Unmarshal(m.Result, result)
}

// Command is a command whose answer does not matter.
type Command struct {
	Method string
	Params Params
}

// Run runs commands in order, up to the first that fails.
func (s Session) Run(ctx context.Context, commands ...Command) error {
	for _, command := range commands {
		if err := s.Call(ctx, command.Method, command.Params, nil); err != nil {
			return err
		}
	}
	return nil
}
