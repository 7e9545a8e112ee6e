package conversation

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/monitor/provenance"
	"example.com/plainview/internal/monitor/urlhistory"
)

const (
	// format changes only when a field goes or changes its meaning.
	format = 1
	// Lifetime is how long a conversation is kept after its last event.
	Lifetime = 7 * 24 * time.Hour

	stateFile, urlsFile = "state.json", "urls.json"
	// lostFile is empty, so that it can be made on a full disk and without the lock.
	lostFile = "lost"
)

type storedState struct {
	Version int `json:"v"`
	*State
}

type storedURLs struct {
	Version int `json:"v"`
	*urlhistory.Ledger
}

// A folder holds one conversation's files. A nil one is empty.
type folder struct {
	path string
	// contents are those of the JSON files that were read.
	contents map[string][]byte
	values   storedValues

	isNew         bool
	unusable      bool // it cannot be locked or written, so an event may have been missed
	valuesChanged bool
	mustKeep      bool // this event told of untrusted text
}

// Dir returns the folder of all conversations.
func Dir() (string, error) { return statefile.Dir("conversations") }

// ForgetExpired removes the conversations that are past their [Lifetime].
func ForgetExpired() {
	if dir, err := Dir(); err == nil {
		statefile.Sweep(dir, Lifetime)
	}
}

// Store is one conversation on disk. It keeps the record of values in memory, so a
// process that outlives an event reads only what others have added since. It is safe
// for concurrent use.
type Store struct {
	ID string

	mu     sync.Mutex
	values storedValues
}

// Update is [Store.Update] for a process that handles one event.
func Update(id string, use func(*State)) error { return (&Store{ID: id}).Update(use) }

// Update runs use once on the stored state of a conversation, and stores the
// changes. Processes that share an id take turns.
//
// It fails closed. While the files cannot be locked or written, use gets a state
// that asks before every action. If something that calls for caution could not be
// stored, all later states do so.
func (st *Store) Update(use func(*State)) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	root, err := Dir()
	if err != nil {
		use(&State{Caution: LostMemory})
		return err
	}
	f := folderOf(root, st.ID)
	f.values, st.values = st.values, storedValues{} // kept again only once it is known to match the file
	unlock, err := statefile.Lock(f.file("lock"))
	s := f.readState()
	if err == nil {
		defer unlock()
		err = f.probe()
	}
	f.unusable = err != nil

	caution, flagged := s.Caution, s.Flagged
	use(s)
	if err == nil {
		err = f.write(s)
	}
	if err == nil {
		st.values = f.values
	} else if f.mustKeep || s.Caution != caution || s.Flagged != flagged {
		f.markLost()
	}
	return err
}

// IsNew reports whether [Update] found no record of this conversation.
func (s *State) IsNew() bool { return s.folder != nil && s.folder.isNew }

// Inherit replaces s with the stored state of the conversation that it was forked
// from, and reports whether there is one. It is for use inside [Update].
func (s *State) Inherit(parentID string) bool {
	if s.folder == nil {
		return false
	}
	parent := folderOf(filepath.Dir(s.folder.path), parentID).readState()
	if parent.IsNew() {
		return false
	}
	parent.URLs()
	parent.readValues()
	parent.Doubt(s.Caution)
	parent.folder, parent.Questions = s.folder, nil
	*s = *parent
	s.folder.valuesChanged, s.folder.mustKeep = true, true
	return true
}

func folderOf(root, id string) *folder {
	sum := sha256.Sum256([]byte(id)) // so that no id is a path
	return &folder{path: filepath.Join(root, hex.EncodeToString(sum[:16])), contents: map[string][]byte{}}
}

func (f *folder) file(name string) string { return filepath.Join(f.path, name) }

func (f *folder) markLost() {
	if os.WriteFile(f.file(lostFile), nil, statefile.FileMode) != nil {
		_ = os.Truncate(f.file(stateFile), 0) // a damaged state says the same; past that, nothing can be done
	}
}

func (f *folder) readState() *State {
	s := &State{folder: f}
	info, err := os.Stat(f.file(stateFile))
	f.isNew = errors.Is(err, fs.ErrNotExist)
	if err == nil && time.Since(info.ModTime()) > Lifetime {
		f.isNew, f.valuesChanged = true, true
		s.urls, s.values = &urlhistory.Ledger{}, &provenance.Ledger{}
	} else if stored := (storedState{format, s}); f.readJSON(stateFile, &stored) != nil || stored.Version != format {
		*s = State{folder: f, Caution: LostMemory}
	}
	if _, err := os.Stat(f.file(lostFile)); err == nil {
		s.Doubt(LostMemory)
	}
	return s
}

func (f *folder) readURLs() *urlhistory.Ledger {
	stored := storedURLs{format, &urlhistory.Ledger{}}
	if f == nil || f.readJSON(urlsFile, &stored) != nil || stored.Version != format {
		return &urlhistory.Ledger{}
	}
	return stored.Ledger
}

// readJSON leaves value as it is if there is no such file.
func (f *folder) readJSON(name string, value any) error {
	data, err := f.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func (f *folder) write(s *State) error {
	var errs []error
	if f.valuesChanged {
		errs = append(errs, f.writeValues(s.values))
	}
	if s.urls != nil {
		errs = append(errs, f.writeJSON(urlsFile, storedURLs{format, s.urls}))
	}
	return errors.Join(append(errs, f.writeJSON(stateFile, storedState{format, s}))...)
}

func (f *folder) writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.replace(name, data)
}

func (f *folder) read(name string) ([]byte, error) {
	data, err := os.ReadFile(f.file(name))
	f.contents[name] = data
	return data, err
}

// replace only touches a file that has not changed, since its time decides on expiry.
func (f *folder) replace(name string, data []byte) error {
	if now := time.Now(); bytes.Equal(data, f.contents[name]) {
		return os.Chtimes(f.file(name), now, now)
	}
	return statefile.Replace(f.file(name), data, statefile.FileMode)
}

// probe shows a full disk before any decision.
func (f *folder) probe() error {
	path := f.file("probe")
	return errors.Join(os.WriteFile(path, []byte{0}, statefile.FileMode), os.Remove(path))
}
