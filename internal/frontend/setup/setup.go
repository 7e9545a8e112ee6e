// Package setup wires plainview into agent hosts, and takes it out again. It
// plans every step before it takes any, and touches only entries of its own.
package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Hosts lists the hosts that can be set up.
var Hosts = []string{"claude-code", "claude-desktop", "cursor", "dsh"}

// Options says what to set up.
type Options struct {
	Executable string // the absolute path that hosts will run
	Undo       bool
	Profile    string // of DeepSeek Harness
}

// Step is a change to one file, or one command.
type Step struct {
	Target string
	// Lines show what is added (+) and removed (-). They hold nothing else of the
	// user's file, which may have secrets in it.
	Lines []string
	apply func(context.Context) error
}

// Apply makes the change.
func (s Step) Apply(ctx context.Context) error { return s.apply(ctx) }

// Plan returns the steps that remain, which are none if all is as o asks.
func Plan(host string, o Options) ([]Step, error) {
	switch host {
	case "claude-code":
		return planClaudeCode(o)
	case "dsh":
		return planDSH(o)
	}
	path, err := serversFile(host)
	if err != nil {
		return nil, err
	}
	return planFile(path, editServer(o))
}

// IsSetUp reports whether host is wired to a plainview, this one or another. It
// returns an error if the host's settings cannot be read, or name a program
// that is gone.
func IsSetUp(host string) (bool, error) {
	switch host {
	case "claude-code":
		return claudeCodeIsSetUp()
	case "dsh":
		return dshIsSetUp()
	}
	return hasServer(host)
}

// serversFile returns the file in which host lists its MCP servers.
func serversFile(host string) (string, error) {
	home, err := os.UserHomeDir()
	switch host {
	case "claude-code":
		return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), err
	case "claude-desktop":
		config, err := os.UserConfigDir()
		return filepath.Join(config, "Claude", "claude_desktop_config.json"), err
	case "cursor":
		return filepath.Join(home, ".cursor", "mcp.json"), err
	}
	return "", fmt.Errorf("host must be one of %s", strings.Join(Hosts, ", "))
}
