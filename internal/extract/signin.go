package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
)

// signInProse is the most prose, in bytes, that a sign-in page has. A page with
// more has content of its own, beside a form.
const signInProse = 600

// isSignIn reports whether the page offers a way to sign in, and little else.
func (w *walker) isSignIn() bool {
	prose, title := 0, ""
	for i := range w.blocks {
		b := &w.blocks[i]
		if b.Kind == page.Title {
			title = strings.ToLower(b.Text)
		} else if len(b.Text) >= shortestProse && b.Region == page.Content {
			prose += len(b.Text)
		}
	}
	if prose > signInProse || w.shownBytes() > 4*nearlyEmpty {
		return false
	}
	// Many sites ask for the name first, and for the password on a second page.
	isNamed := containsAny(title, "sign in", "sign-in", "signin", "log in", "login", "sign on")
	for n := w.doc.Root; n != nil; n = following(n, w.doc.Root, !isIgnored(n)) {
		if tagOf(n) != atom.Input || n.Hidden != nil {
			continue
		}
		kind := strings.ToLower(attr(n, "type"))
		if kind == "password" || isNamed && (kind == "email" || strings.Contains(attr(n, "autocomplete"), "username")) {
			return true
		}
	}
	return false
}
