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

// layers lists the packages under internal/, earliest first. A package may import
// only those before it. "." is the root package, which the front ends drive.
var layers = strings.Fields(`
	limit slab cache capacity ordered textfile private metrics testenv page view resource disguise canary marker
	policy media fetch robots seen leak
	convert dom
	css cssvalue selector property cascade layout sight style browser
	invisible maincontent extract
	sentence unmask phrase rules classifier guard judge detect verdict
	render reading fence
	crawl audit watchdog pass hook
	.
	mcpserver httpserver settings setup doctor explain pipe surface`)

// eachSource visits the product's own source, without tests and generators, with its layer.
func eachSource(t *testing.T, visit func(layer string, source []byte)) {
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
		visit(layerOf(filepath.ToSlash(filepath.Dir(name))), source)
	}
}

func layerOf(dir string) string {
	layer, _, _ := strings.Cut(strings.TrimPrefix(dir, "internal/"), "/")
	return layer
}

func TestDataFlowsOneWay(t *testing.T) {
	ownImport := regexp.MustCompile(`"example\.com/plainview(?:/(internal/.+))?"\n`)
	eachSource(t, func(from string, source []byte) {
		for _, match := range ownImport.FindAllSubmatch(source, -1) {
			to := cmp.Or(layerOf(string(match[1])), ".")
			if !slices.Contains(layers, to) || slices.Index(layers, to) > slices.Index(layers, from) {
				t.Errorf("%s imports %s, which is not an earlier layer", from, to)
			}
			if to == "browser" && from != "browser" {
				t.Errorf("%s imports the browser, so every library user would link it", from)
			}
		}
	})
}

// A stage that handles a page's content must have no way to the network or to other programs.
func TestFewPackagesReachOutside(t *testing.T) {
	for pattern, users := range map[string][]string{
		`\bnet\.(Dial|Lookup)\w*[({]|\bhttp\.(Client|Default|Get|Head\(|Post|Transport)`: {"fetch", "judge", "testenv"},
		`"os/exec"`: {"browser", "guard", "setup", "testenv"},
	} {
		use := regexp.MustCompile(pattern)
		eachSource(t, func(layer string, source []byte) {
			if found := use.Find(source); found != nil && !slices.Contains(users, layer) {
				t.Errorf("%s uses %s", layer, found)
			}
		})
	}
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	doc, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	packages, err := os.ReadDir("internal")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range packages {
		if !strings.Contains(string(doc), "`"+p.Name()+"`") {
			t.Errorf("docs/architecture.md leaves out %s", p.Name())
		}
	}
}
