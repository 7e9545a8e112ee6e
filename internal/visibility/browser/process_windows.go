package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// prepare passes the pipes as inherited handles.
func prepare(cmd *exec.Cmd, commands, answers *os.File) error {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return nil
}

// killTree relies on Chromium's sandbox, whose job objects end with the browser.
func killTree(p *os.Process) { _ = p.Kill() }

// ownedByUs is always true, since each user has a temporary folder of their own.
func ownedByUs(os.FileInfo) bool { return true }
