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

	"example.com/plainview/internal/base/rawjson"
)

var codexHooks = hookSet{host: "codex", events: []hookEvent{
	{"SessionStart", ""},
	{"UserPromptSubmit", ""},
	{"PreToolUse", "*"},
	{"PostToolUse", "*"},
	{"Stop", ""},
}}

var codexServers = serverList{key: "mcp_servers", files: func() ([]string, error) {
	_, err := os.UserHomeDir()
	return []string{codexFile("config.toml")}, err
}}

func codexFile(name string) string {
	home, _ := os.UserHomeDir() // codexServers reports that error
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), name)
}

func planCodex(o Options) ([]Step, error) {
	former, _ := codexServers.program() // even one that is gone
	serverSteps, serverErr := codexServers.planWith(o, editWebSearch(o))
	hookSteps, hookErr := planFile(codexFile("hooks.json"), codexHooks.edit(o, former))
	return slices.Concat(serverSteps, hookSteps), errors.Join(serverErr, hookErr)
}

// editWebSearch turns off Codex's only way to open a page. That tool runs at the
// model's provider, where no hook sees it. A comment keeps the old value for --undo.
func editWebSearch(o Options) edit {
	const key, off, mark = "web_search", `"disabled"`, " # by plainview setup; before: "
	return func(doc document) ([]string, error) {
		config, path := doc.(*tomlDocument), []string{key}
		comment := config.commentAt(path)
		before, isOurs := strings.CutPrefix(comment, mark)
		switch now := string(doc.get(key)); {
		case !o.Undo && now != off:
			return []string{"+ " + key + ": " + off}, config.setWithComment([]byte(off), mark+cmp.Or(now, "unset")+comment, path)
		case o.Undo && isOurs && now == off:
			value, _, _ := strings.Cut(before, " #")
			return []string{"- " + key + ": " + off}, config.setWithComment(rawjson.Decode[json.RawMessage]([]byte(value)), before[len(value):], path)
		}
		return nil, nil
	}
}

func codexObstacle() error {
	config := codexFile("config.toml")
	if string(valueIn(config, "features", "hooks")) == "false" {
		return fmt.Errorf("the hooks do not run, because %s turns off features.hooks", config)
	}
	return nil
}
