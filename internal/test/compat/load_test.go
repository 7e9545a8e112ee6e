package compat_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/plainview/internal/test/testenv"
)

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	DepOnly         bool

	checked map[string]*types.Package
}

func (p *listed) Import(path string) (*types.Package, error) {
	if vendored, ok := p.ImportMap[path]; ok {
		path = vendored
	}
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return p.checked[path], nil
}

// typeCheck returns the packages that match pattern. It works from source and
// skips their dependencies' function bodies, which is far cheaper than compiling.
func typeCheck(t *testing.T, goos, goarch, pattern string) (matched []*types.Package) {
	if testing.Short() {
		t.Skip("reads all the source")
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,DepOnly", pattern)
	list.Dir, list.Stderr = testenv.Root(), t.Output()
	list.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	out, err := list.Output()
	must(t, err)
	checked, positions := map[string]*types.Package{}, token.NewFileSet()
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := &listed{checked: checked}
		must(t, decoder.Decode(p))
		var files []*ast.File
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			must(t, err)
			files = append(files, file)
		}
		config := types.Config{Importer: p, IgnoreFuncBodies: p.DepOnly, Sizes: types.SizesFor("gc", goarch)}
		checked[p.ImportPath], err = config.Check(p.ImportPath, positions, files, nil)
		must(t, err)
		if !p.DepOnly {
			matched = append(matched, checked[p.ImportPath])
		}
	}
	return matched
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// With TestSurfaceOfTheGoAPI, these cover each system and each processor of a release.
func TestOtherPlatformsTypeCheck(t *testing.T) {
	typeCheck(t, "darwin", "arm64", "./...")
	typeCheck(t, "windows", "amd64", "./...")
}
