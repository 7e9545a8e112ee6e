package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/plainview"
)

// Flags is the settings as flags of one command.
type Flags struct {
	set    *pflag.FlagSet
	values Settings
	config string
	serves bool
}

// Bind adds a flag for every setting, and --config.
func Bind(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, values: Defaults()}
	set.SortFlags = false
	f.values.bind(set, false)
	set.Lookup("render").NoOptDefVal = string(plainview.RenderAlways)
	set.StringVar(&f.config, "config", "", "read settings from this TOML `FILE` (default: config.toml in the user's config folder)")
	return f
}

// BindServer adds the flags of [Server], and has Load read their variables.
func (f *Flags) BindServer() {
	f.serves = true
	f.values.bind(f.set, true)
}

// bind adds the flags of the server's settings, or of all the others.
func (s *Settings) bind(set *pflag.FlagSet, servers bool) {
	for field := range s.all() {
		// A tag cannot hold the back quotes by which pflag finds a value's name.
		name, help := field.name(), strings.ReplaceAll(field.Tag.Get("help"), "~", "`")
		if help == "" || field.isServers() != servers {
			continue
		}
		switch p := field.pointer().(type) {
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
			if field.isPath() { // which may hold a comma
				set.StringArrayVar(p, name, *p, help)
			} else {
				set.StringSliceVar(p, name, *p, help)
			}
		}
	}
}

// Load returns the file's settings, overridden by variables and then by the
// flags that were parsed. A list replaces the one below it.
func (f *Flags) Load() (Settings, error) {
	s, err := readFile(cmp.Or(f.config, Getenv("config")))
	if err != nil {
		return s, err
	}
	s.GuardModel = cmp.Or(os.Getenv("SAFEWEBFETCH_GUARD_MODEL"), s.GuardModel)
	if err := f.override(&s); err != nil {
		return s, err
	}
	// Whoever types a model's name means it to run.
	if f.set.Changed("guard-model") && !f.set.Changed("guard") {
		s.Guard = true
	}
	return s, nil
}

// override gives each setting the value of its flag, if that was parsed, or else of its variable.
func (f *Flags) override(s *Settings) error {
	variables := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.bind(variables, false)
	if f.serves {
		s.bind(variables, true)
	}
	for field := range s.all() {
		name := field.name()
		switch flag, text := variables.Lookup(name), Getenv(name); {
		case flag == nil:
		case f.set.Changed(name):
			field.value.Set(reflect.ValueOf(f.values).FieldByIndex(field.Index))
		case text != "":
			if field.Type.Kind() == reflect.Slice && !field.isPath() {
				text = regexp.MustCompile(`\s*,\s*`).ReplaceAllString(text, ",")
			}
			if err := flag.Value.Set(text); err != nil {
				return fmt.Errorf("%s: %w", variable(name), Reword(err))
			}
		}
	}
	return nil
}

// Reword says what a flag or variable wants, where the error is one of strconv's.
func Reword(err error) error {
	invalid, ok := errors.AsType[*strconv.NumError](err)
	switch {
	case !ok || !errors.Is(err, strconv.ErrSyntax):
		return err
	case invalid.Func == "ParseBool":
		return errors.New("write true or false")
	case invalid.Func == "ParseFloat":
		return errors.New("write a number, such as 0.5")
	}
	return errors.New("write a whole number")
}

// Getenv returns the value of a setting's variable, without the space or carriage
// return that a file of variables may leave around it.
func Getenv(name string) string { return strings.TrimSpace(os.Getenv(variable(name))) }

func variable(name string) string {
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
