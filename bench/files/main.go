// Command files serves a folder's files as plain text on loopback, fetches each
// under default settings, and counts those that come back byte for byte.
//
//	go run ./bench/files -suffix .py FOLDER
package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"

	"example.com/plainview"
)

const exact = "byte for byte"

func main() {
	suffix := flag.String("suffix", ".py", "the end of the names of the files to read")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: files [-suffix .py] FOLDER")
	}
	counts, err := measure(os.DirFS(flag.Arg(0)), *suffix)
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		fmt.Printf("%6d  %s\n", counts[outcome], outcome)
	}
}

// measure names each file that is not exact, and returns the number of files by outcome.
func measure(folder fs.FS, suffix string) (counts map[string]int, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		http.ServeFileFS(w, r, folder, r.URL.Path)
	}))
	defer server.Close()
	gate, err := plainview.New(plainview.Config{AllowPrivate: []string{server.Listener.Addr().String()}, MaxChars: plainview.Unlimited})
	if err != nil {
		return nil, err
	}
	defer func() { _ = gate.Close() }()

	counts = map[string]int{}
	return counts, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == "site-packages" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(path, suffix) {
			return err
		}
		source, err := fs.ReadFile(folder, path)
		if err != nil {
			return err
		}
		result, failure := gate.Fetch(context.Background(), server.URL+(&url.URL{Path: "/" + path}).EscapedPath())
		outcome := compare(string(source), result, failure)
		if counts[outcome]++; outcome != exact {
			fmt.Printf("%s: %s %s\n", path, outcome, result.Banner())
		}
		return nil
	})
}

func compare(source string, result *plainview.Result, failure error) string {
	// The closing fence needs a line of its own, so a last line always has its end.
	_, code, _ := strings.Cut(strings.TrimRight(result.Text, "`~"), "\n")
	switch {
	case failure != nil:
		return "refused"
	case code == source || code == source+"\n":
		return exact
	case code == strings.TrimPrefix(source, "\ufeff"):
		return "exact but for its byte-order mark"
	case result.Removed > 0:
		return "with an announced removal"
	case len(result.Notices) > 0:
		return "with a notice"
	}
	return "changed silently"
}
