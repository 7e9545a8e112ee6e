//go:build unix

package mcpproxy

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup lets a signal reach the real server behind a launcher such as npx.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func terminate(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
