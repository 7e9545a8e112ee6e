//go:build !unix

package mcpproxy

import (
	"os"
	"os/exec"
)

func ownGroup(*exec.Cmd) {}

// Windows has no signal that asks a process to end.
func terminate(*os.Process) {}

func kill(p *os.Process) { _ = p.Kill() }
