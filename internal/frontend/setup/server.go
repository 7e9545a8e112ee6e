package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/plainview/internal/base/rawjson"
)

const serverName = "plainview"

var errOtherProgram = errors.New("does not run plainview itself: keep it, or remove it with --undo")

// A serverList is where a host keeps its MCP servers.
type serverList struct {
	// files returns the file that the host reads, and then any that it ignores in favour of that one.
	files func() ([]string, error)
	key   string
	// oneList is set if an entry's command is a list that holds the arguments too.
	oneList bool
}

var (
	cursorServers  = serverList{key: "mcpServers", files: inHome(".cursor", "mcp.json")}
	desktopServers = serverList{key: "mcpServers", files: func() ([]string, error) { return desktopFiles(runtime.GOOS) }}
)

func inHome(path ...string) func() ([]string, error) {
	return func() ([]string, error) {
		home, err := os.UserHomeDir()
		return []string{filepath.Join(home, filepath.Join(path...))}, err
	}
}

// desktopFiles allows for Claude Desktop's MSIX package, for which Windows keeps a
// private copy of the application data folder.
func desktopFiles(system string) ([]string, error) {
	const name = "claude_desktop_config.json"
	config, err := os.UserConfigDir()
	var files []string
	if system == "windows" {
		packages := filepath.Join(os.Getenv("LOCALAPPDATA"), "Packages")
		entries, _ := os.ReadDir(packages) // there may be none
		for _, entry := range entries {
			folder := filepath.Join(packages, entry.Name(), "LocalCache", "Roaming", "Claude")
			if strings.HasPrefix(entry.Name(), "Claude_") && exists(folder) {
				files = append(files, filepath.Join(folder, name))
			}
		}
	}
	return append(files, filepath.Join(config, "Claude", name)), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (l *serverList) plan(o Options) ([]Step, error) { return l.planWith(o) }

// planWith also makes other edits to the file that the host reads.
func (l *serverList) planWith(o Options, edits ...edit) ([]Step, error) {
	files, err := l.files()
	if err != nil {
		return nil, err
	}
	steps, err := planFile(files[0], append([]edit{l.editEntry(o, files[1:]), l.editWrappers(o)}, edits...)...)
	if err != nil || !o.Undo {
		return steps, err
	}
	for _, ignored := range files[1:] {
		more, err := planFile(ignored, l.editEntry(o, nil), l.editWrappers(o))
		if err != nil {
			return nil, err
		}
		steps = append(steps, more...)
	}
	return steps, nil
}

// editEntry adds or removes our entry. In one that exists it changes only the
// program's path, so that the user's arguments and variables stay.
func (l *serverList) editEntry(o Options, ignoredFiles []string) edit {
	shown := l.key + "." + serverName
	return func(doc document) ([]string, error) {
		present := doc.get(l.key, serverName) != nil
		old := l.commandOf(doc, l.key, serverName)
		switch {
		case o.Undo && present:
			return []string{"- " + shown}, doc.set(nil, l.key, serverName)
		case o.Undo || present && old.program == o.Executable:
			return nil, nil
		case present && !old.servesMCP():
			return nil, fmt.Errorf("%s is there already, and %w", shown, errOtherProgram)
		case present:
			lines := []string{fmt.Sprintf("- %s.command: %s", shown, rawjson.Encode(old.program)), fmt.Sprintf("+ %s.command: %s", shown, rawjson.Encode(o.Executable))}
			return lines, l.setCommand(doc, command{o.Executable, old.args}, l.key, serverName)
		}
		for _, file := range ignoredFiles {
			if entry := valueIn(file, l.key, serverName); entry != nil {
				if err := doc.set(entry, l.key, serverName); err != nil {
					return nil, err
				}
				lines, err := l.editEntry(o, nil)(doc)
				return append([]string{fmt.Sprintf("+ %s, as in %s, which the host ignores", shown, file)}, lines...), err
			}
		}
		line := fmt.Sprintf(`+ %s: {"command":%s,"args":["mcp"]}`, shown, rawjson.Encode(o.Executable))
		return []string{line}, l.setCommand(doc, command{o.Executable, []string{"mcp"}}, l.key, serverName)
	}
}

func (l *serverList) commandOf(doc document, entry ...string) command {
	fields := rawjson.Members(doc.get(entry...))
	if words := rawjson.Decode[[]string](fields.Get("command")); len(words) > 0 {
		return command{words[0], words[1:]}
	}
	return command{rawjson.Decode[string](fields.Get("command")), rawjson.Decode[[]string](fields.Get("args"))}
}

func (l *serverList) setCommand(doc document, c command, entry ...string) error {
	if l.oneList {
		return doc.set(rawjson.Encode(append([]string{c.program}, c.args...)), append(entry, "command")...)
	}
	if err := doc.set(rawjson.Encode(c.program), append(entry, "command")...); err != nil {
		return err
	}
	if len(c.args) == 0 {
		return doc.set(nil, append(entry, "args")...)
	}
	return doc.set(rawjson.Encode(c.args), append(entry, "args")...)
}

// program returns what our entry runs, or "" if there is no entry. It returns the
// name with an error if that program is gone.
func (l *serverList) program() (string, error) {
	files, err := l.files()
	if err != nil {
		return "", err
	}
	for i, file := range files {
		doc, err := readDocument(file)
		if err != nil {
			return "", err
		}
		switch program := l.commandOf(doc, l.key, serverName).program; {
		case program == "":
		case i > 0:
			return program, fmt.Errorf("the host ignores %s, because it reads %s", file, files[0])
		case isGone(program):
			return program, fmt.Errorf("%s names a program that is gone", file)
		default:
			return program, nil
		}
	}
	return "", nil
}
