package browser

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/plainview/internal/test/testenv"
)

// ownTemp gives the test a temporary folder whose name marks its processes. It
// is short because Chromium puts a socket there.
func ownTemp(t *testing.T) string {
	dir, err := os.MkdirTemp("", "pv")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	t.Setenv("TMPDIR", dir)
	return dir
}

// processesIn returns the command lines that name dir, by process id.
func processesIn(dir string) map[int]string {
	found := map[int]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(dir+"/"+profilePrefix)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found[pid] = string(line)
		}
	}
	return found
}

func wantNothingLeft(t *testing.T, dir string) {
	t.Helper()
	if !eventually(func() bool { return len(processesIn(dir)) == 0 }) {
		t.Errorf("processes are left: %v", processesIn(dir))
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("files are left: %v", files)
	}
}

func TestRestartAndClose(t *testing.T) {
	dir, goroutines := ownTemp(t), runtime.NumGoroutine()
	t.Setenv("HOME", dir) // where a download would land
	b := ownBrowser(t)
	wantNothingLeft(t, dir) // it starts lazily

	result := spin(t.Context(), b)
	for pid, line := range processesIn(dir) {
		if strings.Contains(line, "--headless") && !strings.Contains(line, "--type=") {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	if err := <-result; err == nil {
		t.Error("a page outlived its browser")
	}
	if got := seen(render(t, b, `<a id=a href="data:,x" download=x>Again</a><script>a.click()</script>`, nil)); got != "Again" {
		t.Errorf("saw %q after a restart", got)
	}

	result = spin(t.Context(), b)
	if err := b.Close(); err != nil || <-result == nil {
		t.Errorf("closing gave %v, or the page did not fail", err)
	}
	if _, err := b.Render(t.Context(), pageOf(""), nil); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed browser gave %v", err)
	}
	wantNothingLeft(t, dir)
	if !eventually(func() bool { return runtime.NumGoroutine() <= goroutines }) {
		t.Errorf("%d goroutines became %d", goroutines, runtime.NumGoroutine())
	}
}

func TestKilledParent(t *testing.T) {
	const asParent = "PLAINVIEW_TEST_AS_PARENT"
	b := ownBrowser(t)
	if os.Getenv(asParent) != "" {
		result := spin(context.Background(), b)
		fmt.Println("spinning")
		t.Fatal(<-result)
	}
	dir := ownTemp(t)
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledParent$")
	parent.Env = append(os.Environ(), asParent+"=1")
	out, err := parent.StdoutPipe()
	if err == nil {
		err = parent.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "spinning\n" || len(processesIn(dir)) == 0 {
		t.Fatalf("the parent said %q", line)
	}
	profiles := func() int {
		sweepProfiles()
		found, _ := filepath.Glob(filepath.Join(dir, profilePrefix+"*"))
		return len(found)
	}
	if profiles() != 1 {
		t.Error("a living profile was swept")
	}
	_ = parent.Process.Kill()
	_ = parent.Wait()
	eventually(func() bool { return len(processesIn(dir)) == 0 })
	profiles()
	wantNothingLeft(t, dir)
}

func TestTheCommandCleansUp(t *testing.T) {
	program, binary := testenv.Program(t, "chromium"), testenv.Binary(t)
	running := make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/running" {
			running <- struct{}{}
		}
		fmt.Fprint(w, `<!doctype html><img src=running onerror="for (;;);">`)
	}))
	defer server.Close()
	dir := ownTemp(t)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		cmd := exec.CommandContext(t.Context(), binary, "--render", "--chromium", program, "--allow-private", server.Listener.Addr().String(), server.URL)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		select {
		case <-running:
		case err := <-ended:
			t.Fatalf("the page never ran: %v", err)
		}
		_ = cmd.Process.Signal(sig)
		if <-ended == nil {
			t.Errorf("%v: an interrupted command succeeded", sig)
		}
		wantNothingLeft(t, dir)
	}
}
