package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/test/testenv"
)

// fakeDSH splits its arguments again, as the host does on Windows, and like the
// host will not manage the desktop app's profile.
const fakeDSH = `#!/bin/sh
set -- $*
test "$3" != desktop && cd "$HOME/.dsh/profiles/$3" || exit 1
case $4 in
add) tar xzf "${5#file:}" && printf '{"dependencies":{"dsh-plainview":"%s"}}' "$5" >package.json ;;
remove) test "$5" = dsh-plainview && echo '{}' >package.json ;;
esac`

// withPrograms leaves only these scripts on PATH, and what they need.
func withPrograms(t *testing.T, scripts map[string]string) {
	bin := t.TempDir()
	for _, name := range []string{"tar", "gzip"} {
		must(t, os.Symlink(testenv.Program(t, name), filepath.Join(bin, name)))
	}
	for name, script := range scripts {
		write(t, filepath.Join(bin, name), script)
	}
	t.Setenv("PATH", bin)
}

// The plugin's own tests install into the real host. This one follows an upgrade.
func TestDSH(t *testing.T) {
	executable := newHome(t)
	home := filepath.Join(filepath.Dir(executable), ".dsh")
	withPrograms(t, map[string]string{"dsh": fakeDSH, "pnpm": ""})
	packages := filepath.Join(home, "profiles", "web", "plainview")
	former := filepath.Join(home, "plainview", "web", "plainview-0123456789ab.tgz")
	write(t, former, "")
	write(t, filepath.Join(home, "profiles", "web", "package.json"), `{"dependencies":{"dsh-plainview":`+string(rawjson.Encode("file:"+former))+`}}`)

	for _, version := range []string{"one", "two"} {
		write(t, executable, "#!/bin/sh\necho "+version)
		wantStatus(t, "dsh", executable, "another plainview: run plainview setup dsh --profile web")
		apply(t, "dsh", Options{Executable: executable, Profile: "web"})
		wantStatus(t, "dsh", executable, "on")
		out, err := exec.Command(filepath.Join(home, "profiles/web/package/bin/plainview")).Output()
		if kept, _ := os.ReadDir(packages); string(out) != version+"\n" || len(kept) != 1 || exists(former) {
			t.Errorf("version %s printed %q, %v; packages: %v", version, out, err, kept)
		}
	}

	write(t, filepath.Join(home, "profiles", "desktop", "package.json"), "{}")
	wantStatus(t, "dsh", executable, "--profile desktop")
	steps, err := Plan("dsh", Options{Executable: executable, Profile: "desktop"})
	must(t, err)
	must(t, steps[0].Apply(t.Context()))
	if err := steps[1].Apply(t.Context()); err == nil || !strings.HasSuffix(err.Error(), "from the app: "+steps[0].Target) {
		t.Errorf("got %v", err)
	}

	apply(t, "dsh", Options{Undo: true, Profile: "web"})
	if exists(packages) {
		t.Error("the package was left behind")
	}
}

func TestDSHThroughNpx(t *testing.T) {
	executable := newHome(t)
	options := Options{Executable: executable, Profile: "web"}
	withPrograms(t, nil)
	if _, err := Plan("dsh", options); err == nil || !strings.Contains(err.Error(), "install Node.js") {
		t.Errorf("got %v", err)
	}
	npx := `test "$1 $2 $3 $4 $5" = "--yes --package=@deepseek-ai/dsh --package=pnpm@11 -- dsh" || exit 1; shift 5`
	withPrograms(t, map[string]string{"npx": strings.Replace(fakeDSH, "set -- $*", npx, 1)})
	apply(t, "dsh", options)
	wantStatus(t, "dsh", executable, "on")
}
