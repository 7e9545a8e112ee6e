package property

import (
	"slices"
	"strings"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

func (t *table) defineText() {
	visibility := keywords[uint8]("visible", "hidden", "collapse")
	longhand(t, "visibility", func(s *Style) *Visibility { return &s.Visibility }, func(b *Builder, value []css.Token) (Visibility, bool) {
		meaning, ok := visibility(b, value)
		return Visibility{Invisible: meaning > 0, Collapsed: meaning == 2}, ok
	})
	longhand(t, "direction", func(s *Style) *bool { return &s.RTL }, toggle("ltr", "rtl"))
	mode := keywords[uint8]("horizontal-tb lr lr-tb rl rl-tb", "vertical-rl sideways-rl tb tb-rl", "vertical-lr", "sideways-lr")
	longhand(t, "writing-mode", func(s *Style) *WritingMode { return &s.WritingMode }, func(b *Builder, value []css.Token) (WritingMode, bool) {
		meaning, ok := mode(b, value)
		return WritingMode{Vertical: meaning > 0, Leftward: meaning == 1, Upward: meaning == 3}, ok
	})
	longhand(t, "text-combine-upright", func(s *Style) *bool { return &s.Combined }, toggle("none", "all"))
	marker := func(_ *Builder, value []css.Token) (*string, bool) {
		if i := slices.IndexFunc(value, func(t css.Token) bool { return t.Kind == css.String }); i >= 0 {
			return &value[i].Text, true
		}
		return nil, true
	}
	longhand(t, "list-style-type", func(s *Style) **string { return &s.Marker }, marker)
	t.byName["list-style"] = t.byName["list-style-type"]
	longhand(t, "-webkit-text-security", func(s *Style) *bool { return &s.Masked }, toggle("none", "disc circle square"))

	longhand(t, "font-size", func(s *Style) *float64 { return &s.FontSize }, one((*Builder).fontSize))
	longhand(t, "font-size-adjust", func(s *Style) *float64 { return &s.FontAspect }, (*Builder).fontAspect)
	longhand(t, "line-height", func(s *Style) *LineHeight { return &s.LineHeight }, one((*Builder).lineHeight))
	longhand(t, "font-family", func(s *Style) *float64 { return &s.FaceScale }, (*Builder).faceScale)
	t.shorthand("font", "font-size font-size-adjust line-height font-family", (*Builder).font)

	longhand(t, "letter-spacing", func(s *Style) *float64 { return &s.LetterSpacing }, one((*Builder).letterSpacing))
	longhand(t, "word-spacing", func(s *Style) *float64 { return &s.WordSpacing }, one((*Builder).letterSpacing))
	longhand(t, "text-indent", func(s *Style) *cssvalue.Length { return &s.TextIndent }, (*Builder).textIndent)
	longhand(t, "text-align", func(s *Style) *Align { return &s.TextAlign },
		keywords[Align]("start justify -webkit-auto -webkit-match-parent", "left -webkit-left", "center -webkit-center", "right end -webkit-right"))
	longhand(t, "text-anchor", func(s *Style) *Align { return &s.TextAnchor }, keywords[Align]("start", "", "middle", "end"))

	longhand(t, "white-space-collapse", func(s *Style) *Spaces { return &s.Spaces },
		keywords[Spaces]("collapse", "preserve-breaks", "preserve break-spaces"))
	longhand(t, "text-wrap-mode", func(s *Style) *bool { return &s.NoWrap }, toggle("wrap", "nowrap"))
	wrapMode := toggle("wrap balance pretty stable auto", "nowrap")
	t.shorthand("text-wrap", "text-wrap-mode", func(b *Builder, into *Style, value []css.Token) (ok bool) {
		into.NoWrap, ok = wrapMode(b, value[:1])
		return ok
	})
	t.anyOrder("white-space", "white-space-collapse text-wrap-mode")
	modern := t.byName["white-space"].parse
	t.byName["white-space"].parse = func(b *Builder, into *Style, value []css.Token) bool {
		return classicWhiteSpace(into, css.Keyword(value)) || modern(b, into, value)
	}
	t.prefixed("writing-mode")
}

func classicWhiteSpace(into *Style, keyword string) bool {
	switch keyword {
	case "normal":
	case "pre":
		into.Spaces, into.NoWrap = KeepSpaces, true
	case "pre-wrap":
		into.Spaces = KeepSpaces
	case "pre-line":
		into.Spaces = KeepBreaks
	default:
		return false
	}
	return true
}

func (b *Builder) fontSize(t *css.Token) (float64, bool) {
	const step, largest = 1.2, 10_000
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
		return min(inherited*step, largest), true
	case "math":
		return inherited, true
	}
	l, ok := b.rawLength(t)
	return max(0, min(l.Of(inherited), largest)), ok && !cssvalue.IsNegative(t)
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

func (b *Builder) letterSpacing(t *css.Token) (float64, bool) {
	l, ok := b.length(t)
	return l.Of(b.values.FontSize), ok || t.Keyword() == "normal"
}

// font reads "[style] size[/line-height] family", in which the family is required.
func (b *Builder) font(into *Style, value []css.Token) (ok bool) {
	switch css.Keyword(value) {
	case "caption", "icon", "menu", "message-box", "small-caption", "status-bar", "-webkit-small-control", "-webkit-control", "-webkit-mini-control":
		return true
	}
	for len(value) > 0 && isFontStyle(&value[0]) {
		value = value[1:]
	}
	if len(value) < 2 {
		return false
	}
	if into.FontSize, ok = b.fontSize(&value[0]); ok && value[1].IsDelim('/') && len(value) > 3 {
		into.LineHeight, ok = b.lineHeight(&value[2])
		value = value[2:]
	}
	scale, isFamily := b.faceScale(value[1:])
	into.FaceScale = scale
	return ok && isFamily
}

// faceScale reads a list of families, and returns the size-adjust of the first.
func (b *Builder) faceScale(value []css.Token) (float64, bool) {
	for i, t := range value {
		if t.Kind != css.Ident && t.Kind != css.String && (!t.IsDelim(',') || i == 0 || i == len(value)-1) {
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

// textIndent returns the indent of the first line. One that hangs moves only the others.
func (b *Builder) textIndent(value []css.Token) (indent cssvalue.Length, ok bool) {
	for i := range value {
		if keyword := value[i].Keyword(); keyword != "hanging" && keyword != "each-line" {
			if ok {
				return indent, false
			}
			if indent, ok = b.length(&value[i]); !ok {
				return indent, false
			}
		}
	}
	if hasKeyword(value, "hanging") {
		indent = cssvalue.Length{}
	}
	return indent, ok
}

func isFontStyle(t *css.Token) bool {
	switch t.Keyword() {
	case "normal", "italic", "oblique", "small-caps", "bold", "bolder", "lighter", "condensed", "expanded",
		"ultra-condensed", "extra-condensed", "semi-condensed", "semi-expanded", "extra-expanded", "ultra-expanded":
		return true
	}
	return t.Kind == css.Number && t.Num >= 1 && t.Num <= 1000 || t.Kind == css.Dimension && t.Text == "deg"
}
