package setup

import (
	"fmt"
	"os/exec"
)

const serverName = "plainview"

// editServer adds or removes the MCP entry. In one that exists it changes only
// the program's path, so that the user's arguments and variables stay.
func editServer(o Options) edit {
	const shown = "mcpServers." + serverName
	return within("mcpServers", within(serverName, func(entry *object) ([]string, error) {
		old := decodeString(entry.get("command"))
		switch {
		case o.Undo && len(*entry) > 0:
			*entry = nil
			return []string{"- " + shown}, nil
		case o.Undo || old == o.Executable:
			return nil, nil
		case len(*entry) == 0:
			*entry = object{{"command", encode(o.Executable)}, {"args", encode([]string{"mcp"})}}
			return []string{fmt.Sprintf("+ %s: %s", shown, entry.json())}, nil
		case !isPlainview(old):
			return nil, fmt.Errorf("%s is there already, and does not run plainview itself: keep it, or remove it with --undo", shown)
		}
		entry.set("command", encode(o.Executable))
		return []string{fmt.Sprintf("- %s.command: %s", shown, encode(old)), fmt.Sprintf("+ %s.command: %s", shown, encode(o.Executable))}, nil
	}))
}

func hasServer(host string) (bool, error) {
	path, err := serversFile(host)
	if err != nil {
		return false, err
	}
	entry, err := readAt(path, "mcpServers", serverName)
	if command := decodeString(entry.get("command")); err == nil && command != "" {
		if _, err := exec.LookPath(command); err != nil {
			return false, fmt.Errorf("%s names a program that is gone: run plainview setup %s", path, host)
		}
	}
	return len(entry) > 0, err
}

// readAt returns the object that keys lead to in a file.
func readAt(path string, keys ...string) (object, error) {
	_, o, err := readObject(path)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if o, err = parseObject(o.get(key)); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, key, err)
		}
	}
	return o, nil
}
