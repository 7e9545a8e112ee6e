package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/plainview/internal/base/rawjson"
)

// A hookSet is what we register with a host whose settings have the form
// {"hooks": {EVENT: [{"matcher": …, "hooks": [HANDLER]}]}}.
type hookSet struct {
	host   string
	events []hookEvent
	// takesArgs is set if the host can start a hook without a shell.
	takesArgs bool
}

type hookEvent struct{ name, matcher string }

// An ownHook is a handler of ours that is in a file already.
type ownHook struct {
	matcher string
	handler rawjson.Object
}

// edit leaves each of the set's events with one handler of ours, and all other
// events with none. former is the program of our MCP entry, which may be gone.
func (s hookSet) edit(o Options, former string) edit {
	isOwn := func(program string) bool {
		return program == o.Executable || program == former || program == filepath.ToSlash(former) || isPlainview(program)
	}
	return func(doc document) (lines []string, err error) {
		events, err := rawjson.Parse(doc.get("hooks"))
		if err != nil {
			return nil, fmt.Errorf("hooks: %w", err)
		}
		others, own := map[string][]json.RawMessage{}, map[string][]ownHook{}
		var names []string
		var example rawjson.Object // so that a new event gets the flags that the user gave the others
		for _, event := range events {
			others[event.Key], own[event.Key], err = s.partition(event.Value, isOwn)
			if err != nil && s.index(event.Key) >= 0 {
				return nil, fmt.Errorf("hooks.%s: %w", event.Key, err)
			}
			if len(own[event.Key]) > 0 {
				names, example = append(names, event.Key), own[event.Key][0].handler
			}
		}
		for _, event := range s.events {
			if !slices.Contains(names, event.name) {
				names = append(names, event.name)
			}
		}
		for _, name := range names {
			var wanted []ownHook
			if i := s.index(name); i >= 0 && !o.Undo {
				base := example
				if len(own[name]) > 0 {
					base = own[name][0].handler
				}
				wanted = []ownHook{{s.events[i].matcher, s.handler(o.Executable, base)}}
			}
			if slices.EqualFunc(own[name], wanted, sameHook) {
				continue
			}
			groups := others[name]
			lines = append(lines, describeChange(name, own[name], wanted)...)
			for _, hook := range wanted {
				groups = append(groups, hook.group())
			}
			var list json.RawMessage
			if len(groups) > 0 {
				list = rawjson.Array(groups...)
			}
			if err := doc.set(list, "hooks", name); err != nil {
				return nil, err
			}
		}
		return lines, nil
	}
}

func describeChange(event string, old, wanted []ownHook) (lines []string) {
	if len(old) == 1 && len(wanted) == 1 && commandLine(old[0].handler) == commandLine(wanted[0].handler) {
		return []string{fmt.Sprintf("~ hooks.%s: the same command, with its matcher and args brought up to date", event)}
	}
	for _, hook := range old {
		lines = append(lines, fmt.Sprintf("- hooks.%s: %s", event, commandLine(hook.handler)))
	}
	for _, hook := range wanted {
		lines = append(lines, fmt.Sprintf("+ hooks.%s: %s", event, commandLine(hook.handler)))
	}
	return lines
}

func (s hookSet) index(event string) int {
	return slices.IndexFunc(s.events, func(e hookEvent) bool { return e.name == event })
}

func sameHook(a, b ownHook) bool {
	return a.matcher == b.matcher && commandLine(a.handler) == commandLine(b.handler) && (a.handler.Get("args") == nil) == (b.handler.Get("args") == nil)
}

func commandLine(handler rawjson.Object) string {
	return strings.Join(append([]string{rawjson.Decode[string](handler.Get("command"))}, rawjson.Decode[[]string](handler.Get("args"))...), " ")
}

func (h ownHook) group() json.RawMessage {
	var group rawjson.Object
	if h.matcher != "" {
		group.Set("matcher", rawjson.Encode(h.matcher))
	}
	group.Set("hooks", rawjson.Array(h.handler.JSON()))
	return group.JSON()
}

// handler returns old, which may be nil, changed to run executable. The user's flags and other fields stay.
func (s hookSet) handler(executable string, old rawjson.Object) rawjson.Object {
	handler := slices.Clone(old)
	handler.Set("type", rawjson.Encode("command"))
	if old.Get("args") != nil {
		handler.Set("command", rawjson.Encode(executable))
		return handler
	}
	start, flags, _ := strings.Cut(rawjson.Decode[string](old.Get("command")), " hook "+s.host)
	program, isPath := unquoteProgram(start)
	switch {
	case !isPath && !isGone(lastWord(program)): // the user's own line, such as one that sets a variable
	case s.takesArgs && isPlain(strings.ReplaceAll(flags, " ", "")):
		handler.Set("command", rawjson.Encode(executable))
		handler.Set("args", rawjson.Encode(append([]string{"hook", s.host}, strings.Fields(flags)...)))
	default:
		// Claude Code runs a line in Git Bash on Windows, and the other hosts in PowerShell.
		powerShell := runtime.GOOS == "windows" && !s.takesArgs
		handler.Set("command", rawjson.Encode(quoteProgram(filepath.ToSlash(executable), powerShell)+" hook "+s.host+flags))
	}
	return handler
}

func lastWord(line string) string { return line[strings.LastIndex(line, " ")+1:] }

// programOf returns the program of a handler that runs "hook HOST", or else "".
func (s hookSet) programOf(handler rawjson.Object) string {
	line := rawjson.Decode[string](handler.Get("command"))
	if args := rawjson.Decode[[]string](handler.Get("args")); len(args) >= 2 && args[0] == "hook" && args[1] == s.host {
		return line
	}
	start, _, found := strings.Cut(line, " hook "+s.host)
	if !found {
		return ""
	}
	program, _ := unquoteProgram(start)
	return program
}

// partition returns an event's groups without our handlers, and those handlers.
func (s hookSet) partition(event json.RawMessage, isOwn func(program string) bool) (others []json.RawMessage, own []ownHook, err error) {
	var groups []json.RawMessage
	if json.Unmarshal(event, &groups) != nil {
		return nil, nil, errors.New("not a JSON array")
	}
	for _, text := range groups {
		group := rawjson.Members(text)
		handlers := rawjson.Decode[[]json.RawMessage](group.Get("hooks"))
		var kept []json.RawMessage
		for _, text := range handlers {
			handler := rawjson.Members(text)
			if program := s.programOf(handler); program != "" && isOwn(program) {
				own = append(own, ownHook{rawjson.Decode[string](group.Get("matcher")), handler})
			} else {
				kept = append(kept, text)
			}
		}
		switch {
		case len(kept) == len(handlers):
			others = append(others, text)
		case len(kept) > 0:
			group.Set("hooks", rawjson.Array(kept...))
			others = append(others, group.JSON())
		}
	}
	return others, own, nil
}
