package compat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/plainview/internal/detect/rules"
	"example.com/plainview/internal/frontend/settings"
	"example.com/plainview/internal/test/compat"
)

// The files in testdata stand for those on users' disks. Add new ones; never edit them.

func values(name string, loaded any) (facts []string) {
	compat.Fields(name, "toml", reflect.ValueOf(loaded), func(path string, leaf reflect.Value) {
		if !leaf.IsZero() {
			facts = append(facts, fmt.Sprintf("%s = %q", path, filepath.ToSlash(fmt.Sprint(leaf))))
		}
	})
	return facts
}

func loadSettings(t *testing.T, file string, variables ...string) settings.Settings {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PLAINVIEW_") && !strings.HasPrefix(name, "PLAINVIEW_TEST_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range append(variables, "PLAINVIEW_CONFIG="+file, "SAFEWEBFETCH_GUARD_MODEL=") {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	s, err := settings.Bind(pflag.NewFlagSet("", pflag.ContinueOnError)).Load()
	must(t, err)
	return s
}

func TestSurfaceOfASavedConfigFile(t *testing.T) {
	server := values("config-2", loadSettings(t, "testdata/config-2.toml").Server)
	compat.Pin(t, "config", append(server, values("config-1", loadSettings(t, "testdata/config-1.toml"))...))
}

func TestSurfaceOfTheVariables(t *testing.T) {
	text, err := os.ReadFile("testdata/variables-1.env")
	must(t, err)
	compat.Pin(t, "variables", values("variables-1", loadSettings(t, os.DevNull, strings.Fields(string(text))...)))
}

func TestSurfaceOfASavedRuleFile(t *testing.T) {
	text, err := os.ReadFile("testdata/rules-1.toml")
	must(t, err)
	loaded, err := rules.Parse(text)
	must(t, err)
	var facts []string
	for _, rule := range loaded {
		facts = append(facts, values("rules-1."+rule.ID, rule)...)
	}
	compat.Pin(t, "rules", facts)
}
