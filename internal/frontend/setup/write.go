package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/plainview/internal/base/statefile"
)

// writeSettings deletes a file that has no text left, unless it is a link.
func writeSettings(path string, text []byte) error {
	if len(text) > 0 {
		return replaceFile(path, text)
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		return os.Remove(path)
	}
	if filepath.Ext(path) == ".json" {
		text = []byte("{}\n")
	}
	return replaceFile(path, text)
}

// replaceFile gives a user's file new content all at once. It keeps the file's
// owner and permissions, and writes through a link, as keepers of dotfiles have.
// A new file gets the owner of its folder, so that sudo does not lock the user out.
func replaceFile(path string, content []byte) error {
	mode := statefile.FileMode
	owner, err := os.Stat(path)
	if err == nil {
		mode = owner.Mode().Perm()
		path, err = filepath.EvalSymlinks(path)
	} else {
		owner, err = makeFolder(filepath.Dir(path))
	}
	if err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	// Without Sync, a power cut after the rename could leave the file empty.
	err = errors.Join(err, copyOwner(f.Name(), owner), f.Chmod(mode), f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return fmt.Errorf("%s was not changed: %w", path, err)
	}
	return nil
}

// makeFolder gives each folder that it makes the owner of the one above.
func makeFolder(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return info, err
	}
	parent, err := makeFolder(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(path, statefile.DirMode); err != nil {
		return nil, err
	}
	return parent, copyOwner(path, parent)
}
