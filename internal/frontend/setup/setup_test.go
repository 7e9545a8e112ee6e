package setup

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHome returns a program called plainview, in a home folder with an awkward name.
func newHome(t *testing.T) (executable string) {
	if runtime.GOOS == "windows" {
		t.Skip("uses a shell script and links")
	}
	home := filepath.Join(t.TempDir(), "Jo's $home")
	t.Setenv("HOME", home)
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "DSH_HOME", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	executable = filepath.Join(home, "plainview")
	write(t, executable, "#!/bin/sh\necho \"$@\"\n")
	return executable
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o750)))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func apply(t *testing.T, host string, o Options) {
	t.Helper()
	steps, err := Plan(host, o)
	must(t, err)
	for _, step := range steps {
		must(t, step.Apply(t.Context()))
	}
	if steps, err := Plan(host, o); len(steps) > 0 || err != nil {
		t.Errorf("%s: afterwards %+v remains, or %v", host, steps, err)
	}
}

// wantStatus takes "off", "on", or words of the advice or the error.
func wantStatus(t *testing.T, host, executable, want string) {
	t.Helper()
	got := "off"
	switch status, err := Inspect(host, executable); {
	case err != nil:
		got = err.Error()
	case status.Installed:
		got = cmp.Or(status.Advice, "on")
	}
	if got != want && (len(want) <= len("off") || !strings.Contains(got, want)) {
		t.Errorf("%s: got %q, want %q", host, got, want)
	}
}

func TestInspect(t *testing.T) {
	executable := newHome(t)
	for _, host := range Hosts() {
		wantStatus(t, host, executable, "off")
		if host == "dsh" {
			continue
		}
		apply(t, host, Options{Executable: executable})
		wantStatus(t, host, executable, "on")
		apply(t, host, Options{Executable: executable + "-gone"})
		wantStatus(t, host, executable, "a program that is gone")
		apply(t, host, Options{Undo: true})
		wantStatus(t, host, executable, "off")
	}
}

func TestClaudeDesktopFromTheWindowsStore(t *testing.T) {
	local := filepath.Dir(newHome(t))
	t.Setenv("LOCALAPPDATA", local)
	usual, err := desktopFiles("windows")
	must(t, err)
	packaged := filepath.Join(local, "Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming", "Claude", "claude_desktop_config.json")
	must(t, os.MkdirAll(filepath.Dir(packaged), 0o700))
	if got, _ := desktopFiles("windows"); len(usual) != 1 || !slices.Equal(got, []string{packaged, usual[0]}) {
		t.Errorf("got %q, and before the install %q", got, usual)
	}
}

func TestFilesAsPeopleKeepThem(t *testing.T) {
	executable := newHome(t)
	path := filepath.Join(filepath.Dir(executable), ".cursor", "mcp.json")
	dotfile := filepath.Join(filepath.Dir(executable), "dotfiles", "mcp.json")
	write(t, dotfile, "\ufeff{\r\n\t\"mcpServers\": {\"plainview\": {\"command\": \"/old/plainview\", \"args\": [\"mcp\", \"--strict\"]}}\r\n}")
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(dotfile, path)))

	apply(t, "cursor", Options{Executable: executable})
	got := read(t, dotfile)
	if !strings.Contains(got, executable) || !strings.Contains(got, "\r\n\t\t\t\t\"--strict\"\r\n") {
		t.Errorf("got %q", got)
	}
	if info, _ := os.Stat(dotfile); info.Mode().Perm()&0o700 != 0o700 {
		t.Errorf("the mode became %v", info.Mode())
	}

	for _, text := range []string{`[]`, `{"mcpServers":[]}`, `{} {}`, `{"mcpServers":{"plainview":{"command":"docker","args":["mcp","gateway"]}}}`} {
		write(t, dotfile, text)
		if _, err := Plan("cursor", Options{Executable: executable}); err == nil {
			t.Errorf("would overwrite %s", text)
		}
	}
}
