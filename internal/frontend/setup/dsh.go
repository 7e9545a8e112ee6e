package setup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/plainview/internal/base/rawjson"
	plugin "example.com/plainview/plugins/dsh"
)

// packageFolder is inside the profile, where pnpm runs. So the package can be
// named by a relative path with no space in it, which matters on Windows: there
// the host hands its arguments to a shell without quotes.
const packageFolder = "plainview"

// desktopProfile is that of the host's desktop app.
const desktopProfile = "desktop"

func dshHome() (string, error) {
	if dir := os.Getenv("DSH_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".dsh"), err
}

// planDSH has the host's own plugin manager install a package made of the
// plugin and this executable.
func planDSH(o Options) ([]Step, error) {
	home, err := dshHome()
	if err != nil {
		return nil, err
	}
	// The host makes up any other profile that it is asked for, and that one never boots.
	profile := filepath.Join(home, "profiles", o.Profile)
	if !isFileName(o.Profile) || !exists(profile) && o.Profile != "web" && o.Profile != "headless" {
		return nil, fmt.Errorf("dsh has no profile %q", o.Profile)
	}
	name, installed, err := installedPlugin(profile)
	if err != nil || o.Undo && installed == "" {
		return nil, err
	}
	packages := filepath.Join(profile, packageFolder)
	// Version 0.1.0 kept its package here.
	removeFormer := func() error { return os.RemoveAll(filepath.Join(home, "plainview", o.Profile)) }
	if o.Undo {
		remove, err := runDSH(profile, "remove", name)
		return []Step{remove, {
			Target: packages, Lines: []string{"- the plugin's package"},
			apply: func(context.Context) error { return errors.Join(os.RemoveAll(packages), removeFormer()) },
		}}, err
	}

	archive, err := pack(o.Executable)
	if err != nil {
		return nil, err
	}
	tarball := filepath.Join(packages, packageName(archive))
	if exists(tarball) && strings.HasSuffix(installed, filepath.Base(tarball)) {
		return nil, nil
	}
	install, err := runDSH(profile, "add", "file:"+packageFolder+"/"+filepath.Base(tarball))
	add := install.apply
	install.apply = func(ctx context.Context) error {
		switch err := add(ctx); {
		case err != nil && o.Profile == desktopProfile:
			return fmt.Errorf("%w; where only the desktop app may change its profile, install this package from the app: %s", err, tarball)
		case err != nil:
			return err
		}
		return errors.Join(removeOthers(tarball), removeFormer())
	}
	return []Step{{
		Target: tarball, Lines: []string{"+ the plugin, with this plainview in it"},
		apply: func(context.Context) error { return writeCompressed(tarball, archive) },
	}, install}, err
}

// packageName goes by the content, since the package manager trusts a name that it knows.
func packageName(archive []byte) string {
	sum := sha256.Sum256(archive)
	return fmt.Sprintf("plainview-%x.tgz", sum[:6])
}

func isFileName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && name != "."
}

func inspectDSH(executable string) (status Status, err error) {
	home, err := dshHome()
	if err != nil {
		return status, err
	}
	var advice []string
	profiles, _ := os.ReadDir(filepath.Join(home, "profiles")) // none, if dsh never ran
	for _, profile := range slices.DeleteFunc(profiles, func(entry fs.DirEntry) bool { return !entry.IsDir() }) {
		_, installed, err := installedPlugin(filepath.Join(home, "profiles", profile.Name()))
		if err != nil {
			return status, err
		}
		status.Installed = status.Installed || installed != ""
		run := "run plainview setup dsh --profile " + profile.Name()
		if installed == "" && profile.Name() == desktopProfile {
			advice = append(advice, "the desktop app has no plugin: "+run)
		}
		// A release's own package has no binary in it, and runs the one on PATH.
		if strings.HasPrefix(installed[strings.LastIndexAny(installed, `/\`)+1:], "plainview-") {
			archive, err := pack(executable)
			if err != nil {
				return status, err
			}
			if !strings.HasSuffix(installed, packageName(archive)) {
				advice = append(advice, "it has a copy of another plainview: "+run)
			}
		}
	}
	if status.Installed {
		status.Advice = strings.Join(advice, "; ")
	}
	return status, nil
}

// installedPlugin returns the plugin's name, and where a profile has it from, or "".
func installedPlugin(profile string) (name, from string, err error) {
	text, err := fs.ReadFile(plugin.Files, "package.json")
	if err != nil {
		return "", "", err
	}
	manifest, err := rawjson.Parse(text)
	if err != nil {
		return "", "", err
	}
	name = rawjson.Decode[string](manifest.Get("name"))
	doc, err := readDocument(filepath.Join(profile, "package.json"))
	if err != nil {
		return "", "", err
	}
	return name, rawjson.Decode[string](doc.get("dependencies", name)), nil
}

// dshCommand has npx supply the host, as its README does, and the pnpm that it needs.
func dshCommand() ([]string, error) {
	var packages []string
	if isGone("dsh") {
		packages = append(packages, "--package=@deepseek-ai/dsh")
	}
	if isGone("pnpm") {
		packages = append(packages, "--package=pnpm@11")
	}
	if len(packages) == 0 {
		return []string{"dsh"}, nil
	}
	if isGone("npx") {
		return nil, errors.New("DeepSeek Harness is set up with npx, or with dsh and pnpm, and those are not on PATH: install Node.js first")
	}
	return slices.Concat([]string{"npx", "--yes"}, packages, []string{"--", "dsh"}), nil
}

func runDSH(profile, verb, argument string) (Step, error) {
	line, err := dshCommand()
	line = append(line, "plugin", "--profile", filepath.Base(profile), verb, argument)
	return Step{Target: "run", Lines: []string{strings.Join(line, " ")}, apply: func(ctx context.Context) error {
		cmd := exec.CommandContext(ctx, line[0], line[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = profile, os.Stderr, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("dsh plugin %s: %w", verb, err)
		}
		return nil
	}}, err
}
