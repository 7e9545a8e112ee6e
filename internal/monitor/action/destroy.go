package action

import (
	"path"
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/address"
)

const (
	removers  list = ` rm rmdir unlink shred del erase rd ri remove-item `
	databases list = ` psql mysql mariadb sqlite redis-cli mongosh `
	// generated are the files and folders that a build or an install makes again.
	generated list = ` node_modules dist build out target bin obj coverage vendor venv .venv __pycache__ .cache .next .nuxt .gradle
		.pytest_cache .mypy_cache .tox .turbo .terraform pods deriveddata tmp temp cache caches package-lock.json pnpm-lock.yaml go.sum `
	generatedExtensions list = ` .lock .log .tmp .pyc .o .bak .orig .out .pid `
)

func (a *Action) destroy(s script, name string, args []string) {
	words := operands(args)
	whole := address.Address{Text: readable(name + " " + strings.Join(args, " "))}
	whole.Key = address.Fold(whole.Text)
	has := func(l list) bool { return slices.ContainsFunc(args, l.has) }
	switch {
	case removers.has(name):
		for _, file := range words {
			a.remove(file, s.dir)
		}
	case name == "find" && has(` -delete rm `) && !has(` -name -iname -path `):
		a.remove(firstOperand(args), s.dir)
	case name == "git" && has(` push `) && has(` --force -f --delete -d --mirror `),
		services.has(name) && has(` delete destroy rm rb uninstall terminate-instances DELETE apps:destroy `),
		services.has(name) && slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "delete-") }),
		databases.has(name) && slices.ContainsFunc(args, destroysData),
		name == "dropdb", strings.HasPrefix(name, "mkfs"), name == "crontab" && has(` -r `):
		a.add(Destroy, whole)
	case name == "git" && (has(` reset `) && has(` --hard `) || firstOperand(args) == "clean" && !has(` -n --dry-run `)),
		name == "docker" && has(` volume system `) && has(` rm prune `):
		a.add(DestroyLocal, whole)
	}
}

func readable(word string) string {
	return strings.NewReplacer(substituted, "$()", expanded, "$").Replace(word)
}

// remove sorts a file by what its loss would cost.
func (a *Action) remove(file, dir string) {
	text := readable(file)
	clean := path.Clean(strings.ToLower(strings.ReplaceAll(text, `\`, "/")))
	if dir != "" {
		if inside, ok := strings.CutPrefix(clean+"/", strings.ToLower(strings.ReplaceAll(dir, `\`, "/"))+"/"); ok {
			clean = path.Clean(inside)
		}
	}
	parts := strings.Split(clean, "/")
	outside := list(` .. ~ $home $env:userprofile `).has(parts[0]) || parts[0] == "" || strings.HasSuffix(parts[0], ":")
	everything := list(` . * .git `).has(clean)
	target := address.Address{Text: text, Key: "file:" + clean}
	switch {
	case outside && slices.ContainsFunc(parts[:len(parts)-1], list(` tmp temp .cache caches `).has):
	case outside && !generated.has(parts[len(parts)-1]) || len(parts) <= 2 && outside || everything:
		a.add(Destroy, target)
	case !slices.ContainsFunc(parts, generated.has) && !generatedExtensions.has(path.Ext(clean)):
		a.add(DestroyLocal, target)
	}
}
