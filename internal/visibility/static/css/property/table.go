package property

import (
	"slices"
	"strings"
	"sync"

	"example.com/plainview/internal/visibility/static/css"
)

// Property is a longhand or a shorthand.
type Property struct {
	// Longhands are those that a declaration of it sets.
	Longhands Set
	// parse writes into a style whose Longhands have their initial values.
	parse func(b *Builder, into *Style, value []css.Token) bool
	// physical, for a logical property, returns what it means in a style's writing mode and direction.
	physical func(*Inherited) *Property
	// lenient is true if quirks mode takes its lengths without units, and its colours without "#".
	lenient bool
}

// Lookup returns the property of a name in lower case, or nil if it has no
// bearing on what is seen.
func Lookup(name string) *Property { return properties().byName[name] }

// Longhands returns the longhands of the properties that spaces separate in names.
func Longhands(names string) Set { return properties().set(names) }

// Passes returns the longhands in the order in which they must be computed:
// lengths depend on the font, and colours on the colour scheme and on color.
func Passes() *[3]Set { return &properties().passes }

type table struct {
	byName    map[string]*Property
	copiers   []func(to, from *Style) // by longhand
	inherited Set
	passes    [3]Set
	initial   *Style
	color     Set
}

var properties = sync.OnceValue(func() *table {
	t := &table{byName: make(map[string]*Property, 400), initial: Initial()}
	t.defineText()
	t.defineInk()
	t.inherited = t.all()
	t.defineDecoration()
	t.defineBox()
	t.defineGeometry()
	t.defineContainers()
	t.defineEffects()
	t.defineBackground()
	t.defineBorders()
	t.defineGrid()
	t.defineOffsets()
	t.defineAnimation()
	t.defineTransition()
	t.byName["all"] = &Property{
		Longhands: t.all().Without(t.set("direction")),
		parse:     func(*Builder, *Style, []css.Token) bool { return false },
	}
	for name := range strings.FieldsSeq(`color background-color font-size letter-spacing text-indent clip
		width height min-width min-height max-width max-height top right bottom left margin padding
		margin-top margin-right margin-bottom margin-left padding-top padding-right padding-bottom padding-left
		border-width border-color background-position word-spacing vertical-align`) {
		t.byName[name].lenient = true
	}
	first, second := t.set("font-size math-depth direction writing-mode color-scheme zoom"), t.set("color line-height")
	t.passes, t.color = [3]Set{first, second, t.all().Without(first).Without(second)}, t.set("color")
	return t
})

func (t *table) all() (s Set) {
	for _, p := range t.byName {
		s = s.Union(p.Longhands)
	}
	return s
}

func (t *table) set(names string) (s Set) {
	for name := range strings.FieldsSeq(names) {
		s = s.Union(t.byName[name].Longhands)
	}
	return s
}

// copy copies the values of some longhands.
func (t *table) copy(to, from *Style, s Set) {
	for longhand := range s.longhands() {
		t.copiers[longhand](to, from)
	}
}

// reader reads a whole value, and reports whether it is valid.
type reader[T any] func(b *Builder, value []css.Token) (T, bool)

// longhand defines a property that is kept in one field.
func longhand[T any](t *table, name string, field func(*Style) *T, read reader[T]) {
	self := setOf(len(t.copiers))
	t.copiers = append(t.copiers, func(to, from *Style) { *field(to) = *field(from) })
	t.byName[name] = &Property{Longhands: self, parse: func(b *Builder, into *Style, value []css.Token) bool {
		v, ok := read(b, value)
		if ok {
			*field(into) = v
		}
		return ok
	}}
}

func (t *table) shorthand(name, longhands string, parse func(*Builder, *Style, []css.Token) bool) {
	t.byName[name] = &Property{Longhands: t.set(longhands), parse: parse}
}

func (t *table) list(names string) (list []*Property) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, t.byName[name])
	}
	return list
}

// anyOrder defines a shorthand whose values come in any order, each of one token.
func (t *table) anyOrder(name, longhands string) {
	parts := t.list(longhands)
	t.shorthand(name, longhands, func(b *Builder, into *Style, value []css.Token) bool {
		var used Set
		for i := range value {
			found := slices.IndexFunc(parts, func(p *Property) bool {
				return !used.Overlaps(p.Longhands) && p.parse(b, into, value[i:i+1])
			})
			if found < 0 {
				return false
			}
			used = used.Union(parts[found].Longhands)
		}
		return true
	})
}

// prefixed gives properties a second name, which begins with -webkit-.
func (t *table) prefixed(names string) {
	for name := range strings.FieldsSeq(names) {
		t.byName["-webkit-"+name] = t.byName[name]
	}
}

// one reads a value of one token.
func one[T any](read func(*Builder, *css.Token) (T, bool)) reader[T] {
	return func(b *Builder, value []css.Token) (v T, ok bool) {
		if len(value) != 1 {
			return v, false
		}
		return read(b, &value[0])
	}
}

// keywords reads one keyword. Those that spaces separate in each group mean the
// same: the group's index.
func keywords[T ~uint8](groups ...string) reader[T] {
	meanings := map[string]T{}
	for i, group := range groups {
		for keyword := range strings.FieldsSeq(group) {
			meanings[keyword] = T(i)
		}
	}
	return func(_ *Builder, value []css.Token) (T, bool) {
		meaning, ok := meanings[css.Keyword(value)]
		return meaning, ok
	}
}

// toggle reads one keyword that means false or true.
func toggle(off, on string) reader[bool] {
	read := keywords[uint8](off, on)
	return func(b *Builder, value []css.Token) (bool, bool) {
		meaning, ok := read(b, value)
		return meaning == 1, ok
	}
}

// unless takes any value, which is true unless it is the given keyword.
func unless(keyword string) reader[bool] {
	return func(_ *Builder, value []css.Token) (bool, bool) { return css.Keyword(value) != keyword, true }
}

// each reads a list that commas separate.
func each[T any](read reader[T]) reader[[]T] {
	return func(b *Builder, value []css.Token) (list []T, ok bool) {
		for more := true; more; {
			var part []css.Token
			part, value, more = css.Cut(value, ',')
			v, ok := read(b, part)
			if !ok {
				return nil, false
			}
			list = append(list, v)
		}
		return list, true
	}
}

func hasKeyword(value []css.Token, keyword string) bool {
	return slices.ContainsFunc(value, func(t css.Token) bool { return t.Keyword() == keyword })
}
