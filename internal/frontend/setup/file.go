package setup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/plainview/internal/base/configfile"
)

// A document is a host's file of settings. Values go in and out as JSON, whatever
// the file's own format is.
type document interface {
	// get returns the value that a path of keys leads to, or nil.
	get(path ...string) json.RawMessage
	// set replaces or adds a value. A nil value removes it, and any parent that is then empty.
	set(value json.RawMessage, path ...string) error
	// text returns the file's new content, or nil if nothing is left in it.
	text() ([]byte, error)
}

// readDocument takes a missing file for an empty one.
func readDocument(path string) (document, error) {
	text, err := configfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	parse := parseJSON
	if filepath.Ext(path) == ".toml" {
		parse = parseTOML
	} else if allowsComments(path) {
		parse = parseCommentedJSON
	}
	doc, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	return doc, nil
}

// valueIn returns a value of a file, or nil if the file cannot be read.
func valueIn(file string, path ...string) json.RawMessage {
	doc, err := readDocument(file)
	if err != nil {
		return nil
	}
	return doc.get(path...)
}

// An edit changes a document, and describes what it changed.
type edit func(document) (lines []string, err error)

// planFile returns no step if the edits change nothing.
func planFile(path string, edits ...edit) ([]Step, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, change := range edits {
		changed, err := change(doc)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed", path, err)
		}
		lines = append(lines, changed...)
	}
	if len(lines) == 0 {
		return nil, nil
	}
	text, err := doc.text()
	if err != nil {
		return nil, err
	}
	return []Step{{Target: path, Lines: lines, apply: func(context.Context) error { return writeSettings(path, text) }}}, nil
}

// planOwnFile writes or removes a file that holds nothing of the user's.
func planOwnFile(o Options, path, description string, content []byte) ([]Step, error) {
	old, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case o.Undo && err == nil:
		return []Step{{path, []string{"- " + description}, func(context.Context) error { return os.Remove(path) }}}, nil
	case o.Undo || bytes.Equal(old, content):
		return nil, nil
	}
	return []Step{{path, []string{"+ " + description}, func(context.Context) error { return replaceFile(path, content) }}}, nil
}
