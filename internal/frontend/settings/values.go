package settings

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/plainview"
)

// Duration is a positive time, written as a number of seconds or as "2m". It is a
// struct because the TOML library would put a bare number into any integer type.
type Duration struct{ to *time.Duration }

// Set reads a flag.
func (d *Duration) Set(s string) error {
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	}
	v, err := time.ParseDuration(s)
	if err != nil || v <= 0 {
		return errors.New("write a positive time, such as 20s or 2m")
	}
	*d.to = v
	return nil
}

// UnmarshalText reads a value in the file.
func (d *Duration) UnmarshalText(text []byte) error { return d.Set(string(text)) }

// Type names the value in help.
func (*Duration) Type() string { return "TIME" }

func (d *Duration) String() string { return d.to.String() }

// Size is a positive number of bytes, written with or without a unit.
type Size int

// Set reads a flag.
func (z *Size) Set(s string) error {
	units := map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}
	m := regexp.MustCompile(`^([0-9][0-9_]*(?:\.[0-9]+)?) ?([kmg]i?)?b?$`).FindStringSubmatch(strings.ToLower(s))
	if m != nil {
		n, _ := strconv.ParseFloat(m[1], 64) // 0 on error
		if n *= units[m[2]]; n >= 1 && n < 1<<40 {
			*z = Size(n)
			return nil
		}
	}
	return errors.New("write a positive size, such as 500000 or 10MB")
}

// UnmarshalText reads a value in the file.
func (z *Size) UnmarshalText(text []byte) error { return z.Set(string(text)) }

// Type names the value in help.
func (*Size) Type() string { return "SIZE" }

func (z *Size) String() string { return strconv.Itoa(int(*z)) }

// Render is a [plainview.Render] as a flag.
type Render plainview.Render

// Set reads a flag.
func (r *Render) Set(s string) error { return r.UnmarshalText([]byte(s)) }

// UnmarshalText reads a value in the file.
func (r *Render) UnmarshalText(text []byte) error { return (*plainview.Render)(r).UnmarshalText(text) }

// Type names the value in help.
func (*Render) Type() string { return "MODE" }

func (r *Render) String() string { return string(*r) }
