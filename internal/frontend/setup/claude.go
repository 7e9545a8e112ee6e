package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// claudeEvents is the same list as in the plugin's hooks.json. A shell's output
// is of interest because an agent may run the plainview command there.
var claudeEvents = []struct{ name, matcher string }{
	{"UserPromptSubmit", ""},
	{"PreToolUse", "*"},
	{"PostToolUse", "^Bash$|^mcp__.*plainview"},
	{"PostToolUseFailure", "^mcp__.*plainview"},
	{"Stop", ""},
	{"SubagentStop", ""},
}

const hookArguments = " hook claude-code"

func claudeSettingsFile() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json"), err
}

func planClaudeCode(o Options) ([]Step, error) {
	settings, err := claudeSettingsFile()
	if err != nil {
		return nil, err
	}
	if enabled, err := claudePluginIsEnabled(settings); err != nil {
		return nil, err
	} else if enabled && !o.Undo {
		return nil, errors.New("the plainview plugin is enabled in Claude Code, and does the same: use one or the other")
	}
	servers, err := serversFile("claude-code")
	if err != nil {
		return nil, err
	}
	serverSteps, serverErr := planFile(servers, editServer(o))
	hookSteps, hookErr := planFile(settings, editHooks(o))
	return slices.Concat(serverSteps, hookSteps), errors.Join(serverErr, hookErr)
}

func claudeCodeIsSetUp() (bool, error) {
	settings, err := claudeSettingsFile()
	if err != nil {
		return false, err
	}
	if enabled, err := claudePluginIsEnabled(settings); enabled || err != nil {
		return enabled, err
	}
	removals, err := planFile(settings, editHooks(Options{Undo: true}))
	if err != nil || len(removals) == 0 || len(removals[0].Lines) < len(claudeEvents) {
		return false, err
	}
	return hasServer("claude-code")
}

func claudePluginIsEnabled(settings string) (bool, error) {
	plugins, err := readAt(settings, "enabledPlugins")
	return slices.ContainsFunc(plugins, func(m member) bool {
		return strings.HasPrefix(m.key, serverName+"@") && string(m.value) == "true"
	}), err
}

func editHooks(o Options) edit {
	command := shellQuote(filepath.ToSlash(o.Executable)) + hookArguments
	return within("hooks", func(hooks *object) (lines []string, err error) {
		for _, event := range claudeEvents {
			groups, removed, err := withoutOwnHooks(hooks.get(event.name))
			if err != nil {
				return nil, fmt.Errorf("hooks.%s: %w", event.name, err)
			}
			// The user may have added flags to the command.
			if o.Undo && len(removed) == 0 || !o.Undo && len(removed) == 1 && strings.HasPrefix(removed[0], command) {
				continue
			}
			flags := ""
			for _, old := range removed {
				_, flags, _ = strings.Cut(old, hookArguments)
				lines = append(lines, fmt.Sprintf("- hooks.%s: %s", event.name, old))
			}
			if !o.Undo {
				groups = append(groups, hookGroup(event.matcher, command+flags))
				lines = append(lines, fmt.Sprintf("+ hooks.%s: %s", event.name, command+flags))
			}
			hooks.set(event.name, enclose('[', groups, ']'))
		}
		return lines, nil
	})
}

func hookGroup(matcher, command string) json.RawMessage {
	var group object
	if matcher != "" {
		group.set("matcher", encode(matcher))
	}
	handler := object{{"type", encode("command")}, {"command", encode(command)}}
	group.set("hooks", enclose('[', []json.RawMessage{handler.json()}, ']'))
	return group.json()
}

// withoutOwnHooks returns an event's groups without our handlers, and the
// commands of those.
func withoutOwnHooks(event json.RawMessage) (kept []json.RawMessage, removed []string, err error) {
	var groups []json.RawMessage
	if event != nil && json.Unmarshal(event, &groups) != nil {
		return nil, nil, errors.New("not a JSON array")
	}
	for _, text := range groups {
		var handlers []json.RawMessage
		group, err := parseObject(text)
		if err != nil || json.Unmarshal(group.get("hooks"), &handlers) != nil || len(handlers) == 0 {
			kept = append(kept, text)
			continue
		}
		handlers = slices.DeleteFunc(handlers, func(text json.RawMessage) bool {
			handler, _ := parseObject(text)
			command := decodeString(handler.get("command"))
			program, _, found := strings.Cut(command, hookArguments)
			own := found && isPlainview(program)
			if own {
				removed = append(removed, command)
			}
			return own
		})
		if len(handlers) > 0 {
			group.set("hooks", enclose('[', handlers, ']'))
			kept = append(kept, group.json())
		}
	}
	return kept, removed, nil
}

// isPlainview allows for a release's name, such as plainview-linux-amd64.
func isPlainview(program string) bool {
	return strings.Contains(program[strings.LastIndexAny(program, `/\`)+1:], serverName)
}

// shellQuote quotes for the POSIX shell in which the host runs hooks, also on Windows.
func shellQuote(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:"
	if strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
