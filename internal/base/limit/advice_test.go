package limit

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestAdvice(t *testing.T) {
	for err, want := range map[*Error]string{
		TooLarge(5):                          "--max-bytes",
		Exceeded("stylesheets", Stylesheets): "--render",
		Exceeded("nodes", Nodes):             "split the file",
	} {
		if got := err.Advice(); !strings.Contains(got, want) {
			t.Errorf("%v: the advice is %q, without %q", err, got, want)
		}
	}
}

// A limit that is reworded must not lose its advice unnoticed.
func TestAdviceNamesRealLimits(t *testing.T) {
	var source strings.Builder
	err := filepath.WalkDir("../../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name()[0] == '.' && entry.Name() != ".."):
			return fs.SkipDir
		case filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		text, err := os.ReadFile(path)
		source.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range advice {
		for _, what := range row.limits {
			if !strings.Contains(source.String(), "limit.Exceeded("+strconv.Quote(what)) {
				t.Errorf("nothing is refused for its %q", what)
			}
		}
	}
}
