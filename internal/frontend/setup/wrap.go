package setup

import (
	"fmt"
	"slices"
	"strings"

	"example.com/plainview/internal/base/rawjson"
)

// wrapped returns the command that runs c behind `plainview wrap`.
func (c command) wrapped(executable, host, name string) command {
	return command{executable, slices.Concat([]string{"wrap", "--host=" + host, "--name=" + name, "--", c.program}, c.args)}
}

// unwrapped returns the command that c wraps, if c is a wrapper.
func (c command) unwrapped() (command, bool) {
	end := slices.Index(c.args, "--")
	if end < 1 || end == len(c.args)-1 || c.args[0] != "wrap" {
		return c, false
	}
	writtenByUs := strings.HasPrefix(c.args[1], "--host=") && strings.HasPrefix(c.args[2], "--name=")
	return command{c.args[end+1], c.args[end+2:]}, writtenByUs || isPlainview(c.program)
}

func (l *serverList) planWrappers(o Options) ([]Step, error) {
	files, err := l.files()
	if err != nil {
		return nil, err
	}
	return planFile(files[0], l.editWrappers(o))
}

// editWrappers wraps the host's other servers if o asks for that, or unwraps them
// for --undo. In any case it keeps the wrappers' path up to date. It never shows
// a server's command, whose arguments may hold secrets.
func (l *serverList) editWrappers(o Options) edit {
	return func(doc document) (lines []string, err error) {
		for _, entry := range l.entries(doc) {
			name, shown := entry[len(entry)-1], strings.Join(entry, ".")
			old := l.commandOf(doc, entry...)
			inner, isWrapped := old.unwrapped()
			switch {
			case isWrapped && o.Undo:
				lines = append(lines, fmt.Sprintf("- %s: plainview wrap", shown))
				err = l.setCommand(doc, inner, entry...)
			case isWrapped && old.program != o.Executable:
				lines = append(lines, fmt.Sprintf("+ %s: wrapped by %s", shown, o.Executable))
				err = l.setCommand(doc, command{o.Executable, old.args}, entry...)
			case !isWrapped && o.Wrap && !o.Undo && whyNotWrapped(old) == "" && !isOwnServer(name, old):
				lines = append(lines, fmt.Sprintf("+ %s: plainview wrap", shown))
				err = l.setCommand(doc, old.wrapped(o.Executable, o.host, name), entry...)
			}
			if err != nil {
				return nil, err
			}
		}
		return lines, nil
	}
}

func isOwnServer(name string, c command) bool {
	return name == serverName || len(c.args) > 0 && slices.Contains([]string{"mcp", "--mcp"}, c.args[0]) && isPlainview(c.program)
}

func whyNotWrapped(c command) string {
	switch {
	case c.program == "":
		return "it is not a command, and only servers on standard streams can be wrapped"
	case len(c.args) == 0 && strings.Contains(c.program, " ") && !strings.Contains(c.program, "${") && isGone(c.program):
		return "its command is a whole line: move the arguments to args"
	}
	return ""
}

// entries returns the path of each server. Claude Code also lists servers for each project.
func (l *serverList) entries(doc document) (entries [][]string) {
	lists := [][]string{{l.key}}
	projects := rawjson.Members(doc.get("projects"))
	for _, project := range projects {
		if len(rawjson.Members(rawjson.Members(project.Value).Get(l.key))) > 0 {
			lists = append(lists, []string{"projects", project.Key, l.key})
		}
	}
	for _, list := range lists {
		servers := rawjson.Members(doc.get(list...))
		for _, server := range servers {
			entries = append(entries, slices.Concat(list, []string{server.Key}))
		}
	}
	return entries
}

// notWrapped says of each server that cannot be wrapped why that is.
func (l *serverList) notWrapped() (reasons []string) {
	files, _ := l.files() // the plan has reported these errors
	doc, err := readDocument(files[0])
	if err != nil {
		return nil
	}
	for _, entry := range l.entries(doc) {
		if why := whyNotWrapped(l.commandOf(doc, entry...)); why != "" {
			reasons = append(reasons, fmt.Sprintf("%s is not wrapped: %s", strings.Join(entry, "."), why))
		}
	}
	return reasons
}
