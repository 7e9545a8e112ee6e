package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/plainview/internal/detect/guard"
	"example.com/plainview/internal/test/testenv"
)

func TestASignalLeavesNoGuardRunning(t *testing.T) {
	binary := testenv.Binary(t)
	// This runner ignores its input closing, as a busy model does, so only a kill ends it.
	const hang = "echo $$ >&2; exec sleep 600\n"
	stages := map[string]string{"loading": hang, "scoring": `echo '{"protocol":1}'; read request; ` + hang}
	inputs := map[string]string{"clean": "<p>Tea is a drink.", "pipe": `{"id":1,"op":"clean","content":"<p>Tea is a drink."}` + "\n"}
	for stage, script := range stages {
		runner := filepath.Join(t.TempDir(), "runner")
		if err := os.WriteFile(runner, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		for command, input := range inputs {
			for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
				t.Run(fmt.Sprint(command, " ", stage, " ", sig), func(t *testing.T) {
					ctx, giveUp := context.WithTimeout(t.Context(), time.Minute)
					defer giveUp()
					cmd := exec.CommandContext(ctx, binary, command, "--guard", "--no-classifier")
					cmd.Env, cmd.Stdin = append(os.Environ(), guard.RunnerVariable+"="+runner), strings.NewReader(input)
					pid := startAndReadPID(t, cmd)
					_ = cmd.Process.Signal(sig)
					_ = cmd.Wait() // its status is for other tests
					if syscall.Kill(pid, 0) == nil {
						_ = syscall.Kill(pid, syscall.SIGKILL)
						t.Error("the guard outlived the command")
					}
				})
			}
		}
	}
}

func startAndReadPID(t *testing.T, cmd *exec.Cmd) int {
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	pid, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil {
		t.Fatalf("the guard never ran: %q", line)
	}
	return pid
}
