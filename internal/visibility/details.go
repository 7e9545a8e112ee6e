package visibility

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// RequireControl turns the cause that hides the content of a closed <details> into
// [page.NoControl] if a person sees nothing to open it by. markerShows tells whether
// the browser's own triangle, or its word "Details", can be seen.
func RequireControl(details *view.Node, markerShows bool) {
	summary := details.FirstChild
	for summary != nil && summary.Source.DataAtom != atom.Summary {
		summary = summary.NextSibling
	}
	if markerShows || summary != nil && showsAnything(summary, details.Hidden) {
		return
	}
	for child := details.FirstChild; child != nil; child = child.NextSibling {
		for cause := child.Hidden; cause != nil; cause = cause.Outer {
			if cause.Reason == page.ClosedDetails && cause.At == details {
				cause.Reason = page.NoControl
			}
		}
	}
}

// showsAnything reports whether n holds text or a picture that only outer hides.
func showsAnything(n *view.Node, outer *view.Cause) bool {
	shows := SameCauses(n.Hidden, outer) || n.Hidden != nil && n.Hidden.Reason == page.BehindDialog
	switch source := n.Source; {
	case source.Type == html.TextNode:
		return strings.TrimSpace(source.Data) != "" && shows
	case source.DataAtom == atom.Img || source.DataAtom == atom.Svg:
		return shows
	case source.DataAtom == atom.Details: // its summary opens only itself
		return false
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if showsAnything(child, outer) {
			return true
		}
	}
	return false
}

// SameCauses reports whether two chains give the same reasons at the same elements.
func SameCauses(a, b *view.Cause) bool {
	for a != b && a != nil && b != nil && a.Reason == b.Reason && a.At == b.At {
		a, b = a.Outer, b.Outer
	}
	return a == b
}
