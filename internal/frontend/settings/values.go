package settings

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/plainview"
)

// Duration is a positive number of seconds, which may also be written as "2m".
type Duration float64

// Value returns d as the standard library has it.
func (d *Duration) Value() time.Duration { return time.Duration(float64(*d) * float64(time.Second)) }

// Set reads a flag.
func (d *Duration) Set(s string) error {
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	}
	v, err := time.ParseDuration(s)
	if err != nil || v <= 0 {
		return errors.New("write a positive time, such as 20s or 2m")
	}
	*d = Duration(v.Seconds())
	return nil
}

// UnmarshalText reads a value in the file.
func (d *Duration) UnmarshalText(text []byte) error { return d.Set(string(text)) }

// Type names the value in help.
func (*Duration) Type() string { return "TIME" }

func (d *Duration) String() string { return d.Value().String() }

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

// Render is a [plainview.Render] that may also be written as true or false.
type Render plainview.Render

// Set reads a flag.
func (r *Render) Set(s string) error {
	switch s {
	case "always", "true", "1":
		*r = Render(plainview.RenderAlways)
	case "auto":
		*r = Render(plainview.RenderAuto)
	case "off", "false", "0":
		*r = Render(plainview.RenderOff)
	default:
		return errors.New("write always, auto or off")
	}
	return nil
}

// UnmarshalText reads a value in the file.
func (r *Render) UnmarshalText(text []byte) error { return r.Set(string(text)) }

// Type names the value in help.
func (*Render) Type() string { return "MODE" }

func (r *Render) String() string { return string(*r) }

func (r *Render) on() bool { return *r != "" && *r != Render(plainview.RenderOff) }
