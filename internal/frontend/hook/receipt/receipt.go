// Package receipt lets the plainview command tell a host's hook what it found,
// whatever a shell then does with its output. A receipt is an empty private file,
// named by its time and its suspicion.
package receipt

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/monitor/conversation"
)

// lifetime is longer than a host lets a command run.
const lifetime = time.Hour

// unannounced is how far back to look when no hook saw a command start.
const unannounced = time.Minute

func dir() (string, error) { return statefile.Dir("receipts") }

// Write leaves a receipt for one page, on a machine where a hook is in use. If it
// cannot, the hook finds none, and takes the page to be hostile.
func Write(suspicion conversation.Suspicion) {
	conversations, _ := conversation.Dir()
	if _, err := os.Stat(conversations); err != nil {
		return
	}
	if dir, err := dir(); err == nil {
		_ = statefile.Replace(filepath.Join(dir, fmt.Sprintf("%d-%d", time.Now().UnixNano(), suspicion)), nil, statefile.FileMode)
	}
}

func startFile(dir, call string) string { return filepath.Join(dir, "start-"+call) }

// Expect notes that the call with this token is about to run.
func Expect(call string) {
	if dir, err := dir(); err == nil {
		statefile.Sweep(dir, lifetime)
		_ = statefile.Replace(startFile(dir, call), fmt.Append(nil, time.Now().UnixNano()), statefile.FileMode) // Collect does without
	}
}

// Collect returns the worst suspicion among the pages that were read while a call
// ran, and whether there were any. Another program's pages count too.
func Collect(call string) (worst conversation.Suspicion, found bool) {
	dir, err := dir()
	if err != nil {
		return worst, false
	}
	start := time.Now().Add(-unannounced).UnixNano()
	if text, err := os.ReadFile(startFile(dir, call)); err == nil {
		_, _ = fmt.Sscan(string(text), &start)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var at int64
		var suspicion conversation.Suspicion
		if _, err := fmt.Sscanf(entry.Name(), "%d-%d", &at, &suspicion); err == nil && at >= start {
			worst, found = max(worst, suspicion), true
		}
	}
	return worst, found
}
