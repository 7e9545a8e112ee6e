package fetch_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/test/testenv"
)

var echoHost = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "host "+r.Host) })

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// tlsServer has a certificate for example.com.
func tlsServer(t *testing.T) (server *httptest.Server, caFile string) {
	server = httptest.NewUnstartedServer(echoHost)
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, writeFile(t, "my roots.pem", "\ufeff"+string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
}

func port(server *httptest.Server) string {
	return fmt.Sprint(server.Listener.Addr().(*net.TCPAddr).Port)
}

// loopbackNames resolves two names to 127.0.0.1, which no proxy could do itself.
func loopbackNames(t *testing.T) *testenv.Internet {
	names := testenv.NewInternet(t, nil)
	names.Answer("example.com", "127.0.0.1")
	names.Answer("other.example", "127.0.0.1")
	return names
}

func wantKind(t *testing.T, err error, kind fetch.Kind, words string) {
	t.Helper()
	if f, ok := errors.AsType[*fetch.Failure](err); !ok || f.Kind != kind || !strings.Contains(f.Message+f.Hint, words) {
		t.Errorf("got %#v, want %s with %q", err, kind, words)
	}
}

func TestTLSIsVerifiedAgainstTheName(t *testing.T) {
	server, caFile := tlsServer(t)
	plain := httptest.NewServer(echoHost)
	defer plain.Close()
	right, wrong, noTLS := "example.com:"+port(server), "other.example:"+port(server), "example.com:"+port(plain)
	open := policy.Config{AllowPrivate: []string{right, wrong, noTLS}}

	trusting := newClient(t, open, fetch.Options{Resolver: loopbackNames(t), CAFile: caFile})
	if doc, err := get(t.Context(), trusting.NewSession(), "https://"+right); err != nil || string(doc.Body) != "host "+right {
		t.Errorf("got %+v, %v", doc, err)
	}
	_, err := get(t.Context(), trusting.NewSession(), "https://"+wrong)
	wantKind(t, err, fetch.TLS, "another host")
	_, err = get(t.Context(), trusting.NewSession(), "https://"+noTLS)
	wantKind(t, err, fetch.TLS, "handshake")
	_, err = get(t.Context(), newClient(t, open, fetch.Options{Resolver: loopbackNames(t)}).NewSession(), "https://"+right)
	wantKind(t, err, fetch.TLS, "--ca-file")
}

func tinyproxy(t *testing.T) (address string) {
	program := testenv.Program(t, "tinyproxy")
	address = testenv.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	config := writeFile(t, "tinyproxy.conf", "Port "+port+"\nListen 127.0.0.1\nTimeout 60\nBasicAuth ada s3cret\n")
	testenv.Daemon(t, exec.Command(program, "-d", "-c", config), address)
	return address
}

func microsocks(t *testing.T) (address string) {
	program := testenv.Program(t, "microsocks")
	address = testenv.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	testenv.Daemon(t, exec.Command(program, "-i", "127.0.0.1", "-p", port, "-u", "ada", "-P", "s3cret"), address)
	return address
}

func TestRealProxies(t *testing.T) {
	secure, caFile := tlsServer(t)
	plain := httptest.NewServer(echoHost)
	defer plain.Close()
	open := policy.Config{AllowPrivate: []string{"example.com:" + port(secure), "example.com:" + port(plain), "localhost:" + port(plain)}}

	for scheme, start := range map[string]func(*testing.T) string{"http": tinyproxy, "socks5": microsocks} {
		t.Run(scheme, func(t *testing.T) {
			address := start(t)
			options := fetch.Options{
				Proxy: scheme + "://ada:s3cret@" + address, CAFile: caFile, Resolver: loopbackNames(t),
				Dial: func(ctx context.Context, network, to string) (net.Conn, error) {
					if to != address {
						t.Errorf("went around the proxy to %s", to)
					}
					return new(net.Dialer).DialContext(ctx, network, address)
				},
			}
			for _, url := range []string{"https://example.com:" + port(secure), "http://example.com:" + port(plain)} {
				s := newClient(t, open, options).NewSession()
				if doc, err := get(t.Context(), s, url); err != nil || !strings.HasPrefix(string(doc.Body), "host example.com") || s.Unpinned() {
					t.Errorf("%s: got %+v, %v", url, doc, err)
				}
			}

			wrongPassword := options
			wrongPassword.Proxy = scheme + "://ada:guess@" + address
			_, err := get(t.Context(), newClient(t, open, wrongPassword).NewSession(), "http://example.com:"+port(plain))
			wantKind(t, err, fetch.Proxy, "password")

			// Our resolver does not know localhost, so only the proxy can have looked it up.
			options.ProxyResolves = true
			s := newClient(t, open, options).NewSession()
			if _, err := get(t.Context(), s, "http://localhost:"+port(plain)); err != nil || !s.Unpinned() {
				t.Errorf("unpinned is %v: %v", s.Unpinned(), err)
			}
			for _, host := range []string{"localhost", "127.0.0.1"} {
				_, err = get(t.Context(), newClient(t, policy.Config{}, options).NewSession(), "http://"+host+":"+port(plain))
				wantError(t, err, "non-public address")
			}
		})
	}
}

func TestProxyVariablesAreNotObeyed(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://8.8.4.4:3128")
	client, internet := offline(t, policy.Config{}, echoHost)
	if _, err := get(t.Context(), client.NewSession(), "http://example.com/"); err != nil || fmt.Sprint(internet.Dials()) != "["+public+":80]" {
		t.Errorf("dialled %v: %v", internet.Dials(), err)
	}
}

// dnsServer answers every A query with addr.
func dnsServer(t *testing.T, addr [4]byte) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		for buf := make([]byte, 1500); ; {
			n, from, err := conn.ReadFrom(buf)
			var m dnsmessage.Message
			if err != nil || m.Unpack(buf[:n]) != nil {
				return
			}
			m.Response, m.RecursionAvailable = true, true
			if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: addr}}}
			}
			reply, _ := m.Pack()
			_, _ = conn.WriteTo(reply, from)
		}
	}()
	return conn.LocalAddr().String()
}

func TestAChosenResolversAnswerIsChecked(t *testing.T) {
	for addr, want := range map[[4]byte]string{{93, 184, 215, 14}: "<nil> [" + public + ":80]", {10, 0, 0, 1}: "non-public address []"} {
		resolver, err := fetch.NewResolver(dnsServer(t, addr))
		if err != nil {
			t.Fatal(err)
		}
		internet := testenv.NewInternet(t, echoHost)
		_, err = get(t.Context(), newClient(t, policy.Config{}, fetch.Options{Resolver: resolver, Dial: internet.Dial}).NewSession(), "http://site.example/")
		if got := fmt.Sprint(err, " ", internet.Dials()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
