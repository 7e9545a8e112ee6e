// Package statefile handles files that only their owner may read, and that several
// processes share.
package statefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The permissions of private files and folders.
const (
	FileMode fs.FileMode = 0o600
	DirMode  fs.FileMode = 0o700
)

// A holder keeps a lock for milliseconds, so one that outlasts this is stuck.
const lockWait = 3 * time.Second

// Lock takes the lock in the file at path, making its folder if need be. The
// system releases the lock if the process dies.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(FileMode))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process is holding %s", path)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// Replace gives the file at path new content all at once, so that neither a
// reader nor a crash of the process sees a part of it.
func Replace(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Chmod(mode), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// Dir returns the path of one of plainview's folders in the user's cache.
func Dir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "plainview", name), err
}

// Sweep removes what has not changed in dir for longer than lifetime. What it
// cannot remove is left for the next time.
func Sweep(dir string, lifetime time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
