package property

import (
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

const largestFont = 10_000

func (b *Builder) fontSize(t *css.Token) (float64, bool) {
	const step = 1.2
	inherited := b.parent.FontSize
	switch t.Keyword() {
	case "xx-small":
		return 9, true
	case "x-small":
		return 10, true
	case "small":
		return 13, true
	case "medium":
		return 16, true
	case "large":
		return 18, true
	case "x-large":
		return 24, true
	case "xx-large":
		return 32, true
	case "xxx-large", "-webkit-xxx-large":
		return 48, true
	case "smaller":
		return inherited / step, true
	case "larger":
		return min(inherited*step, largestFont), true
	case "math":
		return byMathDepth, true
	}
	l, ok := b.rawLength(t)
	return max(0, min(l.Of(inherited), largestFont)), ok && !cssvalue.IsNegative(t)
}

// byMathDepth stands for font-size: math, until math-depth is known.
const byMathDepth = -1

func (b *Builder) mathDepth(t *css.Token) (int32, bool) {
	const deepest = 100
	depth, ok := b.integer(t)
	if t.IsFunction("add") && len(t.Args) == 1 {
		depth, ok = b.integer(&t.Args[0])
		depth = b.parent.MathDepth + max(-deepest, min(depth, deepest))
	} else if t.Keyword() == "auto-add" {
		depth, ok = b.parent.MathDepth, true
	}
	return max(-deepest, min(depth, deepest)), ok
}

// settleFontSize follows https://www.w3.org/TR/mathml-core/#the-math-script-level-property
func (b *Builder) settleFontSize() {
	if s := &b.inherited; s.FontSize == byMathDepth {
		s.FontSize = min(b.parent.FontSize*math.Pow(0.71, float64(s.MathDepth-b.parent.MathDepth)), largestFont)
	}
}

func (b *Builder) fontAspect(value []css.Token) (float64, bool) {
	last := &value[len(value)-1]
	if keyword := last.Keyword(); keyword == "none" || keyword == "from-font" {
		return -1, true
	}
	aspect, ok := b.factor(last)
	return float64(aspect), ok && len(value) <= 2
}

func (b *Builder) lineHeight(t *css.Token) (LineHeight, bool) {
	if t.Keyword() == "normal" {
		return normalLineHeight(), true
	}
	if factor, ok := b.factor(t); ok {
		return LineHeight{Factor: factor}, true
	}
	l, ok := b.values.Length(t)
	return LineHeight{Px: float32(max(0, l.Of(b.values.FontSize)))}, ok && !cssvalue.IsNegative(t)
}

// font reads "[style] size[/line-height] family", in which the family is required.
func (b *Builder) font(into *Style, value []css.Token) (ok bool) {
	switch css.Keyword(value) {
	case "caption", "icon", "menu", "message-box", "small-caption", "status-bar", "-webkit-small-control", "-webkit-control", "-webkit-mini-control":
		return true
	}
	for styles := 0; len(value) > 0 && isFontStyle(&value[0]); styles++ {
		if styles > 4 || len(value) > 1 && value[0].Keyword() != "normal" && value[0].Kind == css.Ident && value[0].Text == value[1].Text {
			return false
		}
		value = value[1:]
	}
	if len(value) < 2 {
		return false
	}
	into.FontSize, ok = b.fontSize(&value[0])
	if ok && value[1].IsDelim('/') && len(value) > 3 {
		into.LineHeight, ok = b.lineHeight(&value[2])
		value = value[2:]
	}
	face, isFamily := b.face(value[1:])
	into.Face = face
	return ok && isFamily
}

// face reads a list of families.
func (b *Builder) face(value []css.Token) (Face, bool) {
	scale, ok := b.faceScale(value)
	isMonospace := slices.ContainsFunc(value, func(t css.Token) bool { return view.IsMonospace(css.Lower(t.Text)) })
	return Face{FaceScale: scale, Monospace: isMonospace}, ok
}

// faceScale reads a list of families, and returns the size-adjust of the first.
func (b *Builder) faceScale(value []css.Token) (float64, bool) {
	for rest, more := value, true; more; {
		var family []css.Token
		family, rest, more = css.Cut(rest, ',')
		isQuoted := len(family) == 1 && family[0].Kind == css.String
		isReserved := slices.Contains([]string{"inherit", "initial", "unset", "revert", "revert-layer", "default"}, css.Keyword(family))
		if !isQuoted && (len(family) == 0 || isReserved || slices.ContainsFunc(family, func(t css.Token) bool { return t.Kind != css.Ident })) {
			return 1, false
		}
	}
	if len(b.Faces) > 0 {
		first, _, _ := css.Cut(value, ',')
		if scale, found := b.Faces[FamilyName(first)]; found {
			return scale, true
		}
	}
	return 1, true
}

// FamilyName returns the name of one font family, in lower case.
func FamilyName(value []css.Token) string {
	words := make([]string, len(value))
	for i := range value {
		words[i] = css.Lower(value[i].Text)
	}
	return strings.Join(words, " ")
}

func isFontStyle(t *css.Token) bool {
	switch t.Keyword() {
	case "normal", "italic", "oblique", "small-caps", "bold", "bolder", "lighter", "condensed", "expanded",
		"ultra-condensed", "extra-condensed", "semi-condensed", "semi-expanded", "extra-expanded", "ultra-expanded":
		return true
	}
	return t.Kind == css.Number && t.Num >= 1 && t.Num <= 1000 || t.Kind == css.Dimension && t.Text == "deg"
}
