package setup

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"example.com/plainview/internal/test/testenv"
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
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "DSH_HOME"} {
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

func TestIsSetUp(t *testing.T) {
	executable := newHome(t)
	want := func(host string, want bool) {
		t.Helper()
		if got, err := IsSetUp(host); got != want || err != nil {
			t.Errorf("%s: got %t, %v", host, got, err)
		}
	}
	want("dsh", false)
	for _, host := range []string{"claude-code", "claude-desktop", "cursor"} {
		want(host, false)
		apply(t, host, Options{Executable: executable})
		want(host, true)
		apply(t, host, Options{Executable: executable + "-gone"})
		if _, err := IsSetUp(host); err == nil {
			t.Errorf("%s: a missing program went unnoticed", host)
		}
		apply(t, host, Options{Undo: true})
		want(host, false)
	}

	settings, _ := claudeSettingsFile()
	write(t, settings, `{"enabledPlugins":{"plainview@plainview":true}}`)
	want("claude-code", true)
	if _, err := Plan("claude-code", Options{Executable: executable}); err == nil {
		t.Error("every hook would run twice")
	}
}

func TestHooksMatchThePlugin(t *testing.T) {
	executable := newHome(t)
	settings, _ := claudeSettingsFile()
	apply(t, "claude-code", Options{Executable: "plainview"})
	var got, want any
	must(t, json.Unmarshal([]byte(read(t, settings)), &got))
	must(t, json.Unmarshal([]byte(read(t, filepath.Join(testenv.Root(), "plugins/claude-code/hooks/hooks.json"))), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	write(t, settings, strings.ReplaceAll(read(t, settings), "claude-code", "claude-code --urls seen"))
	apply(t, "claude-code", Options{Executable: executable})
	hooks, err := readAt(settings, "hooks")
	must(t, err)
	_, commands, _ := withoutOwnHooks(hooks.get("Stop"))
	if out, err := exec.Command("sh", "-c", strings.Join(commands, ";")).Output(); string(out) != "hook claude-code --urls seen\n" {
		t.Errorf("%q printed %q, %v", commands, out, err)
	}
}

func TestFilesAsPeopleKeepThem(t *testing.T) {
	executable := newHome(t)
	path, _ := serversFile("cursor")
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

	for _, text := range []string{`[]`, `{"mcpServers":[]}`, `{} {}`, `{"mcpServers":{"plainview":{"command":"docker"}}}`} {
		write(t, dotfile, text)
		if _, err := Plan("cursor", Options{Executable: executable}); err == nil {
			t.Errorf("would overwrite %s", text)
		}
	}
}

// The plugin's own tests install into the real host. This one follows an upgrade.
func TestDSH(t *testing.T) {
	executable := newHome(t)
	home := filepath.Dir(executable)
	write(t, filepath.Join(home, "dsh"), `#!/bin/sh
mkdir -p "$HOME/.dsh/profiles/$3" && cd "$HOME/.dsh/profiles/$3" || exit 1
case $4 in
add) tar xzf "$5" && printf '{"dependencies":{"dsh-plainview":"file:%s"}}' "$5" >package.json ;;
remove) test "$5" = dsh-plainview && echo '{}' >package.json ;;
esac`)
	t.Setenv("PATH", home+string(os.PathListSeparator)+os.Getenv("PATH"))
	packages := filepath.Join(home, ".dsh", "plainview", "web")

	for _, version := range []string{"one", "two"} {
		write(t, executable, "#!/bin/sh\necho "+version)
		apply(t, "dsh", Options{Executable: executable, Profile: "web"})
		out, err := exec.Command(filepath.Join(home, ".dsh/profiles/web/package/bin/plainview")).Output()
		kept, _ := os.ReadDir(packages)
		if set, _ := IsSetUp("dsh"); !set || string(out) != version+"\n" || len(kept) != 1 {
			t.Errorf("version %s printed %q, %v; set up: %t; packages: %v", version, out, err, set, kept)
		}
	}
	apply(t, "dsh", Options{Undo: true, Profile: "web"})
	if _, err := os.Stat(packages); err == nil {
		t.Error("the package was left behind")
	}
}

func FuzzObject(f *testing.F) {
	f.Add(`{"b":1e999,"a":{"\u00e9":[null]},"b":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		o, err := parseObject([]byte(text))
		if err != nil || len(o) == 0 {
			return
		}
		var got, want map[string]json.RawMessage
		if errors.Join(json.Unmarshal(o.json(), &got), json.Unmarshal([]byte(text), &want)) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %s", text, o.json())
		}
	})
}
