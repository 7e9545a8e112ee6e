package plainview_test

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// allowedImports lists what each group under internal/ may import besides its own
// packages. A name stands for that package alone, and "name/..." for those below it
// too. "." is the root package.
var allowedImports = map[string]string{
	"base":       "",
	"model":      "base/...",
	"network":    "base/... model/...",
	"input":      "base/... model/... visibility",
	"visibility": "base/... model/...",
	"extract":    "base/... model/...",
	"detect":     "base/... model/...",
	"output":     "base/... model/...",
	"monitor":    "base/... model/... network/policy output/fence/...",
	// The root leaves out visibility/browser, or every library user would link it.
	".":        "base/... model/... network/... input/... visibility/static extract detect/... output/... monitor/...",
	"frontend": ". base/... model/... monitor/... output/... network/policy detect/guard",
	"test":     "",
}

// eachSource visits the product's own source, without tests and generators.
// pkg is the file's folder below internal/, or ".".
func eachSource(t *testing.T, visit func(pkg string, source []byte)) {
	t.Helper()
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir("internal", func(path string, _ fs.DirEntry, err error) error {
		files = append(files, path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range files {
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || filepath.Base(filepath.Dir(name)) == "gen" {
			continue
		}
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		visit(strings.TrimPrefix(filepath.ToSlash(filepath.Dir(name)), "internal/"), source)
	}
}

func groupOf(pkg string) string {
	group, _, _ := strings.Cut(pkg, "/")
	return group
}

// isAmong reports whether a list in the form of allowedImports names pkg.
func isAmong(pkg, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(name string) bool {
		parent, withChildren := strings.CutSuffix(name, "/...")
		return pkg == parent || withChildren && strings.HasPrefix(pkg, parent+"/")
	})
}

func TestGroupsImportOnlyWhatTheyMay(t *testing.T) {
	ownImport := regexp.MustCompile(`"example\.com/plainview(?:/internal/(.+))?"\n`)
	eachSource(t, func(from string, source []byte) {
		allowed, known := allowedImports[groupOf(from)]
		if !known {
			t.Errorf("%s is in no known group", from)
		}
		for _, match := range ownImport.FindAllSubmatch(source, -1) {
			to := cmp.Or(string(match[1]), ".")
			if groupOf(to) != groupOf(from) && !isAmong(to, allowed) {
				t.Errorf("%s may not import %s", from, to)
			}
		}
	})
}

// A stage that handles a page's content must have no way to the network or to other programs.
func TestFewPackagesReachOutside(t *testing.T) {
	for pattern, users := range map[string]string{
		`\bnet\.(Dial|Lookup)\w*[({]|\bhttp\.(Client|Default|Get|Head\(|Post|Transport)`: "network/fetch detect/judge test/...",
		`"os/exec"`: "visibility/browser detect/guard frontend/setup frontend/mcpproxy test/...",
	} {
		use := regexp.MustCompile(pattern)
		eachSource(t, func(pkg string, source []byte) {
			if found := use.Find(source); found != nil && !isAmong(pkg, users) {
				t.Errorf("%s uses %s", pkg, found)
			}
		})
	}
}

func TestArchitectureNamesEveryGroup(t *testing.T) {
	doc, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	packages, err := os.ReadDir("internal")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range packages {
		if !strings.Contains(string(doc), "`"+p.Name()) {
			t.Errorf("docs/architecture.md leaves out %s", p.Name())
		}
	}
}
