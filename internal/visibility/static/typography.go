package static

import (
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css/property"
)

func typographyOf(style *property.Style, display property.Display) view.Typography {
	size := style.FontPx()
	var down float64
	if display.IsInlineLevel() {
		down = float64(style.Lowered) + float64(style.KeywordEms)*size
	}
	if style.Position == property.Relative {
		if top := style.Inset[property.Top].Px; top != 0 {
			down += float64(top)
		} else {
			down -= float64(style.Inset[property.Bottom].Px)
		}
	}
	if display.IsInlineLevel() && display != property.Inline && style.IsTransformed() {
		m := style.Translate.For(size, size).Times(style.Scale.For(size, size)).Times(style.Transform.For(size, size))
		size, down = view.Transformed(size, down, m[1][1], m[1][3])
	}
	return view.Typography{
		FontSize: float32(size), Shift: view.ShiftOf(down, size), Monospace: style.Monospace, NoWrap: style.NoWrap,
		Unselectable: style.Unselectable,
	}
}
