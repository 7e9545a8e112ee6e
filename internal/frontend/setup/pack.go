package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	plugin "example.com/plainview/plugins/dsh"
)

// pack returns an npm package as a tar archive, the same bytes for the same input.
func pack(executable string) ([]byte, error) {
	binary := "bin/plainview"
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	program, err := os.ReadFile(executable)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{binary: program}
	err = fs.WalkDir(plugin.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = fs.ReadFile(plugin.Files, path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}

	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: "package/" + path, Size: int64(len(files[path])), Mode: 0o644}
		if path == binary {
			header.Mode = 0o755
		}
		if err := w.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := w.Write(files[path]); err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return archive.Bytes(), err
}

func writeCompressed(path string, content []byte) error {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	if _, err := w.Write(content); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return replaceFile(path, compressed.Bytes())
}

// removeOthers clears away the packages of earlier versions.
func removeOthers(tarball string) error {
	dir, keep := filepath.Split(tarball)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != keep {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
