package property

import (
	"math"
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// Animations is the values of the animation properties, or nil for those that are not set.
type Animations struct {
	names                         *[]string
	durations, delays, iterations *[]float64
	directions                    *[]Direction
	fills                         *[]Fill
	easings                       *[]cssvalue.Easing
	timelines                     *[]Timeline
	paused, adds                  *[]bool
}

// Animation is one of an element's animations. Times are in seconds.
type Animation struct {
	Name                        string
	Duration, Delay, Iterations float64
	Direction                   Direction
	Fill                        Fill
	Paused                      bool
	Timeline                    Timeline
	// Adds is true if its values are added to the element's own.
	Adds   bool
	Easing cssvalue.Easing
}

// Timeline is what drives an animation.
type Timeline uint8

// The timelines.
const (
	ByTime Timeline = iota
	ByNothing
	ByScrolling
)

func readTimeline(_ *Builder, value []css.Token) (Timeline, bool) {
	switch css.Keyword(value) {
	case "auto":
		return ByTime, true
	case "none":
		return ByNothing, true
	}
	return ByScrolling, len(value) == 1
}

// Direction is a value of animation-direction, as flags.
type Direction uint8

// The flags of a direction.
const (
	Reverse Direction = 1 << iota
	Alternate
)

// Fill is a value of animation-fill-mode, as flags.
type Fill uint8

// The flags of a fill mode.
const (
	Forwards Fill = 1 << iota
	Backwards
)

// List returns each animation. Shorter lists repeat to match the names.
func (a *Animations) List() []Animation {
	if a.names == nil {
		return nil
	}
	var list []Animation
	for i, name := range *a.names {
		list = append(list, Animation{
			name, cycle(a.durations, i, 0), cycle(a.delays, i, 0), cycle(a.iterations, i, 1),
			cycle(a.directions, i, 0), cycle(a.fills, i, 0), cycle(a.paused, i, false), cycle(a.timelines, i, ByTime),
			cycle(a.adds, i, false), cycle(a.easings, i, cssvalue.Ease),
		})
	}
	return list
}

func cycle[T any](list *[]T, i int, initial T) T {
	if list == nil {
		return initial
	}
	return (*list)[i%len(*list)]
}

// animationPart defines a longhand, and returns what reads its part of the shorthand:
// one token for the i-th animation, or nil for the initial value.
func animationPart[T any](t *table, name string, field func(*Animations) **[]T, initial T, read reader[T]) partReader {
	list := each(read)
	longhand(t, name, func(s *Style) **[]T { return field(&s.Animation) }, func(b *Builder, value []css.Token) (*[]T, bool) {
		values, ok := list(b, value)
		return &values, ok
	})
	return func(b *Builder, into *Style, token []css.Token) bool {
		values := field(&into.Animation)
		if *values == nil {
			*values = new([]T)
		}
		v, ok := initial, true
		if token != nil {
			v, ok = read(b, token)
		}
		if ok {
			**values = append(**values, v)
		}
		return ok
	}
}

type partReader func(b *Builder, into *Style, token []css.Token) bool

func (t *table) defineAnimation() {
	parts := []partReader{ // in the order in which they claim a token
		animationPart(t, "animation-duration", func(a *Animations) **[]float64 { return &a.durations }, 0, one((*Builder).duration)),
		animationPart(t, "animation-delay", func(a *Animations) **[]float64 { return &a.delays }, 0,
			one(func(b *Builder, t *css.Token) (float64, bool) { return b.values.Time(t) })),
		animationPart(t, "animation-timing-function", func(a *Animations) **[]cssvalue.Easing { return &a.easings }, cssvalue.Ease,
			one(func(b *Builder, t *css.Token) (cssvalue.Easing, bool) { return b.values.Easing(t) })),
		animationPart(t, "animation-iteration-count", func(a *Animations) **[]float64 { return &a.iterations }, 1, one((*Builder).iterations)),
		animationPart(t, "animation-direction", func(a *Animations) **[]Direction { return &a.directions }, 0,
			keywords[Direction]("normal", "reverse", "alternate", "alternate-reverse")),
		animationPart(t, "animation-fill-mode", func(a *Animations) **[]Fill { return &a.fills }, 0,
			keywords[Fill]("none", "forwards", "backwards", "both")),
		animationPart(t, "animation-play-state", func(a *Animations) **[]bool { return &a.paused }, false, toggle("running", "paused")),
		animationPart(t, "animation-name", func(a *Animations) **[]string { return &a.names }, "", one(readAnimationName)),
	}
	animationPart(t, "animation-timeline", func(a *Animations) **[]Timeline { return &a.timelines }, ByTime, readTimeline)
	animationPart(t, "animation-composition", func(a *Animations) **[]bool { return &a.adds }, false, toggle("replace", "add accumulate"))
	t.shorthand("animation", `animation-duration animation-delay animation-timing-function animation-iteration-count animation-direction
		animation-fill-mode animation-play-state animation-name animation-timeline`,
		func(b *Builder, into *Style, value []css.Token) bool {
			return !slices.ContainsFunc(css.Split(value), func(tokens []css.Token) bool { return !b.animation(into, tokens, parts) })
		})
	t.prefixed(`animation animation-name animation-duration animation-delay animation-timing-function
		animation-iteration-count animation-direction animation-fill-mode animation-play-state`)
}

// animation reads one animation of the shorthand.
func (b *Builder) animation(into *Style, tokens []css.Token, parts []partReader) bool {
	unused := slices.Clone(parts)
	for i := range tokens {
		claimed := slices.IndexFunc(unused, func(read partReader) bool { return read(b, into, tokens[i:i+1]) })
		if claimed < 0 {
			return false
		}
		unused = slices.Delete(unused, claimed, claimed+1)
	}
	for _, read := range unused {
		read(b, into, nil)
	}
	return len(tokens) > 0
}

func (b *Builder) duration(t *css.Token) (float64, bool) {
	seconds, ok := b.values.Time(t)
	return seconds, ok && seconds >= 0 || t.Keyword() == "auto"
}

func (b *Builder) iterations(t *css.Token) (float64, bool) {
	if t.Keyword() == "infinite" {
		return math.Inf(1), true
	}
	count, ok := b.factor(t)
	return float64(count), ok
}

func readAnimationName(_ *Builder, t *css.Token) (string, bool) {
	if t.Keyword() == "none" {
		return "", true
	}
	return t.Text, t.Kind == css.Ident || t.Kind == css.String
}
