package setup

import (
	"debug/buildinfo"
	"os/exec"
	"slices"
	"strings"
)

// A command is a program with its arguments, as a host's settings name it.
type command struct {
	program string
	args    []string
}

// servesMCP reports whether c is plainview's MCP server. Under our entry's name,
// the arguments show that even when the program has been renamed or deleted.
func (c command) servesMCP() bool {
	onlyFlagsFollow := len(c.args) == 1 || len(c.args) > 1 && strings.HasPrefix(c.args[1], "--")
	return isPlainview(c.program) || onlyFlagsFollow && slices.Contains([]string{"mcp", "--mcp"}, c.args[0])
}

// isPlainview goes by a program's name, such as plainview-linux-amd64, or else by
// what Go recorded in it when it was built.
func isPlainview(program string) bool {
	if strings.Contains(program[strings.LastIndexAny(program, `/\`)+1:], serverName) {
		return true
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return false
	}
	info, err := buildinfo.ReadFile(path)
	return err == nil && strings.HasSuffix(info.Path, "/cmd/plainview")
}

// plainCharacters mean nothing to any shell.
const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:="

func isPlain(word string) bool { return strings.Trim(word, plainCharacters) == "" }

// quoteProgram writes a path as the start of a command line, for a POSIX shell or for PowerShell.
func quoteProgram(path string, powerShell bool) string {
	switch {
	case isPlain(path):
		return path
	case powerShell:
		return "& '" + strings.ReplaceAll(path, "'", "''") + "'"
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// unquoteProgram is the reverse of quoteProgram. It reports whether text is just one path.
func unquoteProgram(text string) (string, bool) {
	inner := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "& "), "'"), "'")
	for _, path := range []string{strings.ReplaceAll(inner, `'\''`, "'"), strings.ReplaceAll(inner, "''", "'")} {
		if text == quoteProgram(path, false) || text == quoteProgram(path, true) {
			return path, true
		}
	}
	return strings.Trim(text, `"'`), false
}
