package fetch

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"

	"example.com/plainview/internal/base/limit"
)

// framedConn is an HTTP/1 connection from which only one response for each request
// can be read. Any other byte ends it. net/http would write such bytes to the
// process's global logger, where an agent may read them unscanned.
type framedConn struct {
	net.Conn
	responses *io.PipeReader

	next atomic.Pointer[string] // the method of a request that is about to be written
	sent chan string            // that of a request whose response may be read
}

func frame(conn net.Conn) net.Conn {
	r, w := io.Pipe()
	c := &framedConn{Conn: conn, responses: r, sent: make(chan string, 1)}
	go func() { w.CloseWithError(c.passResponses(w)) }()
	return c
}

// expect announces a request. It counts from its first byte, since net/http
// awaits no response before that.
func (c *framedConn) expect(method string) { c.next.Store(&method) }

func (c *framedConn) Write(p []byte) (int, error) {
	if method := c.next.Swap(nil); method != nil {
		c.sent <- *method
	}
	return c.Conn.Write(p)
}

func (c *framedConn) Read(p []byte) (int, error) { return c.responses.Read(p) }

func (c *framedConn) Close() error { return errors.Join(c.responses.Close(), c.Conn.Close()) }

// passResponses finds each response's end with net/http's own parser, and passes
// on exactly the bytes that it consumed.
func (c *framedConn) passResponses(to io.Writer) error {
	in := newResponseReader(c.Conn, to)
	for {
		if _, err := in.parser.Peek(1); err != nil {
			return err
		}
		select {
		case method := <-c.sent:
			if err := in.passResponse(method); err != nil {
				return err
			}
		default:
			return io.EOF
		}
		if in.parser.Buffered() > 0 {
			return io.EOF
		}
	}
}

// responseReader keeps what its parser has read until that is known to belong to a response.
type responseReader struct {
	from    io.Reader
	to      io.Writer
	parser  *bufio.Reader
	pending bytes.Buffer
}

func newResponseReader(from io.Reader, to io.Writer) *responseReader {
	r := &responseReader{from: from, to: to}
	r.parser = bufio.NewReader(r)
	return r
}

func (r *responseReader) Read(p []byte) (int, error) {
	if r.pending.Len() > limit.HeaderBytes {
		return 0, errors.New("the headers are too long")
	}
	n, err := r.from.Read(p)
	r.pending.Write(p[:n])
	return n, err
}

// Write is given a body as it is parsed, and passes on the bytes that it was made from.
func (r *responseReader) Write(p []byte) (int, error) { return len(p), r.passParsed() }

func (r *responseReader) passParsed() error {
	parsed := r.pending.Next(r.pending.Len() - r.parser.Buffered())
	if len(parsed) == 0 {
		return nil
	}
	_, err := r.to.Write(parsed)
	return err
}

// passResponse passes any interim responses, and then the final one.
func (r *responseReader) passResponse(method string) error {
	for {
		resp, err := http.ReadResponse(r.parser, &http.Request{Method: method}) //nolint:bodyclose // closing would only read on
		if err != nil {
			return err
		}
		if err := r.passParsed(); err != nil {
			return err
		}
		if resp.StatusCode == http.StatusSwitchingProtocols {
			return io.EOF
		}
		if resp.StatusCode/100 != 1 {
			if _, err := io.Copy(r, resp.Body); err != nil {
				return err
			}
			return r.passParsed() // the last chunk and any trailers
		}
	}
}
