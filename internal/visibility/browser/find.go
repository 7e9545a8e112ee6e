package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound reports that no browser is installed where we look.
var ErrNotFound = errors.New("rendering needs Chromium, Chrome or Edge, and none was found: install one, or give its path")

// Find returns the program at path, or an installed browser when path is empty.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("cannot run the browser: %w", err)
		}
		return found, nil
	}
	for _, candidate := range candidates() {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", ErrNotFound
}

func candidates() []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"}
	switch runtime.GOOS {
	case "darwin":
		for _, dir := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
				names = append(names, filepath.Join(dir, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{
			`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			for _, variable := range []string{"LocalAppData", "ProgramFiles", "ProgramFiles(x86)"} {
				if dir := os.Getenv(variable); dir != "" {
					names = append(names, filepath.Join(dir, program))
				}
			}
		}
	}
	return names
}
