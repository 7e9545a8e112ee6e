//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestUnderSudoFilesStayTheUsers(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	executable := newHome(t)
	home := filepath.Dir(executable)
	existing := filepath.Join(home, ".claude.json")
	write(t, existing, "{}")
	must(t, os.Chown(home, 1234, 1234))
	must(t, os.Chown(existing, 4321, 4321))
	apply(t, "claude-code", Options{Executable: executable})
	for path, want := range map[string]uint32{existing: 4321, claudeFolder(): 1234, claudeSettings(): 1234} {
		info, err := os.Stat(path)
		must(t, err)
		if stat := info.Sys().(*syscall.Stat_t); stat.Uid != want || stat.Gid != want {
			t.Errorf("%s belongs to %d:%d", path, stat.Uid, stat.Gid)
		}
	}
}
