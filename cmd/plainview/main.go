// Command plainview fetches pages for an LLM agent, and prints what a person
// would see, as Markdown, scanned and fenced as data.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// The exit statuses. With several inputs, the highest counts.
const (
	statusDelivered = 0
	statusFailed    = 1
	statusBlocked   = 2
)

// exitStatus ends a command that has already said why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(run()) }

func run() int {
	// A signal cancels the work, so that browsers and child processes are cleaned
	// up. A second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	// For the same reason, a closed pipe is an error and not sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	err := rootCommand().ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, syscall.EPIPE) {
		return statusFailed
	}
	return report(os.Stderr, err, "")
}

// stdin returns standard input as a reader that gives up when ctx ends.
func stdin(ctx context.Context) io.ReadCloser {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, os.Stdin)
		w.CloseWithError(err)
	}()
	return r
}
