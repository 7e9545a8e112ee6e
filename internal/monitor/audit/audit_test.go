package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/plainview/internal/monitor/leak"
)

const secret = "Zq8vR2mKx7LpW4nYt6Hb"

func open(t *testing.T, path string) *Log {
	t.Helper()
	l, err := Open(path, leak.NewChecker([]string{"TOKEN=" + secret}))
	must(t, err)
	return l
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Logs outlive releases: a change to this line needs a new Version.
const version1 = `{"v":1,"time":"2026-01-02T03:04:05Z","event":"fetch","url":"https://a.example/?x=1&y=2","final_url":"https://b.example/",` +
	`"file":"f","host":"b.example","status":200,"sha256":"ab","removed":1,"fingerprint":"cd","reason":"r","secret":"s",` +
	`"rule":"jailbreak","severity":"high","detector":"rules","count":2,"where":"hidden","tool":"t"}` + "\n"

func TestFormat(t *testing.T) {
	records, _, err := parse([]byte(version1), Filter{})
	must(t, err)
	for field, value := range reflect.ValueOf(records[0]).Fields() {
		if value.IsZero() {
			t.Errorf("%s is not pinned", field.Name)
		}
	}
	path := filepath.Join(t.TempDir(), "log")
	must(t, open(t, path).Write(records...))
	written, err := os.ReadFile(path)
	must(t, err)
	if got := regexp.MustCompile(`"time":"[\d-]+T[\d:.]+Z"`).ReplaceAllString(string(written), `"time":"2026-01-02T03:04:05Z"`); got != version1 {
		t.Errorf("got  %swant %s", got, version1)
	}
	if _, _, err := parse([]byte(`{"v":2,"url":{}}`), Filter{}); err == nil {
		t.Error("read a later format")
	}
}

func TestPrivateAndRedacted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit log")
	must(t, os.WriteFile(path, nil, 0o644))
	must(t, open(t, path).Write(
		Record{Event: Leak, URL: "https://a.example/?q=" + secret, File: secret, Tool: secret},
		Record{Event: Fetch, URL: "https://me:hunter2@a.example/\n\x1b[2J", FinalURL: "https://a.example/?Signature=hunter2"},
		Record{Event: Refusal, URL: "https://me:hunter2@a.example/"},
	))
	text, err := os.ReadFile(path)
	must(t, err)
	if regexp.MustCompile(secret+`|hunter2|u001b|\\n`).Match(text) || strings.Count(string(text), `"host":"a.example"`) != 3 {
		t.Errorf("the log holds %s", text)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAfterACrash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, os.WriteFile(path, []byte(version1+version1[:50]), 0o600))
	must(t, open(t, path).Write(Record{Event: Alert}))
	records, damaged, err := Read(path, Filter{})
	if len(records) != 2 || records[1].Event != Alert || damaged != 1 || err != nil {
		t.Errorf("got %+v, %d damaged, %v", records, damaged, err)
	}
}

// Each Log takes the file lock by itself, as each process does.
func TestWritersShareARotatingLog(t *testing.T) {
	const writers, each, maxBytes = 6, 50, 20_000
	path := filepath.Join(t.TempDir(), "new", "log")
	var group sync.WaitGroup
	for w := range writers {
		l := open(t, path)
		l.maxBytes = maxBytes
		group.Go(func() {
			for i := range each {
				if err := l.Write(Record{Event: Fetch, URL: fmt.Sprintf("https://a.example/%d/%d", w, i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	records, damaged, err := Read(path, Filter{Since: time.Now().Add(-time.Hour)})
	if len(records) != writers*each || damaged != 0 || err != nil {
		t.Errorf("read %d records, %d damaged, %v", len(records), damaged, err)
	}

	l := open(t, path)
	l.maxBytes = maxBytes
	for range 3 * writers * each {
		must(t, l.Write(Record{Event: Alert}))
	}
	for _, file := range []string{path, predecessor(path)} {
		if info, err := os.Stat(file); err != nil || info.Size() > maxBytes {
			t.Errorf("%s: %v, %v", file, info, err)
		}
	}
	if old, _, _ := Read(path, Filter{Events: []Event{Fetch}}); len(old) > 0 {
		t.Errorf("%d old records are left", len(old))
	}
}

func TestOnlyRegularFiles(t *testing.T) {
	if _, err := Open(t.TempDir(), nil); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("got %v", err)
	}
}
