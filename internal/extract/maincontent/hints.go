package maincontent

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// hint is what an element's tag, role and names say about it.
type hint uint16

const (
	declaredNavigation hint = 1 << iota // by its tag or role
	namedNavigation
	header
	footer
	mainPart
	article
	body     // named as the text of an article
	aside    // beside the content, such as a sidebar or a box of related links
	teaser   // for another page
	trimming // within the content, such as a credit or buttons for sharing
	byline
	comments
	warning // or any note that is set off from the text
	caption
	footnote
	overlay // a dialog or a tooltip

	hintCount = iota
)

func hintOf(b *Box) hint {
	var h hint
	switch b.Tag {
	case atom.Html, atom.Body:
		return 0 // their classes describe the whole page
	case atom.Nav:
		h = declaredNavigation
	case atom.Header:
		h = header
	case atom.Footer:
		h = footer
	case atom.Main:
		return mainPart
	case atom.Article:
		h = article
	case atom.Aside, atom.Form:
		h = aside
	case atom.Dialog:
		h = aside | overlay
	case atom.Button, atom.Select, atom.Label, atom.Address:
		h = trimming
	case atom.Figcaption, atom.Caption:
		h = caption
	}
	switch b.Role {
	case "navigation", "menubar", "menu", "search":
		h |= declaredNavigation
	case "banner":
		h |= header
	case "contentinfo":
		h |= footer
	case "main":
		return mainPart
	case "complementary":
		h |= aside
	case "dialog", "alertdialog", "tooltip":
		h |= aside | overlay
	case "alert", "note", "doc-notice", "doc-tip":
		h |= warning
	case "doc-footnote", "doc-endnote", "doc-endnotes":
		h |= footnote
	}
	if isNamedByID(b) {
		h |= hintOfName(b.ID)
	}
	for class := range strings.SplitSeq(b.Class, " ") {
		h |= hintOfName(class)
	}
	return h
}

// isNamedByID is false for a heading or a section, whose id is made of its words, which may be any.
func isNamedByID(b *Box) bool {
	return b.Tag != atom.Section && strings.Count(b.ID, "-") < 3 && !isHeading(b.Tag)
}

func isHeading(tag atom.Atom) bool {
	return tag == atom.H1 || tag == atom.H2 || tag == atom.H3 || tag == atom.H4 || tag == atom.H5 || tag == atom.H6
}

// hintOfName reads a class or an id, whose words are parted by signs or capitals.
func hintOfName(name string) hint {
	if len(name) < 2 || len(name) > 80 {
		return 0
	}
	var h hint
	var buffer [80]byte
	word, isFirst, ofArticle, ofType := buffer[:0], true, false, false
	for i := 0; i <= len(name); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		isLower, isUpper := c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z'
		if len(word) > 0 && !isLower && (!isUpper || name[i-1] >= 'a') {
			switch string(word) {
			case "has", "with", "no", "not", "is", "without":
				return h // as in "has-sidebar"
			case "category", "tag", "author", "format", "type":
				if isFirst && i < len(name) && string(word) != "author" {
					return 0 // WordPress adds a post's tags to its classes
				}
			case "article", "entry", "post", "story", "blog", "markdown":
				ofArticle = true
			case "body", "content", "text":
				h |= body * hint(count(ofArticle))
			}
			// "text-caption" is a size of type.
			h |= hintOfWord(word) &^ (caption * hint(count(ofType)))
			ofType = ofType || string(word) == "text" || string(word) == "font" || string(word) == "typography"
			word, isFirst = word[:0], false
		}
		switch {
		case isLower || isUpper:
			word = append(word, c|0x20)
		case c == ':' || c == '[':
			return 0 // a utility class
		}
	}
	return h
}

func hintOfWord(word []byte) hint {
	switch string(word) {
	case "nav", "navbar", "navigation", "navi", "menu", "menubar", "mainmenu", "submenu", "topnav", "subnav", "sidenav",
		"breadcrumb", "breadcrumbs", "topbar", "skip", "navbox":
		return namedNavigation
	case "header", "masthead":
		return header
	case "footer", "colophon", "copyright":
		return footer
	case "sidebar", "aside", "related", "relatedposts", "recommended", "recommendations", "popular", "trending",
		"newsletter", "subscribe", "subscription", "signup", "login",
		"ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "outbrain", "taboola", "respond",
		"pagination", "pager", "paywall", "upsell", "donate", "toolbar":
		return aside
	case "modal", "popup", "popover", "dialog", "drawer", "cookie", "cookies", "consent", "gdpr":
		return aside | overlay
	case "teaser", "teasers", "promo", "cta":
		return teaser
	case "share", "sharing", "sharedaddy", "shariff", "social", "tags",
		"bio", "credit", "credits", "print", "feedback", "signature", "btn", "button", "editsection", "disclaimer":
		return trimming
	case "meta", "metadata", "postmetadata", "byline", "author", "username":
		return byline
	case "comment", "comments", "commentlist", "disqus", "kommentare", "kommentar":
		return comments
	case "warning", "caution", "danger", "important", "admonition", "callout", "alert", "notice", "note", "notecard", "tip", "deprecated":
		return warning
	case "caption", "figcaption", "thumbcaption":
		return caption
	case "footnote", "footnotes", "endnote", "endnotes", "sidenote", "reflist":
		return footnote
	}
	return 0
}
