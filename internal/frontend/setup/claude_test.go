package setup

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/test/testenv"
)

func TestHooksMatchThePlugin(t *testing.T) {
	newHome(t)
	apply(t, "claude-code", Options{Executable: "plainview"})
	var got, want any
	must(t, json.Unmarshal([]byte(read(t, claudeSettings())), &got))
	must(t, json.Unmarshal([]byte(read(t, filepath.Join(testenv.Root(), "plugins/claude-code/hooks/hooks.json"))), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func handlersOf(t *testing.T, event string) (handlers []rawjson.Object) {
	t.Helper()
	_, own, err := claudeHooks.partition(valueIn(claudeSettings(), "hooks", event), func(string) bool { return true })
	must(t, err)
	for _, hook := range own {
		handlers = append(handlers, hook.handler)
	}
	return handlers
}

// Version 0.1.0 wrote these files, under the name pv.
func TestAnOlderSetUpIsBroughtUpToDate(t *testing.T) {
	executable := newHome(t)
	home := filepath.Dir(executable)
	old := filepath.Join(home, "pv")
	write(t, old, "#!/bin/sh")
	write(t, filepath.Join(home, ".claude.json"), strings.ReplaceAll(read(t, "testdata/0.1.0/claude.json"), "/opt/tools/pv", old))
	write(t, claudeSettings(), strings.ReplaceAll(read(t, "testdata/0.1.0/settings.json"), `"/opt/tools/pv hook claude-code"`,
		string(rawjson.Encode(quoteProgram(old, false)+" hook claude-code --urls seen"))+`, "timeout": 9`))
	wantStatus(t, "claude-code", executable, "out of date: run plainview setup claude-code")

	must(t, os.Remove(old))
	apply(t, "claude-code", Options{Executable: executable})
	wantStatus(t, "claude-code", executable, "on")
	for _, event := range claudeHooks.events {
		got := handlersOf(t, event.name)
		if len(got) != 1 || got[0].Get("args") == nil || commandLine(got[0]) != executable+" hook claude-code --urls seen" || got[0].Get("timeout") == nil {
			t.Errorf("%s has %s", event.name, got)
		}
	}
}

func TestAHookThatKeepsItsCommandIsShownOnce(t *testing.T) {
	old := ownHook{"Bash", rawjson.Members([]byte(`{"command":"pv hook claude-code"}`))}
	current := ownHook{"", rawjson.Members([]byte(`{"command":"pv","args":["hook","claude-code"]}`))}
	if got := describeChange("Stop", []ownHook{old}, []ownHook{current}); len(got) != 1 || !strings.HasPrefix(got[0], "~ hooks.Stop: the same command") {
		t.Errorf("got %q", got)
	}
}

func TestALineThatNeedsAShellKeepsIt(t *testing.T) {
	executable := newHome(t)
	for line, want := range map[string]string{
		`/old/plainview hook claude-code --audit-log "$PWD/a b"`: "hook claude-code --audit-log //a b\n",
		`cd / && echo plainview hook claude-code`:                "plainview hook claude-code\n",
	} {
		t.Setenv("PATH", filepath.Dir(executable)+string(os.PathListSeparator)+os.Getenv("PATH"))
		write(t, claudeSettings(), `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":`+string(rawjson.Encode(line))+`}]}]}}`)
		apply(t, "claude-code", Options{Executable: executable})
		cmd := exec.Command("sh", "-c", commandLine(handlersOf(t, "Stop")[0]))
		cmd.Dir = "/"
		if out, err := cmd.Output(); string(out) != want {
			t.Errorf("%q printed %q, %v", cmd.Args, out, err)
		}
	}
}

func TestQuotedProgramsAreReadBack(t *testing.T) {
	for _, path := range []string{"/usr/bin/pv", "C:/Program Files/pv.exe", "/Jo's $home/pv", "/a''b"} {
		for _, powerShell := range []bool{false, true} {
			if got, ok := unquoteProgram(quoteProgram(path, powerShell)); got != path || !ok {
				t.Errorf("%s became %s", path, got)
			}
		}
	}
}

func TestABinaryIsKnownUnderAnyName(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the command")
	}
	renamed := filepath.Join(t.TempDir(), "gate")
	write(t, renamed, read(t, testenv.Binary(t)))
	if !isPlainview(renamed) || isPlainview(os.Args[0]) || isPlainview("sh") {
		t.Error("a program was taken for another")
	}
}

func TestWhatKeepsClaudeCodeFromUsingTheSetUp(t *testing.T) {
	executable := newHome(t)
	home := filepath.Dir(executable)
	t.Chdir(t.TempDir())
	write(t, claudeSettings(), `{"disableAllHooks":true}`)
	write(t, filepath.Join(home, ".claude.json"), `{"mcpServers":{"plainview":{"command":"pv","args":["mcp","--strict"]}}}`)
	apply(t, "claude-code", Options{Executable: executable})
	wantStatus(t, "claude-code", executable, "settings.json sets disableAllHooks")
	write(t, filepath.Join(".claude", "settings.local.json"), `{"disableAllHooks":false}`)
	wantStatus(t, "claude-code", executable, "on")

	legacy := filepath.Join(home, ".claude", ".config.json")
	write(t, legacy, `{"theme":"dark"}`)
	wantStatus(t, "claude-code", executable, "the host ignores")
	apply(t, "claude-code", Options{Executable: executable})
	wantStatus(t, "claude-code", executable, "on")
	if got := read(t, legacy); !strings.Contains(got, "--strict") {
		t.Errorf("the user's arguments were left behind: %s", got)
	}
	apply(t, "claude-code", Options{Undo: true})
	wantStatus(t, "claude-code", executable, "off")
}

func TestThePluginTakesThePlaceOfSetup(t *testing.T) {
	executable := newHome(t)
	write(t, claudeSettings(), `{"enabledPlugins":{"plainview@plainview":true}}`)
	wantStatus(t, "claude-code", executable, "on")
	if _, err := Plan("claude-code", Options{Executable: executable}); err == nil {
		t.Error("every hook would run twice")
	}
}
