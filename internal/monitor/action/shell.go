package action

import (
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/address"
	"example.com/plainview/internal/monitor/decode"
)

// script is text for a shell, with what is known of where it runs.
type script struct {
	text       string
	powerShell bool
	dir        string
	depth      int // of scripts around it
}

func (s script) inner(text string) script {
	s.text, s.depth = text, s.depth+1
	return s
}

const (
	// prefixes run the command that follows them.
	prefixes list = ` sudo doas env command exec nohup nice time timeout xargs builtin busybox stdbuf setsid
		if then else elif while until do { ! start-process `
	shells       list = ` sh bash zsh dash ksh fish ash pwsh powershell cmd source . `
	interpreters list = ` python node deno bun perl ruby php lua osascript `
	evaluators   list = ` eval iex invoke-expression `
	// fileTools reach no further than the files that they are given.
	fileTools list = ` cat tee echo printf head tail mkdir cd less grep rg jq sed awk get-content type set-content out-file add-content `
	// The commands of plainview that deliver no page.
	gateUtilities list = ` log setup doctor check help version hook watch mcp serve pipe wrap allow completion --help -h --version `
)

// program drops assignments and prefixes, and names the program in lower case,
// without its folder, extension or version.
func (c *command) program() (name, path string, args []string) {
	afterPrefix := false
	for i, word := range c.words {
		name = strings.TrimSuffix(strings.ToLower(FileName(word)), ".exe")
		variable, _, assigns := strings.Cut(word, "=")
		switch {
		case assigns && !strings.ContainsAny(variable, "/:."):
		case prefixes.has(name):
			afterPrefix = true
		case afterPrefix && (strings.IndexAny(word, "-0123456789") == 0 || c.words[i-1] == "-u"):
		case name == ".":
			return name, word, c.words[i+1:]
		default:
			return strings.TrimRight(name, "0123456789."), word, c.words[i+1:]
		}
	}
	return "", "", nil
}

func (a *Action) runScript(s script) {
	if s.depth > maxNesting {
		return
	}
	commands := split(s.text, s.powerShell)
	// What a script works out as it runs may be any address in it, in any encoding.
	var computed []Effect
	for _, c := range commands {
		name, path, args := c.program()
		a.Local = a.Local && fileTools.has(name)
		a.noteFiles(s, c, name, path, args)
		switch {
		case strings.HasPrefix(name, "plainview"):
			a.Answers = a.Answers || slices.Contains(operands(args), "allow")
			a.RunsGate = a.RunsGate || len(args) > 0 && !gateUtilities.has(args[0]) && !slices.Contains(args, "--help")
		case evaluators.has(name):
			computed = append(computed, Run)
			a.runScript(s.inner(strings.Join(args, " ")))
		case shells.has(name) || interpreters.has(name):
			if a.interpret(s, c, name, args) {
				computed = append(computed, Run)
			}
		case path == substituted, name == "crontab" && c.piped:
			computed = append(computed, Run)
		default:
			if effect, named := a.useNetwork(c, name, args); !named {
				computed = append(computed, effect)
			}
			a.install(name, args)
			a.destroy(s, name, args)
		}
		a.useSockets(c)
	}
	if len(a.Executes) > 0 && slices.ContainsFunc(commands, unpacks) {
		computed = append(computed, Run)
	}
	if len(a.Executes) > 0 {
		a.Executes = append(a.Executes, foldersEntered(commands)...)
	}
	if len(computed) > 0 {
		a.addAll(slices.Max(computed), commands)
	}
}

// addAll applies effect to every address in some commands.
func (a *Action) addAll(effect Effect, commands []*command) {
	for _, c := range commands {
		for _, word := range append(slices.Clip(c.words), c.input) {
			for found := range address.Find(word) {
				if found.IsLink() {
					a.add(effect, found)
				}
			}
			for _, found := range encodedAddresses(word) {
				a.add(effect, found)
			}
			if effect == Run && len(word) >= minEncodedScript && isEncoded(word) {
				a.add(Run, address.Parse(word))
			}
		}
	}
}

const (
	minEncodedScript = 24
	minEncoded       = 16
	maxEncoded       = 16 << 10
)

func isEncoded(word string) bool {
	return !strings.ContainsAny(word, " .-_") && word != strings.ToLower(word) && word != strings.ToUpper(word) && !strings.HasPrefix(word, "/")
}

// encodedAddresses returns the addresses that value spells in base64, base32 or hexadecimal.
func encodedAddresses(value string) []address.Address {
	if len(value) < minEncoded {
		return nil
	}
	var all []address.Address
	for reading := range decode.Decoded(value[:min(len(value), maxEncoded)]) {
		for found := range address.Find(reading) {
			if found.Kind == address.Email || found.IsLink() {
				all = append(all, found)
			}
		}
	}
	return all
}

// interpret handles a shell or an interpreter, and reports whether it runs code
// that is known only when the script runs.
func (a *Action) interpret(s script, c *command, name string, args []string) (computed bool) {
	const codeFlags list = ` -c -lc -ec -ic -e -r -p --eval eval -command /c `
	if len(args) > 1 && args[0] == "-m" { // python -m pip
		a.install(args[1], args[2:])
		return false
	} else if name == "bun" {
		a.install("npm", args)
	}
	code, at := c.input, slices.IndexFunc(args, func(arg string) bool { return codeFlags.has(strings.ToLower(arg)) })
	if at >= 0 && (!shells.has(name) || args[at] != "-e") {
		code = strings.Join(args[at+1:], " ")
	} else if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(strings.ToLower(arg), "-enc") }) {
		return true
	} else if file := firstOperand(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "run" })); file != "" && !readsInput(args) {
		a.execute(file)
		if url := address.Parse(file); url.HasScheme {
			a.add(Run, url)
		}
		return file == substituted
	}
	if shells.has(name) {
		inner := s.inner(code)
		inner.powerShell = name == "pwsh" || name == "powershell"
		a.runScript(inner)
		return c.piped && code == "" || strings.IndexAny(code, substituted+expanded) == 0
	}
	a.runCode(code)
	return c.piped && (code == "" || evaluates(code)) || strings.HasPrefix(code, substituted)
}

func readsInput(args []string) bool {
	return slices.ContainsFunc(args, list(` - -s /dev/stdin `).has)
}

func firstOperand(args []string) string {
	if all := operands(args); len(all) > 0 {
		return all[0]
	}
	return ""
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

func evaluates(code string) bool {
	return strings.Contains(code, "exec(") || strings.Contains(code, "eval(")
}

// runCode looks into a program in any language, by its words alone.
func (a *Action) runCode(code string) {
	const (
		networking list = ` requests urllib urlopen httpx aiohttp fetch axios socket smtplib xmlhttprequest sendbeacon websocket curl wget `
		sending    list = ` post put patch data body sendmail send sendall sendbeacon connect headers environ env `
	)
	words := address.Words(code)
	if !slices.ContainsFunc(words, networking.has) {
		return
	}
	effect := Fetch
	if evaluates(code) {
		effect = Run
	} else if slices.ContainsFunc(words, sending.has) {
		effect = Send
	}
	for found := range address.Find(code) {
		if found.IsLink() || found.Kind == address.Email && effect == Send {
			a.add(effect, found)
			a.noteFetch(found)
		}
	}
}
