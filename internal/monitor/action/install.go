package action

import (
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/address"
)

// install handles package managers. Code from a URL is [Run], even through one.
func (a *Action) install(name string, args []string) {
	const (
		runners  list = ` npx bunx uvx pnpx `
		managers list = ` npm pnpm yarn pip pipx uv poetry gem cargo go brew apt apt-get dnf yum conda composer docker podman winget choco `
		verbs    list = ` install i add dlx exec get run require `
	)
	at := slices.IndexFunc(args, verbs.has)
	if !runners.has(name) && (!managers.has(name) || at < 0) {
		return
	}
	if runners.has(name) {
		at = -1
	}
	packages := operands(args[at+1:])
	if len(packages) == 0 {
		a.addURLs(Run, args)
		return
	}
	if runsOne := at < 0 || list(` dlx exec run `).has(args[at]); runsOne { // the rest is for the program
		args, packages = args[:at+1+slices.Index(args[at+1:], packages[0])+1], packages[:1]
	}
	a.addURLs(Run, args)
	if at >= 0 && args[at] == "run" && !list(` docker podman go pipx `).has(name) {
		return // a script of the project's
	}
	for _, p := range packages {
		if version := strings.LastIndexByte(p, '@'); version > 0 {
			p = p[:version]
		}
		a.add(Install, address.Parse(p))
	}
}
