package setup

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/plugins/opencode"
)

// opencodeServers is only for --wrap. Our own entry is added by the plugin as the host starts.
var opencodeServers = serverList{key: "mcp", oneList: true, files: func() ([]string, error) {
	_, err := os.UserHomeDir()
	if commented := opencodeFile("opencode.jsonc"); exists(commented) && valueIn(opencodeFile("opencode.json"), "mcp") == nil {
		return []string{commented}, err
	}
	return []string{opencodeFile("opencode.json")}, err
}}

// opencodeFile is under ~/.config on every system.
func opencodeFile(name string) string {
	home, _ := os.UserHomeDir() // opencodeServers reports that error
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode", name)
}

const opencodePlugin = "plugins/plainview.js"

// programLine is where the plugin names the program that it runs.
var programLine = regexp.MustCompile(`(?m)^const PROGRAM = (.*)$`)

func planOpencode(o Options) ([]Step, error) {
	files, err := opencodeServers.files()
	if err != nil {
		return nil, err
	}
	source := programLine.ReplaceAllLiteral(opencode.Plugin, append([]byte("const PROGRAM = "), rawjson.Encode(o.Executable)...))
	steps, err := planOwnFile(o, opencodeFile(opencodePlugin), "the plugin, which runs "+o.Executable, source)
	// Settings with no wrapper in them need not be of a form that we can edit.
	if settings, _ := os.ReadFile(files[0]); err != nil || !bytes.Contains(settings, []byte(`"wrap"`)) {
		return steps, err
	}
	wrappers, err := opencodeServers.planWrappers(o)
	return append(steps, wrappers...), err
}

func opencodeProgram() (string, error) {
	source, _ := os.ReadFile(opencodeFile(opencodePlugin)) // planOpencode reports that error
	match := programLine.FindSubmatch(source)
	if match == nil {
		return "", nil
	}
	program := rawjson.Decode[string](match[1])
	if isGone(program) {
		return program, fmt.Errorf("%s names a program that is gone", opencodeFile(opencodePlugin))
	}
	return program, nil
}
