package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/plainview/internal/base/rawjson"
)

// claudeHooks is the same list as in the plugin's hooks.json.
var claudeHooks = hookSet{host: "claude-code", takesArgs: true, events: []hookEvent{
	{"SessionStart", ""},
	{"UserPromptSubmit", ""},
	{"PreToolUse", "*"},
	{"PostToolUse", "*"},
	{"PostToolUseFailure", "*"},
	{"Stop", ""},
	{"SubagentStop", ""},
}}

var claudeServers = serverList{key: "mcpServers", files: func() ([]string, error) {
	home, err := os.UserHomeDir()
	usual := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
	// Early versions kept this file, and the host still prefers it.
	if legacy := filepath.Join(claudeFolder(), ".config.json"); exists(legacy) {
		return []string{legacy, usual}, err
	}
	return []string{usual}, err
}}

func claudeFolder() string {
	home, _ := os.UserHomeDir() // claudeServers reports that error
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

func claudeSettings() string { return filepath.Join(claudeFolder(), "settings.json") }

func planClaudeCode(o Options) ([]Step, error) {
	if !o.Undo && claudePluginIsEnabled() {
		return nil, errors.New("the plainview plugin is enabled in Claude Code, and does the same: use one or the other")
	}
	former, _ := claudeServers.program() // even one that is gone
	serverSteps, serverErr := claudeServers.plan(o)
	hookSteps, hookErr := planFile(claudeSettings(), claudeHooks.edit(o, former))
	return slices.Concat(serverSteps, hookSteps), errors.Join(serverErr, hookErr)
}

func claudePluginIsEnabled() bool {
	plugins := rawjson.Members(valueIn(claudeSettings(), "enabledPlugins"))
	return slices.ContainsFunc(plugins, func(m rawjson.Member) bool {
		return strings.HasPrefix(m.Key, serverName+"@") && rawjson.Decode[bool](m.Value)
	})
}

// claudeObstacle looks through the settings that apply in the current folder, from the highest rank down.
func claudeObstacle() error {
	managed := filepath.Join(cmp.Or(map[string]string{
		"darwin":  "/Library/Application Support/ClaudeCode",
		"windows": `C:\Program Files\ClaudeCode`,
	}[runtime.GOOS], "/etc/claude-code"), "managed-settings.json")
	if rawjson.Decode[bool](valueIn(managed, "allowManagedHooksOnly")) {
		return fmt.Errorf("the hooks do not run, because %s sets allowManagedHooksOnly", managed)
	}
	for _, file := range []string{managed, filepath.Join(".claude", "settings.local.json"), filepath.Join(".claude", "settings.json"), claudeSettings()} {
		switch string(valueIn(file, "disableAllHooks")) {
		case "true":
			return fmt.Errorf("the hooks do not run, because %s sets disableAllHooks", file)
		case "false":
			return nil
		}
	}
	return nil
}
