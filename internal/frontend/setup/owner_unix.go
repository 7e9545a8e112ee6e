//go:build unix

package setup

import (
	"io/fs"
	"os"
	"syscall"
)

func copyOwner(path string, from fs.FileInfo) error {
	stat := from.Sys().(*syscall.Stat_t)
	err := os.Chown(path, int(stat.Uid), int(stat.Gid))
	// Users may write in a folder that is not theirs, and may own a file of a group that they are not in.
	if os.Geteuid() != 0 && (from.IsDir() || int(stat.Uid) == os.Geteuid()) {
		return nil
	}
	return err
}
