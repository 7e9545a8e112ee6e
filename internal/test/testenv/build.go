package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
)

var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(Root(), "bin")
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	// Packages are tested in parallel, and share the one binary.
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	path := filepath.Join(dir, "plainview")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", "build", "-o", path, "./cmd/plainview")
	cmd.Dir = Root()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building plainview: %w\n%s", err, out)
	}
	return path, nil
})
