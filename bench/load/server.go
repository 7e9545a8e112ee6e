package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// server is a running plainview serve.
type server struct {
	url, token string
	cmd        *exec.Cmd
	logEnded   chan struct{}
}

func startServer(binary, origin string, flags []string) (*server, error) {
	s := &server{token: rand.Text(), logEnded: make(chan struct{})}
	s.cmd = exec.Command(binary, append([]string{"serve", "--listen", "127.0.0.1:0", "--allow-private", origin}, flags...)...)
	s.cmd.Env = []string{"PLAINVIEW_TOKEN=" + s.token} // and none of the user's settings
	stderr, err := s.cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	log := bufio.NewReader(stderr)
	line, _ := log.ReadBytes('\n')
	go func() {
		defer close(s.logEnded)
		_, _ = io.Copy(io.Discard, log)
	}()
	var listening struct{ Address string }
	if json.Unmarshal(line, &listening) != nil || listening.Address == "" {
		_ = s.stop()
		return nil, fmt.Errorf("the server did not start: %s", line)
	}
	s.url = "http://" + listening.Address
	return s, nil
}

func (s *server) stop() error {
	_ = s.cmd.Process.Signal(os.Interrupt) // Wait tells if it has already died
	<-s.logEnded
	if err := s.cmd.Wait(); err != nil {
		return fmt.Errorf("the server: %w", err)
	}
	return nil
}

func cpuTime(ended *exec.Cmd) time.Duration {
	return ended.ProcessState.UserTime() + ended.ProcessState.SystemTime()
}

// megabytes returns a field of the process's status, or 0 if there is none.
func megabytes(cmd *exec.Cmd, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	_, value, _ := strings.Cut(string(status), field+":")
	var kibibytes int
	_, _ = fmt.Sscan(value, &kibibytes)
	return kibibytes * 1024 / 1e6
}
