package plainview

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Format is the form of the output.
type Format string

// The formats. The first is the default, as in each list below.
const (
	FormatMarkdown Format = "markdown"
	FormatText     Format = "text"
)

// Content is how much of a page is returned.
type Content string

// The amounts of content.
const (
	ContentAll  Content = "all" // with site navigation and footers last
	ContentMain Content = "main"
)

// Images is what is kept of images. Each value adds to the one before.
type Images string

// The treatments of images.
const (
	ImagesNone     Images = "none"
	ImagesAlt      Images = "alt"
	ImagesSameSite Images = "same-site"
	ImagesAll      Images = "all"
)

// OnInjection is what a finding leads to.
type OnInjection string

// The responses to a finding.
const (
	OnInjectionRemove OnInjection = "remove"
	OnInjectionFlag   OnInjection = "flag" // removes and blocks nothing
)

// Render is when a page runs in a browser.
type Render string

// The render modes.
const (
	RenderOff    Render = "off"
	RenderAuto   Render = "auto" // only where scripts build the page, or may hide text
	RenderAlways Render = "always"
)

// UnmarshalText also takes true for always, and false for off.
func (r *Render) UnmarshalText(text []byte) error {
	switch string(text) {
	case "always", "true", "1":
		*r = RenderAlways
	case "auto":
		*r = RenderAuto
	case "off", "false", "0":
		*r = RenderOff
	default:
		return errors.New("write always, auto or off")
	}
	return nil
}

// checkChoices checks each field of a struct that has a choices tag.
func checkChoices(settings any) error {
	var errs []error
	for field, value := range reflect.ValueOf(settings).Fields() {
		if choices := strings.Fields(field.Tag.Get("choices")); len(choices) > 0 {
			errs = append(errs, oneOf(field.Tag.Get("toml"), value.String(), choices...))
		}
	}
	return errors.Join(errs...)
}

// chooseDefaults gives each empty field that has a choices tag its first choice.
func (c *Config) chooseDefaults() {
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		if first, _, hasChoices := strings.Cut(field.Tag.Get("choices"), " "); hasChoices && value.IsZero() {
			value.SetString(first)
		}
	}
}

func oneOf[T ~string](name string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, a := range allowed {
		names[i] = string(a)
	}
	return fmt.Errorf("%s must be one of %s", name, strings.Join(names, ", "))
}
