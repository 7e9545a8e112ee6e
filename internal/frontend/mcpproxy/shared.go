package mcpproxy

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/monitor/conversation"
)

// currentFile, in a host's folder, holds the id of its wrappers' conversation.
const currentFile = "current"

func hostsFolder() (string, error) { return statefile.Dir("wrappers") }

// digest also keeps a name from being a path.
func digest(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:16])
}

// joinConversation returns the id that the wrappers of one host share. A wrapper
// cannot see where the user's conversations end, so one lasts as long as the host
// runs: a new one begins when no wrapper is left and another process starts one.
func joinConversation(host string) (id string, leave func(), err error) {
	root, err := hostsFolder()
	if err != nil {
		return "", nil, err
	}
	folder := filepath.Join(root, digest(host))
	unlock, err := statefile.Lock(filepath.Join(folder, "lock"))
	if err != nil {
		return "", nil, err
	}
	defer unlock()

	// Each wrapper holds this lock, shared, for as long as it lives.
	running := flock.New(filepath.Join(folder, "running"), flock.SetPermissions(statefile.FileMode))
	alone, err := running.TryLock()
	if err := errors.Join(err, running.Unlock(), running.RLock()); err != nil {
		return "", nil, err
	}
	leave = func() { _ = running.Unlock() }

	current, _ := os.ReadFile(filepath.Join(folder, currentFile)) // there is none at first
	ofThisParent := fmt.Sprintf("wrap %d ", os.Getppid())
	if id = string(current); id != "" && (!alone || strings.HasPrefix(id, ofThisParent)) {
		return id, leave, nil
	}
	id = ofThisParent + rand.Text()
	if err := statefile.Replace(filepath.Join(folder, currentFile), []byte(id), statefile.FileMode); err != nil {
		leave()
		return "", nil, err
	}
	return id, leave, nil
}

// Allow takes the user's yes to a call that a wrapper refused with this code.
func Allow(code string) error {
	root, err := hostsFolder()
	if err != nil {
		return err
	}
	found := false
	hosts, _ := os.ReadDir(root) // there are none before the first wrapper
	for _, host := range hosts {
		id, err := os.ReadFile(filepath.Join(root, host.Name(), currentFile))
		if err != nil {
			continue
		}
		if err := conversation.Update(string(id), func(s *conversation.State) { found = s.Allow(code) || found }); err != nil {
			return err
		}
	}
	if !found {
		return errors.New("no call is waiting under that code: have the agent try it again, and use the code that it gets")
	}
	return nil
}
