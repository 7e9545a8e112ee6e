// Package setup wires plainview into agent hosts, and takes it out again. It
// plans every step before it takes any, and touches only entries of its own.
package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A host is a program that runs an agent.
type host struct {
	name string
	plan func(Options) ([]Step, error)
	// servers is where the host lists its MCP servers, or nil.
	servers *serverList
	// program returns what the host has been told to run, or "". If the host cannot
	// or will not run that, it returns an error too.
	program func() (string, error)
	// obstacle returns why a complete set-up is not in force. It may be nil.
	obstacle func() error
}

var hosts = []host{
	{"claude-code", planClaudeCode, &claudeServers, claudeServers.program, claudeObstacle},
	{"claude-desktop", desktopServers.plan, &desktopServers, desktopServers.program, nil},
	{"codex", planCodex, &codexServers, codexServers.program, codexObstacle},
	{"cursor", cursorServers.plan, &cursorServers, cursorServers.program, nil},
	{"dsh", planDSH, nil, nil, nil},
	{"gemini", planGemini, &geminiServers, geminiServers.program, geminiObstacle},
	{"opencode", planOpencode, &opencodeServers, opencodeProgram, nil},
}

// Hosts lists the hosts that can be set up.
func Hosts() (names []string) {
	for _, h := range hosts {
		names = append(names, h.name)
	}
	return names
}

func hostNamed(name string) (host, error) {
	i := slices.Index(Hosts(), name)
	if i < 0 {
		return host{}, fmt.Errorf("host must be one of %s", strings.Join(Hosts(), ", "))
	}
	return hosts[i], nil
}

// Options says what to set up.
type Options struct {
	Executable string // the absolute path that hosts will run
	Undo       bool
	// Wrap puts the host's other MCP servers behind `plainview wrap`, and changes nothing else.
	Wrap    bool
	Profile string // of DeepSeek Harness

	host string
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
func Plan(name string, o Options) ([]Step, error) {
	h, err := hostNamed(name)
	if err != nil {
		return nil, err
	}
	o.host = name
	switch {
	case !o.Wrap:
		return h.plan(o)
	case h.servers == nil:
		return nil, fmt.Errorf("%s needs no --wrap: its plugin sees every tool", name)
	}
	return h.servers.planWrappers(o)
}
