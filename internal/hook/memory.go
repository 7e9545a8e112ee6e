package hook

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/plainview/internal/pass"
	"example.com/plainview/internal/private"
	"example.com/plainview/internal/seen"
	"example.com/plainview/internal/watchdog"
)

const (
	memoryVersion = 1
	// memoryLifetime counts from a conversation's last event.
	memoryLifetime = 7 * 24 * time.Hour
)

// memory is what the hook keeps of one conversation. Its JSON is a stored format.
type memory struct {
	Version int `json:"v"`
	// Caution is why the user is asked before a tool acts, or "".
	Caution  caution           `json:"caution,omitempty"`
	Watchdog watchdog.Watchdog `json:"watchdog"`
	URLs     seen.Ledger       `json:"urls"`
}

type caution string

const (
	hostilePage caution = "hostile-page"
	canaryLeak  caution = "canary-leak"
	lostMemory  caution = "lost-memory"
)

func (c caution) reason() string {
	switch c {
	case hostilePage:
		return "a page fetched in this conversation held a prompt injection of high severity"
	case canaryLeak:
		return "a page's canary leaked in this conversation"
	}
	return "its record of this conversation could not be read"
}

// remembering runs use once, on a conversation's memory, and stores the changes.
// If the memory is out of reach, use gets an empty one and the error is returned.
func remembering(conversation string, use func(*memory)) error {
	root, err := conversationsDir()
	sum := sha256.Sum256([]byte(conversation)) // so that no id is a path
	dir := filepath.Join(root, hex.EncodeToString(sum[:16]))
	var unlock func()
	if err == nil {
		unlock, err = private.Lock(filepath.Join(dir, "lock"))
	}
	if err != nil {
		use(&memory{})
		return fmt.Errorf("cannot remember this conversation: %w", err)
	}
	defer unlock()

	file := filepath.Join(dir, "state.json")
	m := load(file)
	use(m)
	data, err := json.Marshal(m)
	if err == nil {
		err = private.Replace(file, data, private.FileMode)
	}
	if err != nil {
		return fmt.Errorf("cannot remember this conversation: %w", err)
	}
	return nil
}

// load errs on the side of caution: a file that cannot be read may have called for it.
func load(file string) *memory {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && time.Since(info.ModTime()) > memoryLifetime {
		return &memory{Version: memoryVersion}
	}
	m := &memory{}
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, m) != nil || m.Version != memoryVersion {
		return &memory{Version: memoryVersion, Caution: lostMemory}
	}
	return m
}

func conversationsDir() (string, error) { return private.Dir("conversations") }

func forgetExpired() {
	if dir, err := conversationsDir(); err == nil {
		private.Sweep(dir, memoryLifetime)
	}
	if dir, err := pass.Dir(); err == nil {
		private.Sweep(dir, pass.Lifetime)
	}
}
