package hook

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/frontend/hook/pass"
	"example.com/plainview/internal/monitor/urlhistory"
	"example.com/plainview/internal/monitor/watchdog"
)

const (
	memoryVersion = 1
	// memoryLifetime counts from a conversation's last event.
	memoryLifetime = 7 * 24 * time.Hour
)

// memory is what the hook keeps of one conversation, in a folder of its own. Its
// JSON is a stored format, and so is that of its ledger.
type memory struct {
	Version int `json:"v"`
	// Caution is why the user is asked before a tool acts, or "".
	Caution  caution           `json:"caution,omitempty"`
	Watchdog watchdog.Watchdog `json:"watchdog"`

	dir    string
	ledger *ledger // nil until an event needs it
}

// ledger has a file of its own, since it can be large and most events leave it alone.
type ledger struct {
	Version int `json:"v"`
	urlhistory.Ledger
}

const stateFile, ledgerFile = "state.json", "urls.json"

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
		unlock, err = statefile.Lock(filepath.Join(dir, "lock"))
	}
	if err != nil {
		use(&memory{ledger: &ledger{}})
		return err
	}
	defer unlock()

	m := open(dir)
	use(m)
	if m.ledger != nil {
		err = m.store(ledgerFile, m.ledger)
	}
	return errors.Join(err, m.store(stateFile, m))
}

// open errs on the side of caution: a file that cannot be read may have called for it.
func open(dir string) *memory {
	m := &memory{Version: memoryVersion, dir: dir}
	if info, err := os.Stat(filepath.Join(dir, stateFile)); err == nil && time.Since(info.ModTime()) > memoryLifetime {
		m.ledger = &ledger{Version: memoryVersion}
	} else if m.load(stateFile, m) != nil || m.Version != memoryVersion {
		*m = memory{Version: memoryVersion, dir: dir, Caution: lostMemory}
	}
	return m
}

// urls returns the ledger. One that cannot be read is empty, and so admits nothing.
func (m *memory) urls() *urlhistory.Ledger {
	if m.ledger == nil {
		m.ledger = &ledger{Version: memoryVersion}
		if m.load(ledgerFile, m.ledger) != nil || m.ledger.Version != memoryVersion {
			m.ledger = &ledger{Version: memoryVersion}
		}
	}
	return &m.ledger.Ledger
}

// load leaves value as it is if there is no such file.
func (m *memory) load(file string, value any) error {
	data, err := os.ReadFile(filepath.Join(m.dir, file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func (m *memory) store(file string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return statefile.Replace(filepath.Join(m.dir, file), data, statefile.FileMode)
}

func conversationsDir() (string, error) { return statefile.Dir("conversations") }

func forgetExpired() {
	if dir, err := conversationsDir(); err == nil {
		statefile.Sweep(dir, memoryLifetime)
	}
	if dir, err := pass.Dir(); err == nil {
		statefile.Sweep(dir, pass.Lifetime)
	}
}
