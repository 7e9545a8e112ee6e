package browser

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const profilePrefix = "plainview-browser-"

// profile is the folder of everything that one browser writes. Its owner holds
// a lock inside it, which the system drops however the owner ends.
type profile struct {
	dir  string
	lock *flock.Flock
}

func lockPath(dir string) string { return filepath.Join(dir, "lock") }

func (p profile) dataDir() string { return filepath.Join(p.dir, "data") }

func newProfile() (profile, error) {
	dir, err := os.MkdirTemp("", profilePrefix)
	if err != nil {
		return profile{}, err
	}
	p := profile{dir: dir, lock: flock.New(lockPath(dir))}
	if err = p.lock.Lock(); err == nil {
		err = os.Mkdir(p.dataDir(), 0o700)
	}
	if err != nil {
		return profile{}, errors.Join(err, p.remove())
	}
	return p, nil
}

func (p profile) remove() error {
	// Socket paths must be short, so Chromium keeps this one outside the profile.
	const socketName = "SingletonSocket"
	if socket, err := os.Readlink(filepath.Join(p.dataDir(), socketName)); err == nil && filepath.Base(socket) == socketName {
		dir := filepath.Dir(socket)
		_ = os.Remove(filepath.Join(dir, "SingletonCookie"))
		if os.Remove(socket) == nil {
			_ = os.Remove(dir)
		}
	}
	_ = p.lock.Close()
	// A dying process may still write a file, or on Windows hold one open.
	var err error
	for range 40 {
		if err = os.RemoveAll(p.dir); err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}

// sweepProfiles deletes the profiles of processes that were killed outright.
func sweepProfiles() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), profilePrefix) {
			continue
		}
		dir := filepath.Join(os.TempDir(), entry.Name())
		p := profile{dir: dir, lock: flock.New(lockPath(dir), flock.SetFlag(os.O_RDONLY))}
		// Without its data folder, a profile may be so new that it is not locked yet.
		if info, err := os.Lstat(p.dataDir()); err != nil || !ownedByUs(info) {
			continue
		}
		if abandoned, _ := p.lock.TryLock(); abandoned {
			_ = p.remove()
		}
	}
}
