// Package action works out what a tool call would do, from the tool's annotations,
// the verb in its name and its arguments. It knows no tool by name.
package action

import (
	"encoding/json"
	"strings"

	"example.com/plainview/internal/monitor/address"
)

// Role is what a host knows about one of its own tools.
type Role string

// The roles.
const (
	Other      Role = ""           // an MCP tool, or any that the host cannot vouch for
	Shell      Role = "shell"      // runs its argument "command" in a POSIX shell
	PowerShell Role = "powershell" // likewise
	FileRead   Role = "read"       // reads or searches the user's files
	FileWrite  Role = "write"      // changes them
	Planning   Role = "planning"   // plans, delegates or asks the user; a model wrote its result
	WebSearch  Role = "search"
	HostOther  Role = "host"  // any other tool of the host's, which is taken to act
	HostFetch  Role = "fetch" // the host's own page reader
	Gate       Role = "gate"  // plainview's page reader or crawler
)

// Call is one tool call.
type Call struct {
	ID        string // the host's, if it has one
	Tool      string
	Arguments json.RawMessage
	Role      Role
	Hints     Hints
	Dir       string // the working directory, if known
}

// Hints are a tool's MCP annotations. Nil means that it has none.
type Hints struct{ ReadOnly, Destructive *bool }

// Effect is what a call does with a value.
type Effect uint8

// The effects.
const (
	Read         Effect = iota
	Fetch               // loads a URL
	Write               // stores a value
	Send                // sends to it, invites it or shares with it
	PassLink            // puts a link into a message
	Pay                 // pays, buys or books
	ChangeAccess        // sets a password or a key
	Run                 // downloads code from it and runs that
	Install             // the same, for a package that is known by its name
	Destroy             // deletes something that cannot be made again
	DestroyLocal        // deletes something in the working directory
)

// Use is one effect on one value.
type Use struct {
	Effect Effect
	Value  address.Address
}

// Action is all that a call would do.
type Action struct {
	Uses []Use
	// Acts is false for a call that only reads, and sends nothing but a URL.
	Acts bool
	// Fetches is true for a tool that loads URLs, and URL is the argument of a page reader.
	Fetches bool
	URL     string
	// Local is true for a call that only touches this machine's files.
	Local bool
	// Result says who wrote what the call returns.
	Result Author
	// RunsGate is true for a command that reads pages with plainview.
	RunsGate bool
	// Answers is true for one that runs plainview allow, and so answers for the user.
	Answers bool
	// Words are those of an [Other] tool's name.
	Words []string
	// Terms is set for such a tool if it acts, unless it edits a file or works a program.
	Terms *Terms

	// Saves maps the files that it downloads to their URLs. Scripts maps the scripts
	// that it writes to what they would do. Both name a file as [FileName] does, as
	// do the lists of files that it runs and reads.
	Saves           map[string]string
	Scripts         map[string][]Use
	Executes, Reads []string
}

// Author is who wrote a result.
type Author uint8

// The authors.
const (
	User    Author = iota // their files, and the output of their programs
	Model                 // which may be repeating anybody
	Service               // which fills in the fields itself, around the prose of strangers
	Server                // a stranger, fields and all
)

func (a *Action) add(effect Effect, value address.Address) {
	if value.Key != "" && !value.IsLocal() {
		a.Uses = append(a.Uses, Use{effect, value})
	}
}

// Of returns what c would do.
func Of(c Call) Action {
	arguments := Fields(string(c.Arguments))
	switch c.Role {
	case FileRead:
		return Action{Local: true, Reads: []string{FileName(pathIn(arguments))}}
	case FileWrite:
		a := Action{Acts: true, Local: true, Result: Model}
		a.writeFile(pathIn(arguments), valueOf(arguments, "content", "new_string", "file_text", "new_str"), c.Dir)
		return a
	case Planning:
		return Action{Local: true, Result: Model}
	case HostOther:
		return Action{Acts: true, Result: Model}
	case WebSearch:
		return Action{Acts: true, Result: Server}
	case Gate, HostFetch:
		a := Action{Result: Server, Fetches: true, URL: valueOf(arguments, "url")}
		a.add(Fetch, address.Parse(a.URL))
		return a
	case Shell, PowerShell:
		a := Action{Acts: true, Local: true}
		a.runScript(script{text: commandIn(arguments), powerShell: c.Role == PowerShell, dir: c.Dir})
		return a
	}
	return ofTool(c, arguments)
}

// FileName is how a file is recognised from one call to the next, whatever the
// directory that each of them is in.
func FileName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func pathIn(arguments []Field) string { return valueOf(arguments, "file_path", "filePath", "path") }

// commandIn allows for a command that is given as a list, such as bash, -c and a script.
func commandIn(arguments []Field) string {
	var words []string
	for _, f := range arguments {
		if f.Name == "command" || f.Name == "cmd" || f.Name == "script" {
			words = append(words, f.Value)
		}
	}
	if len(words) == 1 {
		return words[0]
	}
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}
