package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"example.com/plainview/internal/base/configfile"
)

// DefaultFile returns where the file is looked for, or "" if the user has no
// config folder. The working folder is never searched: a cloned repository must
// not be able to loosen policy.
func DefaultFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "plainview", "config.toml")
}

// readFile lays the file at path over the defaults. Only the default file may be missing.
func readFile(path string) (Settings, error) {
	s, optional := Defaults(), path == ""
	if optional {
		path = DefaultFile()
	}
	data, err := configfile.Read(path)
	// A service's home is often a file, such as /dev/null.
	if optional && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		return s, nil
	}
	if err != nil {
		return s, fmt.Errorf("config: %w", err)
	}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(s.table()); err != nil {
		return s, located(path, err)
	}
	s.File = path
	s.anchorPaths(filepath.Dir(path))
	// A model may be a name on the hub, so it is a path only where a folder has it.
	if folder := filepath.Join(filepath.Dir(path), s.GuardModel); s.GuardModel != "" {
		if _, err := os.Stat(folder); err == nil {
			s.GuardModel = folder
		}
	}
	return s, nil
}

// table returns a struct for the TOML library to fill, whose fields point into s.
func (s *Settings) table() any {
	var fields []reflect.StructField
	var pointers []reflect.Value
	for field := range s.all() {
		pointer := reflect.ValueOf(field.pointer())
		fields, pointers = append(fields, reflect.StructField{Name: field.Name, Tag: field.Tag, Type: pointer.Type()}), append(pointers, pointer)
	}
	table := reflect.New(reflect.StructOf(fields))
	for i, pointer := range pointers {
		table.Elem().Field(i).Set(pointer)
	}
	return table.Interface()
}

func located(path string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := &unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("%s: line %d: unknown key %q (keys are spelled like flags, and a host's table like [hosts.\"example.com\"])",
			path, line, strings.Join(first.Key(), "."))
	}
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := invalid.Position()
		return fmt.Errorf("%s: line %d: %s", path, line, configfile.RewordTOML(invalid))
	}
	return fmt.Errorf("%s: %w", path, err)
}

// anchorPaths makes the file mean the same from any working folder.
func (s *Settings) anchorPaths(dir string) {
	anchor := func(v reflect.Value) {
		path := v.String()
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			if home, err := os.UserHomeDir(); err == nil {
				v.SetString(filepath.Join(home, rest))
			}
		} else if path != "" && !filepath.IsAbs(path) {
			v.SetString(filepath.Join(dir, path))
		}
	}
	for field := range s.all() {
		switch value := field.value; {
		case !field.isPath():
		case value.Kind() == reflect.Slice:
			for i := range value.Len() {
				anchor(value.Index(i))
			}
		default:
			anchor(value)
		}
	}
}
