// Package testenv finds the real parts that tests run against.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test for want of what, or fails it where
// PLAINVIEW_TEST_STRICT is set, as it is in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PLAINVIEW_TEST_STRICT") != "" {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed", what)
}

// Program returns the path of an optional program.
func Program(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Missing(t, name)
	return ""
}

// Dir returns path, a folder that the optional Debian package pkg installs.
func Dir(t testing.TB, path, pkg string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		Missing(t, pkg)
	}
	return path
}

// Root returns the top folder of the checkout.
func Root() string { return root }

// root is found before any test can change the working directory.
var root = func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Binary builds the command and returns its path. Go leaves an up-to-date
// binary alone, so only the first call takes time.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}
