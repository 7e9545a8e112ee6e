package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
)

// Status is how a host's set-up stands.
type Status struct {
	Installed bool
	// Advice says what to run, if the set-up is incomplete or out of date.
	Advice string
}

// Inspect reports on a host's set-up. executable is this program, though the host
// may run another copy. An error means that the set-up is not in force.
func Inspect(name, executable string) (Status, error) {
	h, err := hostNamed(name)
	if err != nil {
		return Status{}, err
	}
	if name == "dsh" {
		return inspectDSH(executable)
	}
	if name == "claude-code" && claudePluginIsEnabled() {
		return Status{Installed: true}, h.obstacle()
	}
	installed, err := h.plan(Options{Undo: true, Executable: executable})
	if err != nil || len(installed) == 0 {
		return Status{}, err
	}
	program, err := h.program()
	if err != nil {
		return Status{}, fmt.Errorf("%w: run plainview setup %s", err, name)
	}
	if h.obstacle != nil {
		if err := h.obstacle(); err != nil {
			return Status{}, err
		}
	}
	pending, err := h.plan(Options{Executable: cmp.Or(program, executable)})
	switch {
	case errors.Is(err, errOtherProgram): // such as a container, which we cannot look into
		return Status{Installed: true}, nil
	case len(pending) > 0:
		return Status{true, "its set-up is incomplete or out of date: run plainview setup " + name}, err
	}
	return Status{Installed: true}, err
}

// Notes returns what is left for the user to know or do, once a plan has been carried out.
func Notes(name string, o Options) []string {
	if h, _ := hostNamed(name); o.Wrap && h.servers != nil {
		return h.servers.notWrapped()
	}
	switch status, err := Inspect(name, o.Executable); {
	case err != nil:
		return []string{err.Error()}
	case status.Advice != "":
		return []string{status.Advice}
	case name == "codex":
		return []string{"Codex runs a new or changed hook only once you trust it: start Codex, and review these under /hooks"}
	}
	return nil
}

func isGone(program string) bool {
	_, err := exec.LookPath(program)
	return err != nil
}
