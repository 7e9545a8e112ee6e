// Package settings reads the operator's choices. Each has one name, which is a
// flag, a PLAINVIEW_ variable and a key of the TOML file, in that order of rank.
package settings

import (
	"iter"
	"reflect"
	"strings"
	"sync"
	"time"

	"example.com/plainview"
)

// Settings is a gate's Config, whose tags declare most settings, and what only the
// command needs. Here a MaxChars or a PageBlock of 0 means no limit.
type Settings struct {
	plainview.Config
	Chromium string `toml:"chromium" path:"true" help:"the browser's ~PATH~, if it is not found by itself"`
	Server
	// File is the file that was read, or "".
	File string
}

// Defaults returns the settings of an operator who chose nothing.
func Defaults() Settings {
	return Settings{Config: plainview.DefaultConfig(), Server: serverDefaults()}
}

// setting is one tagged field of [Settings].
type setting struct {
	reflect.StructField
	value reflect.Value
}

// fields is worked out once, since every command binds the settings at each start.
var fields = sync.OnceValue(func() []reflect.StructField { return reflect.VisibleFields(reflect.TypeFor[Settings]()) })

func (s *Settings) all() iter.Seq[setting] {
	return func(yield func(setting) bool) {
		for _, field := range fields() {
			if field.Tag.Get("toml") != "" && !yield(setting{field, reflect.ValueOf(s).Elem().FieldByIndex(field.Index)}) {
				return
			}
		}
	}
}

func (s setting) name() string { return s.Tag.Get("toml") }

// isPath is true for a path, which the file states relative to itself.
func (s setting) isPath() bool { return s.Tag.Get("path") != "" }

func (s setting) isServers() bool {
	return reflect.TypeFor[Settings]().Field(s.Index[0]).Type == reflect.TypeFor[Server]()
}

// pointer returns the field's address, as the type that reads its text.
func (s setting) pointer() any {
	switch p := s.value.Addr().Interface().(type) {
	case *time.Duration:
		return &Duration{p}
	case *plainview.Render:
		return (*Render)(p)
	case *int:
		if s.Tag.Get("size") != "" {
			return (*Size)(p)
		}
	}
	if s.value.Kind() == reflect.String {
		return s.value.Addr().Convert(reflect.TypeFor[*string]()).Interface()
	}
	return s.value.Addr().Interface()
}

// Choices yields the name and the words of each setting that takes one of a few.
func Choices(yield func(name string, words []string) bool) {
	for s := range new(Settings).all() {
		if words := strings.Fields(s.Tag.Get("choices")); len(words) > 0 && !yield(s.name(), words) {
			return
		}
	}
}
