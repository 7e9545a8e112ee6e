package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/output/fence"
)

// Log appends to one file, which other goroutines and processes may share. It
// holds the file open only while it writes. A nil *Log writes nothing.
type Log struct {
	path     string
	secrets  *leak.Checker
	maxBytes int64
	mu       sync.Mutex // spares goroutines from polling the file lock
}

// Open makes sure that the log at path can be written. It returns nil for an
// empty path.
func Open(path string, secrets *leak.Checker) (*Log, error) {
	if path == "" {
		return nil, nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	l := &Log{path: path, secrets: secrets, maxBytes: limit.AuditBytes}
	if err := l.Write(); err != nil {
		return nil, err
	}
	return l, nil
}

// Write stamps, redacts and appends records, with no other writer's between them.
func (l *Log) Write(records ...Record) error {
	if l == nil {
		return nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, r := range records {
		if err := encoder.Encode(l.prepare(r)); err != nil {
			return err
		}
	}
	if err := l.append(lines.Bytes()); err != nil {
		return fmt.Errorf("audit-log: %w", err)
	}
	return nil
}

func (l *Log) prepare(r Record) Record {
	r.Version, r.Time = Version, time.Now().UTC().Truncate(time.Millisecond)
	for _, field := range []*string{&r.URL, &r.FinalURL, &r.File, &r.Tool, &r.Reason} {
		if *field != "" {
			*field = fence.Quote(l.secrets.Redact(*field))
		}
	}
	if u, err := policy.Parse(strings.Replace(cmp.Or(r.FinalURL, r.URL), leak.Redacted+"@", "", 1)); err == nil {
		r.Host = u.Host().String()
	}
	return r
}

func (l *Log) append(lines []byte) error {
	// A device or a link must be neither renamed nor made private.
	if info, err := os.Lstat(l.path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", l.path)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	unlock, err := statefile.Lock(l.path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()

	if err := l.rotate(len(lines)); err != nil {
		return err
	}
	f, err := os.OpenFile(l.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, statefile.FileMode)
	if err != nil {
		return err
	}
	return errors.Join(appendLines(f, lines), f.Close())
}

func (l *Log) rotate(adding int) error {
	info, err := os.Stat(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || adding == 0 || info.Size()+int64(adding) < l.maxBytes {
		return err
	}
	return os.Rename(l.path, predecessor(l.path))
}

func predecessor(path string) string { return path + ".1" }

func appendLines(f *os.File, lines []byte) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Mode().Perm() != statefile.FileMode {
		if err := f.Chmod(statefile.FileMode); err != nil {
			return err
		}
	}
	if size := info.Size(); size > 0 {
		var last [1]byte
		if _, err := f.ReadAt(last[:], size-1); err != nil {
			return err
		}
		if last[0] != '\n' { // a crash cut the last line short
			lines = append([]byte{'\n'}, lines...)
		}
	}
	_, err = f.Write(lines)
	return err
}
