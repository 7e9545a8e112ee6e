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
	"strings"

	plugin "example.com/plainview/plugins/dsh"
)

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
	if _, err := os.Stat(profile); !isFileName(o.Profile) || err != nil && o.Profile != "web" && o.Profile != "headless" {
		return nil, fmt.Errorf("dsh has no profile %q", o.Profile)
	}
	name, installed, err := installedPlugin(profile)
	if err != nil || o.Undo && installed == "" {
		return nil, err
	}
	packages := filepath.Join(home, "plainview", o.Profile)
	if o.Undo {
		return []Step{runDSH(o.Profile, "remove", name), {
			Target: packages, Lines: []string{"- the plugin's package"},
			apply: func(context.Context) error { return os.RemoveAll(packages) },
		}}, nil
	}

	archive, err := pack(o.Executable)
	if err != nil {
		return nil, err
	}
	// Named by its content, since the package manager trusts a name that it knows.
	sum := sha256.Sum256(archive)
	tarball := filepath.Join(packages, fmt.Sprintf("plainview-%x.tgz", sum[:6]))
	if _, err := os.Stat(tarball); err == nil && strings.HasSuffix(installed, filepath.Base(tarball)) {
		return nil, nil
	}
	if _, err := exec.LookPath("dsh"); err != nil {
		return nil, errors.New("dsh is not on PATH: install DeepSeek Harness first")
	}
	install := runDSH(o.Profile, "add", tarball)
	add := install.apply
	install.apply = func(ctx context.Context) error {
		if err := add(ctx); err != nil {
			return err
		}
		return removeOthers(tarball)
	}
	return []Step{{
		Target: tarball, Lines: []string{"+ the plugin, with this plainview in it"},
		apply: func(context.Context) error { return writeCompressed(tarball, archive) },
	}, install}, nil
}

func isFileName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && name != "."
}

func dshIsSetUp() (bool, error) {
	home, err := dshHome()
	if err != nil {
		return false, err
	}
	profiles, _ := os.ReadDir(filepath.Join(home, "profiles")) // none, if dsh never ran
	for _, profile := range profiles {
		if !profile.IsDir() {
			continue
		}
		if _, installed, err := installedPlugin(filepath.Join(home, "profiles", profile.Name())); installed != "" || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}

// installedPlugin returns the plugin's name, and where a profile has it from, or "".
func installedPlugin(profile string) (name, from string, err error) {
	text, err := fs.ReadFile(plugin.Files, "package.json")
	if err != nil {
		return "", "", err
	}
	manifest, err := parseObject(text)
	if err != nil {
		return "", "", err
	}
	name = decodeString(manifest.get("name"))
	dependencies, err := readAt(filepath.Join(profile, "package.json"), "dependencies")
	return name, decodeString(dependencies.get(name)), err
}

func runDSH(profile, verb, argument string) Step {
	args := []string{"plugin", "--profile", profile, verb, argument}
	return Step{Target: "run", Lines: []string{"dsh " + strings.Join(args, " ")}, apply: func(ctx context.Context) error {
		cmd := exec.CommandContext(ctx, "dsh", args...)
		cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("dsh plugin %s: %w", verb, err)
		}
		return nil
	}}
}
