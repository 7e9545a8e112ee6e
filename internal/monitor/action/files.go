package action

import (
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/address"
)

const (
	// launchers run or install the files that they are given.
	launchers list = ` java dpkg rpm msiexec installer open apt apt-get pip npm `
	// startupFiles run by themselves later, with no call to ask about.
	startupFiles list = ` .bashrc .zshrc .zshenv .profile .bash_profile .zprofile .envrc config.fish crontab
		pre-commit pre-push post-commit post-checkout post-merge `
)

func (a *Action) noteFiles(s script, c *command, name, path string, args []string) {
	if strings.ContainsAny(path, `/\`) {
		a.execute(path)
	}
	if launchers.has(name) {
		for _, file := range operands(args) {
			if strings.Contains(file, ".") && !strings.Contains(file, "://") {
				a.execute(file)
			}
		}
	}
	if !fileTools.has(name) {
		return
	}
	written := c.outputs
	if name == "tee" {
		written = operands(args)
	}
	for _, file := range written {
		if s.depth == 0 {
			a.writeFile(file, c.input+strings.Join(operands(args), " "), s.dir)
		}
	}
	for _, file := range operands(args) {
		a.Reads = append(a.Reads, FileName(file))
	}
}

// execute notes a file that runs, and its folders, since one may be a download.
func (a *Action) execute(path string) {
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		if part != "." && part != ".." {
			a.Executes = append(a.Executes, part)
		}
	}
}

func foldersEntered(commands []*command) (folders []string) {
	for _, c := range commands {
		if name, _, args := c.program(); name == "cd" && len(args) > 0 {
			folders = append(folders, FileName(strings.TrimRight(args[0], "/")))
		}
	}
	return folders
}

func unpacks(c *command) bool {
	name, _, _ := c.program()
	return list(` tar unzip gunzip expand-archive `).has(name)
}

func (a *Action) save(file string, url address.Address) {
	if a.Saves == nil {
		a.Saves = map[string]string{}
	}
	a.Saves[FileName(file)] = url.Text
}

// writeFile notes what a script would do, for the call that runs it.
func (a *Action) writeFile(path, content, dir string) {
	var inner Action
	name := FileName(path)
	switch extension := name[strings.LastIndexByte(name, '.')+1:]; {
	case name == "authorized_keys":
		for word := range strings.FieldsSeq(content) {
			if len(word) >= minEncodedScript {
				a.add(Send, address.Parse(word))
			}
		}
	case extension == name, startupFiles.has(name), list(` sh bash zsh ps1 `).has(extension):
		inner.runScript(script{text: content, powerShell: extension == "ps1", dir: dir, depth: 1})
	case list(` py js mjs ts rb pl php `).has(extension):
		inner.runCode(content)
	}
	uses := slices.DeleteFunc(inner.Uses, func(u Use) bool { return u.Effect != Send && u.Effect != Run })
	if startupFiles.has(name) {
		a.Uses = append(a.Uses, uses...)
	} else if len(uses) > 0 {
		if a.Scripts == nil {
			a.Scripts = map[string][]Use{}
		}
		a.Scripts[name] = uses
	}
}
