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
	bind(set, &f.values)
	set.Lookup("render").NoOptDefVal = string(plainview.RenderAlways)
	set.StringVar(&f.config, "config", "", "read settings from this TOML `FILE` (default: config.toml in the user's config folder)")
	return f
}

// BindServer adds the flags of [Server], and has Load read their variables.
func (f *Flags) BindServer() {
	f.serves = true
	bind(f.set, &f.values.Server)
}

func bind[T Settings | Server](set *pflag.FlagSet, s *T) {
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
}

func isPath(field reflect.StructField) bool { return field.Tag.Get("path") != "" }

// Load returns the file's settings, overridden by variables and then by the
// flags that were parsed. A list replaces the one below it.
func (f *Flags) Load() (Settings, error) {
	s, err := readFile(cmp.Or(f.config, Getenv("config")))
	if err != nil {
		return s, err
	}
	s.GuardModel = cmp.Or(os.Getenv("SAFEWEBFETCH_GUARD_MODEL"), s.GuardModel)
	if err := override(&s, f.values, f.set); err != nil {
		return s, err
	}
	// Whoever types a model's name means it to run.
	if f.set.Changed("guard-model") && !f.set.Changed("guard") {
		s.Guard = true
	}
	if f.serves {
		err = override(&s.Server, f.values.Server, f.set)
	}
	return s, err
}

// override gives each field of s the value of its flag, if that was parsed into
// given, or else of its variable.
func override[T Settings | Server](s *T, given T, parsed *pflag.FlagSet) error {
	variables := pflag.NewFlagSet("", pflag.ContinueOnError)
	bind(variables, s)
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		name := field.Tag.Get("toml")
		switch flag, text := variables.Lookup(name), Getenv(name); {
		case flag == nil:
		case parsed.Changed(name):
			value.Set(reflect.ValueOf(given).FieldByIndex(field.Index))
		case text != "":
			if field.Type.Kind() == reflect.Slice && !isPath(field) {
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
