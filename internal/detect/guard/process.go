package guard

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// protocol is the version of the JSON Lines that docs/guard.md describes.
const protocol = 1

const runnerName = "plainview-guard"

// RunnerVariable names a runner to use in place of the one that would be found.
const RunnerVariable = "PLAINVIEW_GUARD_RUNNER"

// findRunner looks beside this executable before PATH, since pip puts both in
// one folder, and hosts start us without activating its environment.
func findRunner() (string, error) {
	if named := os.Getenv(RunnerVariable); named != "" {
		return named, nil
	}
	candidates := []string{runnerName}
	if self, err := os.Executable(); err == nil {
		candidates = []string{filepath.Join(filepath.Dir(self), runnerName), runnerName}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", &Error{runnerName + ` is not installed: run pip install ".[guard]" in a checkout of plainview, and put it on PATH`}
}

// process is one run of the runner.
type process struct {
	kill     context.CancelFunc
	requests io.Writer
	replies  *bufio.Scanner
	exited   chan struct{}
	status   error // set when exited is closed
}

type reply struct {
	Protocol int       `json:"protocol"`
	Scores   []float64 `json:"scores"`
	Error    string    `json:"error"`
}

// start has no deadline, since a download takes what it takes.
func start(ctx context.Context, command []string) (*process, error) {
	p, err := launch(ctx, command)
	if err != nil {
		return nil, &Error{err.Error()}
	}
	greeting, err := p.receive()
	if err == nil && greeting.Protocol != protocol {
		err = &Error{fmt.Sprintf("%s speaks protocol %d, not %d: install both from one release", runnerName, greeting.Protocol, protocol)}
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func launch(ctx context.Context, command []string) (*process, error) {
	// A pipe of our own, because Wait would close StdoutPipe's with the last words unread.
	output, childOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = childOutput.Close() }()
	ctx, kill := context.WithCancel(ctx)
	// Closing ends a read even if a wrapper script's child keeps the pipe open.
	context.AfterFunc(ctx, func() { _ = output.Close() })
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = childOutput, os.Stderr
	requests, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	p := &process{kill: kill, requests: requests, replies: bufio.NewScanner(output), exited: make(chan struct{})}
	go func() {
		p.status = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) isRunning() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) stop() {
	p.kill()
	<-p.exited
}

func (p *process) score(texts []string, patience time.Duration) ([]float64, error) {
	watchdog := time.AfterFunc(patience, p.kill)
	// A write fails only if the process has ended, which the read then reports.
	_ = json.NewEncoder(p.requests).Encode(map[string][]string{"texts": texts})
	r, err := p.receive()
	switch {
	case !watchdog.Stop():
		return nil, &Error{fmt.Sprintf("no answer in %v", patience)}
	case err != nil:
		return nil, err
	case len(r.Scores) != len(texts) || slices.ContainsFunc(r.Scores, func(s float64) bool { return s < 0 || s > 1 }):
		return nil, &Error{runnerName + " did not give a score from 0 to 1 for each text"}
	}
	return r.Scores, nil
}

func (p *process) receive() (reply, error) {
	if !p.replies.Scan() && !errors.Is(p.replies.Err(), bufio.ErrTooLong) {
		return reply{}, p.ending()
	}
	var r reply
	if json.Unmarshal(p.replies.Bytes(), &r) != nil {
		return r, &Error{runnerName + " wrote something other than a reply"}
	}
	if r.Error != "" {
		return r, &Error{r.Error}
	}
	return r, nil
}

// ending describes a process whose output has closed.
func (p *process) ending() error {
	select {
	case <-p.exited:
		if p.status != nil {
			return &Error{fmt.Sprintf("%s ended (%v)", runnerName, p.status)}
		}
	case <-time.After(time.Second):
	}
	return &Error{runnerName + " ended"}
}
