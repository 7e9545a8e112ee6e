package property

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// grammarTable lists each of Chromium's properties with the keywords and the types
// that are valid alone as its value, and under "*" every keyword. ./gen writes it.
//
//go:embed grammar.txt
var grammarTable string

var grammar = sync.OnceValue(func() map[string][]string {
	takes := make(map[string][]string, 1024)
	for line := range strings.Lines(grammarTable) {
		names, list, _ := strings.Cut(line, ":")
		values := strings.Fields(list)
		slices.Sort(values)
		for name := range strings.FieldsSeq(names) {
			takes[name] = values
		}
	}
	return takes
})

func isListed(name, value string) bool {
	_, found := slices.BinarySearch(grammar()[name], value)
	return found
}

// Exists reports whether Chromium knows a property, whatever its bearing on what is seen.
func Exists(name string) bool { return grammar()[name] != nil && name != "*" }

// takes reports whether a token may be the whole value of a property.
func takes(name string, t *css.Token) bool {
	return isListed(name, t.Keyword()) || slices.ContainsFunc(typesOf(t), func(kind string) bool { return isListed(name, kind) })
}

// Refuses reports whether a keyword is no value of a property. The readers here look only for
// the keywords that matter, and leave it to this to drop the rest. They do know what a colour is.
func Refuses(name string, keyword *css.Token) bool {
	return !isListed(name, "<color>") && !takes(name, keyword)
}

// Supports reports whether Chromium takes a value for a property. For one that is
// not read here, that is exact for a single keyword or number. Of a longer value,
// only the words are checked.
func Supports(name string, value []css.Token) bool {
	b := Builder{RootFontSize: cssvalue.DefaultFontSize}
	b.Begin(properties().initial)
	if p := Lookup(name); len(value) == 0 || !Exists(name) || p != nil && !b.Apply(p, value, Set{}, false) {
		return false
	}
	if len(value) == 1 && value[0].Kind != css.Function {
		return takes(name, &value[0])
	}
	return !slices.ContainsFunc(value, func(t css.Token) bool {
		known := isListed("*", css.Lower(t.Text)) || isListed(name, "<name>") || strings.HasPrefix(t.Text, "--")
		return t.Kind == css.Bad || t.Kind == css.Function && !isListed("*", t.Text) || t.Kind == css.Ident && !known
	})
}

// typesOf returns the types that a token is of, as the table names them.
func typesOf(t *css.Token) (types []string) {
	c := cssvalue.Initial()
	add := func(name string, holds bool) {
		if holds {
			types = append(types, name)
		}
	}
	isA := func(_ float64, ok bool) bool { return ok && t.Kind == css.Dimension }
	_, isColor := c.Color(t)
	add("<color>", isColor)
	add("<length>", isA(c.Px(t)))
	add("<time>", isA(c.Time(t)))
	add("<angle>", isA(c.Angle(t)))
	add("<percentage>", t.Kind == css.Percentage)
	add("<zero>", t.Kind == css.Number && t.Num == 0)
	add("<number>", t.Kind == css.Number && t.Num != 0)
	add("<integer>", t.Kind == css.Number && t.Num != 0 && t.Integer)
	add("<string>", t.Kind == css.String)
	add("<url>", t.Kind == css.URL)
	add("<name>", t.Kind == css.Ident)
	add("<dashed>", t.Kind == css.Ident && strings.HasPrefix(t.Text, "--"))
	return types
}
