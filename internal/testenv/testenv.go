// Package testenv finds the real parts that tests run against.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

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
