package property

import (
	"slices"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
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
	longhand(t, "list-style-type", func(s *Style) *ListStyle { return &s.ListStyle }, readListStyle)
	t.byName["list-style"] = t.byName["list-style-type"]
	longhand(t, "-webkit-text-security", func(s *Style) *bool { return &s.Masked }, toggle("none", "disc circle square"))

	longhand(t, "font-size", func(s *Style) *float64 { return &s.FontSize }, one((*Builder).fontSize))
	longhand(t, "math-depth", func(s *Style) *int32 { return &s.MathDepth }, one((*Builder).mathDepth))
	longhand(t, "font-size-adjust", func(s *Style) *float64 { return &s.FontAspect }, (*Builder).fontAspect)
	longhand(t, "line-height", func(s *Style) *LineHeight { return &s.LineHeight }, one((*Builder).lineHeight))
	longhand(t, "font-family", func(s *Style) *Face { return &s.Face }, (*Builder).face)
	t.shorthand("font", "font-size font-size-adjust line-height font-family", (*Builder).font)

	longhand(t, "letter-spacing", func(s *Style) *float64 { return &s.LetterSpacing }, one((*Builder).letterSpacing))
	longhand(t, "word-spacing", func(s *Style) *float64 { return &s.WordSpacing }, one((*Builder).letterSpacing))
	longhand(t, "text-indent", func(s *Style) *Indent { return &s.TextIndent }, (*Builder).textIndent)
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

func readListStyle(_ *Builder, value []css.Token) (style ListStyle, ok bool) {
	for i := range value {
		if value[i].Kind == css.String {
			return ListStyle{Marker: &value[i].Text}, true
		}
		if value[i].Keyword() == "none" {
			style.Marker = new("")
		}
		style.Numerals = max(style.Numerals, view.NumeralsOf(value[i].Keyword()))
	}
	return style, true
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

func (b *Builder) letterSpacing(t *css.Token) (float64, bool) {
	l, ok := b.length(t)
	return l.Of(b.values.FontSize), ok || t.Keyword() == "normal"
}

func (b *Builder) textIndent(value []css.Token) (indent Indent, ok bool) {
	indent.EachLine, indent.Hanging = hasKeyword(value, "each-line"), hasKeyword(value, "hanging")
	lengths := slices.DeleteFunc(slices.Clone(value), func(t css.Token) bool { return t.Keyword() == "each-line" || t.Keyword() == "hanging" })
	indent.Length, ok = one((*Builder).length)(b, lengths)
	return indent, ok
}
