package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/plainview/internal/base/configfile"
	"example.com/plainview/internal/base/statefile"
)

// An edit changes a file's top object, and describes what it changed.
type edit func(root *object) (lines []string, err error)

// planFile returns no step if the edit changes nothing.
func planFile(path string, change edit) ([]Step, error) {
	before, root, err := readObject(path)
	if err != nil {
		return nil, err
	}
	lines, err := change(&root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	if len(lines) == 0 {
		return nil, nil
	}
	return []Step{{Target: path, Lines: lines, apply: func(context.Context) error { return writeObject(path, root, before) }}}, nil
}

func readObject(path string) (text []byte, root object, err error) {
	text, err = configfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if root, err = parseObject(text); err != nil {
		return nil, nil, fmt.Errorf("%s: %w (it must be plain JSON, without comments); nothing was changed", path, err)
	}
	return text, root, nil
}

// writeObject keeps the file's indentation, line ends and permissions, and
// writes through a link, as keepers of dotfiles have.
func writeObject(path string, root object, before []byte) error {
	mode, target := statefile.FileMode, path
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	compact := root.json()
	if compact == nil {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			return os.Remove(path)
		}
		compact = []byte("{}")
	}
	var out bytes.Buffer
	if err := json.Indent(&out, append(compact, '\n'), "", indentOf(before)); err != nil {
		return err
	}
	text := out.Bytes()
	if bytes.Contains(before, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return statefile.Replace(target, text, mode)
}

func indentOf(text []byte) string {
	_, second, _ := bytes.Cut(text, []byte("\n"))
	return cmp.Or(string(second[:len(second)-len(bytes.TrimLeft(second, " \t"))]), "  ")
}

// within applies an edit to the object under key, and drops that if it ends up empty.
func within(key string, change edit) edit {
	return func(root *object) ([]string, error) {
		inner, err := parseObject(root.get(key))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		lines, err := change(&inner)
		root.set(key, inner.json())
		return lines, err
	}
}
