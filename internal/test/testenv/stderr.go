package testenv

import (
	"log"
	"os"
	"path/filepath"
	"testing"
)

// CaptureStderr diverts standard error and the global logger until the test ends.
// The function that it returns gives what they have been sent.
func CaptureStderr(t testing.TB) func() string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	original := os.Stderr
	os.Stderr = file
	log.SetOutput(file)
	t.Cleanup(func() {
		os.Stderr = original
		log.SetOutput(original)
		_ = file.Close()
	})
	return func() string {
		text, err := os.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
}
