package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/plainview/internal/test/testenv"
)

const serverName, serverToken = "plainview.example.com", "a-token-for-tests"

// teamClient reaches a loopback server as if by its public name.
type teamClient struct{}

func (teamClient) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Host = serverName
	r.Header.Set("Authorization", "Bearer "+serverToken)
	return http.DefaultTransport.RoundTrip(r)
}

func startReplica(t *testing.T, site string) (address string, process *os.Process) {
	address = testenv.FreeAddress(t)
	cmd := exec.Command(testenv.Binary(t), "serve", "--listen", address, "--public-host", serverName, "--allow-private", site, "--crawl-delay", "1ms")
	cmd.Env = []string{"PLAINVIEW_TOKEN=" + serverToken}
	testenv.Daemon(t, cmd, address)
	return address, cmd.Process
}

// startNginx runs the file that is shipped, with other ports.
func startNginx(t *testing.T, nginx, first, second string) (url string) {
	shipped, err := os.ReadFile(filepath.Join(testenv.Root(), "deploy", "nginx.conf"))
	if err != nil {
		t.Fatal(err)
	}
	dir, address := t.TempDir(), testenv.FreeAddress(t)
	config := "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path temp;\n"
	}
	config += strings.NewReplacer("127.0.0.1:8377", first, "127.0.0.1:8378", second, "127.0.0.1:8080", address).Replace(string(shipped)) + "}"
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Daemon(t, exec.Command(nginx, "-p", dir, "-c", "nginx.conf", "-e", "stderr"), address)
	return "http://" + address
}

// readInParts pages through url by REST, and calls between after each part.
func readInParts(t *testing.T, server, url string, length int, between func()) (text string) {
	askedAgain := false
	for start := new(0); start != nil; between() {
		body := fmt.Sprintf(`{"url": %q, "start_index": %d, "max_length": %d}`, url, *start, length)
		resp, err := (&http.Client{Transport: teamClient{}}).Post(server+"/v1/fetch", "application/json", strings.NewReader(body))
		if err != nil {
			t.Error(err)
			return text
		}
		var part struct {
			Text string
			Next *int `json:"next_start"`
		}
		err = json.NewDecoder(resp.Body).Decode(&part)
		_ = resp.Body.Close()
		// nginx cannot repeat a request whose answer it has begun to pass on, so the
		// client must. Only one replica dies, so once is enough.
		if errors.Is(err, io.ErrUnexpectedEOF) && !askedAgain {
			askedAgain = true
			continue
		}
		if err != nil || part.Text == "" {
			t.Errorf("at %d: %s, %v", *start, resp.Status, err)
		}
		text, start = text+part.Text, part.Next
	}
	return text
}

func TestTwoReplicasBehindNginxWhileOneIsKilled(t *testing.T) {
	nginx, site := testenv.Program(t, "nginx"), debianHandbook(t)
	first, doomed := startReplica(t, site.Listener.Addr().String())
	second, survivor := startReplica(t, site.Listener.Addr().String())
	front, page := startNginx(t, nginx, first, second), site.URL+"/sect.apt-get.html"
	whole := readInParts(t, "http://"+second, page, 1e6, func() {})

	progress := make(chan float64, 100)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Progress },
	})
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: front + "/mcp", HTTPClient: &http.Client{Transport: teamClient{}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	_, before := crawlSite(t, session, map[string]any{"url": site.URL, "max_pages": 2})
	for _, want := range []float64{1, 2} {
		select {
		case got := <-progress:
			if got != want {
				t.Errorf("progress %v, want %v", got, want)
			}
		case <-time.After(30 * time.Second):
			t.Fatal("no progress came")
		}
	}

	// The replica dies with the readers in mid-page, and some in mid-request.
	const killAt = 12
	var parts atomic.Int32
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			got := readInParts(t, front, page, 2000, func() {
				if parts.Add(1) == killAt {
					_ = doomed.Kill()
				}
			})
			if got != whole {
				t.Errorf("the parts make %d bytes, and the whole has %d", len(got), len(whole))
			}
		})
	}
	readers.Wait()
	if parts.Load() < 3*killAt {
		t.Errorf("only %d parts were read", parts.Load())
	}

	// The same MCP client goes on too.
	if _, after := crawlSite(t, session, map[string]any{"url": site.URL, "max_pages": 2, "skip_pages": 1}); len(after) != 2 || after[0] != before[1] {
		t.Errorf("%v does not continue %v", after, before)
	}
	if text, isError := fetchURL(t, session, map[string]any{"url": page, "start_index": 5000}); isError || !strings.Contains(text, "Characters 5000-") {
		t.Errorf("got %.200s", text)
	}
	if err := survivor.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if state, err := survivor.Wait(); err != nil || !state.Success() {
		t.Errorf("the server did not end cleanly: %v, %v", state, err)
	}
}
