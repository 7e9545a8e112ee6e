//go:build unix

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// prepare passes the pipes as descriptors 3 and 4, and gives the browser a
// process group of its own.
func prepare(cmd *exec.Cmd, commands, answers *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, answers}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

// killTree must come before Wait, while the id cannot have been reused.
func killTree(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

func ownedByUs(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}
