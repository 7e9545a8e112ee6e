package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/plainview/internal/base/rawjson"
)

var geminiHooks = hookSet{host: "gemini", events: []hookEvent{
	{"BeforeAgent", ""},
	{"BeforeTool", "*"},
	{"AfterTool", "*"},
	{"AfterAgent", ""},
}}

// geminiPolicy has a file to itself, so that --undo leaves the user's own exclusions alone.
const geminiPolicy = `# Written by "plainview setup gemini". Pages are read with plainview's fetch_url.
[[rule]]
toolName = "web_fetch"
decision = "deny"
priority = 900
`

var geminiServers = serverList{key: "mcpServers", files: func() ([]string, error) {
	_, err := os.UserHomeDir()
	return []string{geminiFile("settings.json")}, err
}}

func geminiFile(name string) string {
	home, _ := os.UserHomeDir() // geminiServers reports that error
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", name)
}

func planGemini(o Options) ([]Step, error) {
	former, _ := geminiServers.program() // even one that is gone
	settings, settingsErr := geminiServers.planWith(o, geminiHooks.edit(o, former))
	policy, policyErr := planOwnFile(o, geminiFile("policies/plainview.toml"), "a policy that turns off web_fetch", []byte(geminiPolicy))
	return slices.Concat(settings, policy), errors.Join(settingsErr, policyErr)
}

func geminiObstacle() error {
	isOurs := func(command string) bool { return strings.Contains(command, " hook gemini") }
	for _, file := range []string{filepath.Join(".gemini", "settings.json"), geminiFile("settings.json")} {
		if string(valueIn(file, "hooksConfig", "enabled")) == "false" || slices.ContainsFunc(rawjson.Decode[[]string](valueIn(file, "hooksConfig", "disabled")), isOurs) {
			return fmt.Errorf("the hooks do not run, because hooksConfig in %s turns them off", file)
		}
	}
	return nil
}
