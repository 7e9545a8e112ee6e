package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"example.com/plainview/internal/visibility/browser/cdp"
)

// process is one running Chromium. It exits by itself when its pipe closes, so
// it does not outlive a parent that is killed.
type process struct {
	conn *cdp.Conn
	// stop kills the process tree and deletes the profile.
	stop func() error
}

func startProcess(path string, network []string) (*process, error) {
	sweepProfiles()
	prof, err := newProfile()
	if err != nil {
		return nil, fmt.Errorf("making a browser profile: %w", err)
	}
	// The program is the operator's choice, and no page reaches its arguments.
	cmd := exec.Command(path, append(flags(prof.dataDir()), network...)...)
	// Crash reports and caches go here whatever the data folder is.
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+prof.dir, "XDG_CACHE_HOME="+prof.dir, "XDG_DATA_HOME="+prof.dir)
	answers, commands, err := startWithPipes(cmd)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the browser: %w", err), prof.remove())
	}
	conn := cdp.New(answers, commands)
	return &process{conn: conn, stop: sync.OnceValue(func() error {
		killTree(cmd.Process)
		_ = cmd.Wait() // it was killed
		closeAll(answers, commands)
		<-conn.Closed()
		return prof.remove()
	})}, nil
}

// startWithPipes starts cmd and returns our ends of its debugging pipes.
func startWithPipes(cmd *exec.Cmd) (answers, commands *os.File, err error) {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		closeAll(theirCommands, commands)
		return nil, nil, err
	}
	defer closeAll(theirCommands, theirAnswers)
	if err = prepare(cmd, theirCommands, theirAnswers); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(answers, commands)
		return nil, nil, err
	}
	return answers, commands, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

func (p *process) alive() bool {
	select {
	case <-p.conn.Closed():
		return false
	default:
		return true
	}
}
