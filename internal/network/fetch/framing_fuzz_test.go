package fetch

import (
	"bytes"
	"io"
	"net/http"
	"testing"
)

// What is passed on is the response as it came, and nothing that follows it.
func FuzzPassResponse(f *testing.F) {
	f.Add([]byte("HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nabSURPLUS"))
	f.Add([]byte("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nB: c\r\n\r\nHTTP/1.1 200 OK\r\n"))
	f.Add([]byte("HTTP/1.0 304 Not Modified\n\na"))
	pass := func(from []byte) ([]byte, error) {
		var to bytes.Buffer
		err := newResponseReader(io.MultiReader(bytes.NewReader(from[:len(from)/2]), bytes.NewReader(from[len(from)/2:])), &to).passResponse(http.MethodGet)
		return to.Bytes(), err
	}
	f.Fuzz(func(t *testing.T, sent []byte) {
		passed, err := pass(sent)
		if !bytes.HasPrefix(sent, passed) {
			t.Fatalf("passed %q", passed)
		}
		if again, errAgain := pass(passed); err == nil && (errAgain != nil || !bytes.Equal(again, passed)) {
			t.Fatalf("%q is not one whole response: %v", passed, errAgain)
		}
	})
}
