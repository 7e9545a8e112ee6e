package property

import "example.com/plainview/internal/visibility/static/css"

// Transition is how changes to a box's style are drawn out.
type Transition struct {
	// Fades is true if a change of opacity is a transition.
	Fades bool
	// duration and delay are the longest of their lists, in seconds.
	duration, delay float32
}

// Lingers reports whether a fade has hardly begun when the page is looked at.
func (t Transition) Lingers() bool {
	const wait, hardly = 10, 0.04 // in seconds, and as a share of the change
	return t.Fades && wait-t.delay <= hardly*t.duration
}

func (t *table) defineTransition() {
	longhand(t, "transition-property", func(s *Style) *bool { return &s.Transition.Fades }, func(_ *Builder, value []css.Token) (bool, bool) {
		return hasKeyword(value, "opacity") || hasKeyword(value, "all"), true
	})
	longest := func(b *Builder, value []css.Token) (float32, bool) { return b.longestTime(value, 0), true }
	longhand(t, "transition-duration", func(s *Style) *float32 { return &s.Transition.duration }, longest)
	longhand(t, "transition-delay", func(s *Style) *float32 { return &s.Transition.delay }, longest)
	t.shorthand("transition", "transition-property transition-duration transition-delay", func(b *Builder, into *Style, value []css.Token) bool {
		fades := hasKeyword(value, "opacity") || hasKeyword(value, "all") || value[0].Kind == css.Dimension
		into.Transition = Transition{fades, b.longestTime(value, 0), b.longestTime(value, 1)}
		return true
	})
	t.prefixed("transition transition-duration transition-delay")
}

// longestTime looks at the times that each item of a list has in one place, from zero.
func (b *Builder) longestTime(list []css.Token, place int) (seconds float32) {
	passed := 0
	for i := range list {
		if list[i].IsDelim(',') {
			passed = 0
		} else if time, ok := b.values.Time(&list[i]); ok {
			passed++
			if passed == place+1 {
				seconds = max(seconds, float32(time))
			}
		}
	}
	return seconds
}
