package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// patience is how long a server gets to end by itself, and again after a signal.
const patience = 1500 * time.Millisecond

// A process is the wrapped server.
type process struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *os.File
	exited chan struct{}
	status error // set when exited is closed
}

// start hands the server our standard error, which hosts keep as its log.
func start(command []string) (*process, error) {
	p := &process{cmd: exec.Command(command[0], command[1:]...), exited: make(chan struct{})}
	// A pipe of our own, because Wait would close StdoutPipe's with the last reply unread.
	output, serverOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = serverOutput.Close() }()
	p.output, p.cmd.Stdout, p.cmd.Stderr = output, serverOutput, os.Stderr
	ownGroup(p.cmd)
	if p.input, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the server: %w", err), output.Close())
	}
	go func() {
		p.status = p.cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// stop ends the server in the steps that MCP asks of a client, and whatever it
// started with it. It does not wait for the first step if ctx has ended.
func (p *process) stop(ctx context.Context) {
	_ = p.input.Close()
	waitFor(ctx, p.exited)
	terminate(p.cmd.Process)
	waitFor(context.Background(), p.exited)
	kill(p.cmd.Process)
	<-p.exited
}

func waitFor(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(patience):
	}
}
