package fetch_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/test/testenv"
)

// trust returns a CA file with the certificate of a started test server.
func trust(t *testing.T, server *httptest.Server) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Each reply is cut at a random place, so that the surplus comes with it or after it.
func TestBytesAfterAResponseReachNoLogger(t *testing.T) {
	stderr := testenv.CaptureStderr(t)
	certified := httptest.NewTLSServer(nil)
	defer certified.Close()

	random := rand.New(rand.NewPCG(1, 1))
	for _, scheme := range []string{"http", "https"} {
		for reply, want := range map[string]string{
			"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nseen":                                    "seen",
			"HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nseen":          "seen",
			"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nseen\r\n0\r\nA: b\r\n\r\n": "seen",
			"HTTP/1.1 204 No Content\r\nContent-Length: 9\r\n\r\n":                                "",
			"HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 0\r\n\r\n":                      "",
			"": "",
		} {
			for range 4 {
				sent := reply + "SURPLUS"
				cut := []int{len(reply), random.IntN(len(sent))}[random.IntN(2)]
				var served sync.WaitGroup
				client := newClient(t, policy.Config{}, fetch.Options{CAFile: trust(t, certified), Resolver: answer{}, Dial: func(context.Context, string, string) (net.Conn, error) {
					ours, theirs := net.Pipe()
					served.Go(func() {
						defer func() { _ = theirs.Close() }()
						conn := theirs
						if scheme == "https" {
							conn = tls.Server(theirs, &tls.Config{Certificates: certified.TLS.Certificates, SessionTicketsDisabled: true})
						}
						if reply != "" { // otherwise the server speaks first
							_, _ = http.ReadRequest(bufio.NewReader(conn))
						}
						_, _ = io.WriteString(conn, sent[:cut])
						_, _ = io.WriteString(conn, sent[cut:])
						_ = conn.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
						_, _ = io.Copy(io.Discard, conn)
					})
					return ours, nil
				}})
				doc, err := get(t.Context(), client.NewSession(), scheme+"://example.com/")
				if want != "" && (err != nil || string(doc.Body) != want) {
					t.Errorf("%s %q: got %v", scheme, reply, err)
				}
				served.Wait()
			}
		}
	}
	if logged := stderr(); logged != "" {
		t.Errorf("logged %s", logged)
	}
}

func TestConnectionsAreReusedInBothProtocols(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintln(w, r.ProtoMajor, r.RequestURI, r.RemoteAddr, strings.Repeat("a", 50_000))
		}))
		server.EnableHTTP2 = http2
		server.StartTLS()
		defer server.Close()
		client := newClient(t, policy.Config{AllowPrivate: []string{server.Listener.Addr().String()}}, fetch.Options{CAFile: trust(t, server)})
		bodies := map[string]bool{}
		for range 3 {
			doc, err := get(t.Context(), client.NewSession(), server.URL)
			if err != nil || (doc.Body[0] == '2') != http2 {
				t.Fatalf("HTTP/2 %t: %v", http2, err)
			}
			bodies[string(doc.Body)] = true
		}
		if len(bodies) != 1 {
			t.Errorf("HTTP/2 %t: %d connections", http2, len(bodies))
		}
	}
}

// answer resolves every name to a public address.
type answer struct{}

func (answer) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr(public)}, nil
}

func TestAStrayPercentIsSentAsWritten(t *testing.T) {
	lines := make(chan string, 1)
	client := newClient(t, policy.Config{}, fetch.Options{Resolver: answer{}, Dial: func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go func() {
			line, _ := bufio.NewReader(theirs).ReadString('\n')
			lines <- line
			_ = theirs.Close()
		}()
		return ours, nil
	}})
	_, _ = get(t.Context(), client.NewSession(), "http://example.com/100%.txt?a=%")
	if got := <-lines; got != "GET /100%.txt?a=% HTTP/1.1\r\n" {
		t.Errorf("got %q", got)
	}
}
