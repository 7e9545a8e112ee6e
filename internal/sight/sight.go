// Package sight decides, from styles and estimated layout, which text a person sees.
package sight

import (
	"example.com/plainview/internal/cascade"
	"example.com/plainview/internal/cssvalue"
	"example.com/plainview/internal/layout"
	"example.com/plainview/internal/page"
	"example.com/plainview/internal/property"
	"example.com/plainview/internal/view"
)

// Judge sets Hidden on the nodes of the boxes under root.
func Judge(root *layout.Box, styler *cascade.Styler) {
	judge(root, styler, nil, 1, cssvalue.Canvas(root.Style.Dark))
}

func judge(b *layout.Box, styler *cascade.Styler, chain *view.Cause, opacity float32, behind cssvalue.Color) {
	s := b.Style
	hide := func(reason page.Reason, names string) *view.Cause {
		source, _ := styler.Blame(s, property.Longhands(names))
		return &view.Cause{Cause: page.Cause{Reason: reason, Rule: source.Rule, Sheet: source.Sheet}, At: b.Node, Outer: chain}
	}
	if b.NotRendered {
		chain = hide(page.NotRendered, "")
	}
	if b.Kind == layout.Text {
		switch b.Node.Hidden = chain; {
		case s.Invisible:
			b.Node.Hidden = hide(page.Invisible, "visibility")
		case s.FontPx() < 4:
			b.Node.Hidden = hide(page.TooSmall, "font-size")
		case len(s.Background.Images) == 0 && s.TextFill.Resolve(s.Color).Over(behind).Distance(behind) < 0.09:
			b.Node.Hidden = hide(page.LowContrast, "color")
		}
		return
	}
	switch opacity *= s.Opacity; {
	case s.Display == property.None:
		chain = hide(page.NotDisplayed, "display")
	case opacity < 0.09:
		chain, opacity = hide(page.Transparent, "opacity"), 1
	case s.Position >= property.Absolute && s.Clip != nil:
		chain = hide(page.Clipped, "clip")
	case s.Position != property.Static && s.Inset[property.Left].Px < -2000:
		chain = hide(page.OffScreen, "left")
	}
	if b.Kind != layout.Anonymous {
		b.Node.Hidden = chain
	}
	if s.SkipsContent && b.Kind == layout.Anonymous {
		chain = hide(page.ClosedDetails, "content-visibility")
	} else if s.SkipsContent {
		chain = hide(page.ContentSkipped, "content-visibility")
	}
	if b.Unstyled && chain == nil {
		chain = hide(page.NotRendered, "")
	}
	if b.Kind != layout.Anonymous {
		hideChildren(b.Node, chain, b.Unstyled)
	}
	for child := b.FirstChild; child != nil; child = child.Next {
		judge(child, styler, chain, opacity, s.Background.Color.Over(behind))
	}
}

func hideChildren(n *view.Node, cause *view.Cause, deep bool) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Hidden = cause; deep {
			hideChildren(child, cause, deep)
		}
	}
}
