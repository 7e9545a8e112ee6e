package property

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/visibility/static/css"
)

// TestReadersAgreeWithChromium gives each property every keyword and type that Chromium
// takes as its whole value. One that is wrongly dropped would let a weaker declaration win.
func TestReadersAgreeWithChromium(t *testing.T) {
	samples := append(strings.Fields(`#123456 1px 1% 1.5 1 0 1s 1deg "a" url(a) zzzz --a`), grammar()["*"]...)
	var b Builder
	b.Begin(Initial())
	for _, name := range slices.Sorted(maps.Keys(properties().byName)) {
		if !Exists(name) {
			t.Errorf("Chromium has no property %s", name)
		}
		for _, sample := range samples {
			value, _ := css.Tokenize(sample)
			isReserved := slices.Contains([]string{"default", "inherit", "initial", "revert", "revert-layer", "unset"}, sample)
			if !isReserved && takes(name, &value[0]) && !b.Apply(Lookup(name), value, Set{}, false) {
				t.Errorf("dropped %s: %s", name, sample)
			}
		}
	}
}

func TestSupports(t *testing.T) {
	for declaration, want := range map[string]bool{
		"cursor: grab": true, "cursor: banana": false, "cursor: 1px": false, "tab-size: 2": true, "accent-color: teal": true,
		"text-transform: -moz-x": false, "scroll-snap-type: x mandatory": true, "scroll-snap-type: x banana": false,
		"counter-reset: banana 2": true, "shape-outside: banana(1)": false, "width: 1s": false, "banana: 1": false, "*: abs": false,
	} {
		name, text, _ := strings.Cut(declaration, ":")
		if value, _ := css.Tokenize(text); Supports(name, value) != want {
			t.Errorf("%s: want %v", declaration, want)
		}
	}
}
