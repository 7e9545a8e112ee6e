package settings

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/spf13/pflag"

	"example.com/plainview"
)

// Flags is the settings as flags of one command.
type Flags struct {
	set    *pflag.FlagSet
	values Settings
	config string
}

// Bind adds a flag for every setting, and --config.
func Bind(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, values: Defaults()}
	set.SortFlags = false
	bind(set, &f.values)
	set.StringVar(&f.config, "config", "", "read settings from this TOML `FILE` (default: config.toml in the user's config folder)")
	return f
}

func bind(set *pflag.FlagSet, s *Settings) {
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		// A tag cannot hold the back quotes by which pflag finds a value's name.
		name, help := field.Tag.Get("toml"), strings.ReplaceAll(field.Tag.Get("help"), "~", "`")
		if help == "" {
			continue
		}
		switch p := value.Addr().Interface().(type) {
		case pflag.Value:
			set.Var(p, name, help)
		case *bool:
			set.BoolVar(p, name, *p, help)
		case *int:
			set.IntVar(p, name, *p, help)
		case *float64:
			set.Float64Var(p, name, *p, help)
		case *string:
			set.StringVar(p, name, *p, help)
		case *[]int:
			set.IntSliceVar(p, name, *p, help)
		case *[]string:
			if isPath(field) { // which may hold a comma
				set.StringArrayVar(p, name, *p, help)
			} else {
				set.StringSliceVar(p, name, *p, help)
			}
		}
	}
	set.Lookup("render").NoOptDefVal = string(plainview.RenderAlways)
}

func isPath(field reflect.StructField) bool { return field.Tag.Get("path") != "" }

// Load returns the file's settings, overridden by variables and then by the
// flags that were parsed. A list replaces the one below it.
func (f *Flags) Load() (Settings, error) {
	s, err := readFile(cmp.Or(f.config, os.Getenv(Variable("config"))))
	if err != nil {
		return s, err
	}
	s.GuardModel = cmp.Or(os.Getenv("SAFEWEBFETCH_GUARD_MODEL"), s.GuardModel)
	variables := pflag.NewFlagSet("", pflag.ContinueOnError)
	bind(variables, &s)
	given := reflect.ValueOf(f.values)
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		name := field.Tag.Get("toml")
		flag, text := variables.Lookup(name), os.Getenv(Variable(name))
		switch {
		case flag == nil:
		case f.set.Changed(name):
			value.Set(given.FieldByIndex(field.Index))
		case text != "":
			if err := flag.Value.Set(text); err != nil {
				return s, fmt.Errorf("%s: %w", Variable(name), err)
			}
		}
	}
	// Whoever types a model's name means it to run.
	if f.set.Changed("guard-model") && !f.set.Changed("guard") {
		s.Guard = true
	}
	return s, nil
}

// Variable returns the environment variable for a setting's name.
func Variable(name string) string {
	return "PLAINVIEW_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// UnusedProxyVariable names a proxy variable that other programs would obey and
// that s does not, or returns "".
func (s Settings) UnusedProxyVariable() string {
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"} {
		if s.Proxy == "" && os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}
