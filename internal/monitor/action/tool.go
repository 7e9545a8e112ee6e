package action

import (
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/address"
)

// ofTool works out a call to a tool that only its name and hints describe.
func ofTool(c Call, arguments []Field) Action {
	written := slices.Clone(arguments)
	arguments = slices.DeleteFunc(arguments, func(f Field) bool { return f.IsKey && address.Parse(f.Value).Kind != address.Email })
	a := Action{Result: Service, Words: nameWords(ToolName(c.Tool))}
	effect := effectOfTool(a.Words, c.Hints, arguments)
	a.Acts, a.Fetches = effect > Fetch, effect == Fetch

	if command := commandIn(arguments); command != "" {
		a.runScript(script{text: command, dir: c.Dir})
		a.Acts, a.Local, a.Result = true, false, Server
	}
	a.runCode(valueOf(arguments, "code", "function", "expression"))
	if sql := valueOf(arguments, "sql", "query", "statement"); destroysData(sql) {
		a.add(Destroy, address.Parse(sql))
		a.Acts = true
	}

	if effect <= Fetch {
		a.fetchArguments(arguments)
		return a
	}
	editsFile := effect == Write && pathIn(arguments) != ""
	if !editsFile && !driveVerbs.has(a.Verb()) && commandIn(arguments) == "" {
		a.Terms = termsOf(a.Words, written)
	}
	sends := a.addDestinations(effect, arguments)
	if sends || effect == Send {
		a.addLinks(arguments)
	}
	if effect != Send && (effect != Write || !driveVerbs.has(a.Verb())) {
		a.addSubjects(effect, arguments)
	}
	return a
}

// ToolName drops the server's name, which hosts put before a tool's.
func ToolName(name string) string {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		if _, tool, ok := strings.Cut(rest, "__"); ok {
			return tool
		}
	}
	return name
}

// effectOfTool lets a hint fill in for a verb, or make it worse. Servers call
// every overwrite destructive, so that hint does not overrule a verb.
func effectOfTool(words []string, hints Hints, arguments []Field) Effect {
	effect, known := effectOfName(words)
	is := func(hint *bool, value bool) bool { return hint != nil && *hint == value }
	operation, isOperation := effectOfName(nameWords(valueOf(arguments, "method", "action", "operation")))
	switch {
	case isOperation && operation == Fetch && !known && !slices.ContainsFunc(arguments, isURL): // opens something other than a page
		effect = Write
	case isOperation:
		effect = max(effect, operation)
	case effect == Pay && slices.Contains(words, "checkout") && isVersionControl(words, arguments):
		effect = Write
	case !known && is(hints.ReadOnly, true):
		effect = Read
	case !known && is(hints.Destructive, true):
		effect = Destroy
	case !known && slices.ContainsFunc(arguments, isURL) && !slices.ContainsFunc(arguments, isPayload):
		effect = Fetch
	case !known, effect == Read && is(hints.ReadOnly, false):
		effect = Write
	}
	if effect <= Fetch && slices.ContainsFunc(arguments, isURL) && slices.ContainsFunc(arguments, isPayload) {
		return Send
	}
	return effect
}

// isVersionControl tells checking out a branch from checking out a cart.
func isVersionControl(words []string, arguments []Field) bool {
	const nouns list = ` git svn branch repo repository commit revision `
	return slices.ContainsFunc(words, nouns.has) || slices.ContainsFunc(arguments, func(f Field) bool { return nouns.hasName(f.Name) })
}

func isURL(f Field) bool {
	a := address.Parse(f.Value)
	return a.Kind == address.Web && urlNames.hasName(f.Name)
}

func isPayload(f Field) bool {
	const payloadNames list = ` body data payload json form headers cookies `
	return f.Value != "" && (payloadNames.has(f.Name) || payloadNames.has(f.Parent))
}

func (a *Action) fetchArguments(arguments []Field) {
	for _, f := range arguments {
		if isURL(f) {
			a.add(Fetch, address.Parse(f.Value))
			a.Result, a.Fetches = Server, true
		}
	}
}

// addDestinations reports whether the call reaches somebody.
func (a *Action) addDestinations(effect Effect, arguments []Field) bool {
	before := len(a.Uses)
	for _, f := range arguments {
		whole := address.Parse(f.Value)
		switch {
		case f.IsProse() || effect == Destroy:
		case !f.isDestination():
			if whole.Kind == address.Email || whole.Kind == address.Account || whole.IsIP() {
				a.add(Send, whole)
			}
		case whole.Kind != address.Name && !strings.ContainsAny(f.Value, " ,;"):
			a.add(Send, whole)
		default:
			found := slices.Collect(address.FindAll(f.Value))
			if len(found) == 0 && !isCommonWord(whole.Key) {
				found = append(encodedAddresses(f.Value), whole)
			}
			for _, to := range found {
				a.add(Send, to)
			}
		}
	}
	return len(a.Uses) > before
}

// isCommonWord is true for a value that any prose may hold by chance, and that
// names no stranger.
func isCommonWord(key string) bool {
	return len(key) < 3 || len(key) < 4 && strings.Trim(key, "0123456789") == "" || list(` self myself primary default none true false `).has(key)
}

func (a *Action) addLinks(arguments []Field) {
	for _, f := range arguments {
		if f.isDestination() {
			continue
		}
		for link := range address.Find(f.Value) {
			if link.IsLink() {
				a.add(PassLink, link)
			}
		}
	}
}

// maxSubjectBytes tells a name or a title from a document.
const maxSubjectBytes = 200

// addSubjects notes what a call pays for, destroys or stores. One that names
// nothing, such as delete_all, is its own subject.
func (a *Action) addSubjects(effect Effect, arguments []Field) {
	before := len(a.Uses)
	for _, f := range arguments {
		if len(f.Value) <= maxSubjectBytes && !secondaryNames.hasName(f.Name) && (effect == Write || !f.IsProse()) {
			a.add(effect, address.Parse(f.Value))
		}
	}
	if len(a.Uses) == before && effect != Write {
		a.add(effect, address.Parse(strings.Join(a.Words, " ")))
	}
}

// destroysData looks for SQL's and Redis's commands that delete.
func destroysData(statements string) bool {
	const objects list = ` table database schema from `
	for statement := range strings.SplitSeq(statements, ";") {
		words := append(address.Words(statement), "", "")
		deletes := words[0] == "drop" || words[0] == "delete"
		if deletes && objects.has(words[1]) || words[0] == "truncate" && len(words) <= 6 || words[0] == "flushall" || words[0] == "flushdb" {
			return true
		}
	}
	return false
}
