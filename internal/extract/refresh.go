package extract

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// promptSeconds is the longest wait of a refresh that is a redirect. After a
// longer one, a person has read the page.
const promptSeconds = 5

// Refresh returns the address, which may be relative, that a Refresh header or a
// <meta http-equiv="refresh"> promptly sends a browser to. root may be nil.
func Refresh(header string, root *html.Node) (url string, ok bool) {
	if seconds, url, _ := parseRefresh(header); url != "" && seconds <= promptSeconds {
		return url, true
	}
	if root == nil {
		return "", false
	}
	for n := root.FirstChild; n != nil; n = nextOutsideTemplates(n, root) {
		if n.DataAtom != atom.Meta || n.Namespace != "" {
			continue
		}
		isRefresh, content := false, ""
		for _, a := range n.Attr {
			isRefresh = isRefresh || a.Key == "http-equiv" && strings.EqualFold(a.Val, "refresh")
			if a.Key == "content" {
				content = a.Val
			}
		}
		if !isRefresh {
			continue
		}
		if seconds, url, valid := parseRefresh(content); valid { // the first one counts
			if seconds > promptSeconds {
				return "", false
			}
			return url, url != ""
		}
	}
	return "", false
}

func nextOutsideTemplates(n, root *html.Node) *html.Node {
	if n.FirstChild != nil && n.DataAtom != atom.Template {
		return n.FirstChild
	}
	for ; n != root; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

// parseRefresh follows the HTML standard's "shared declarative refresh steps".
func parseRefresh(content string) (seconds int, url string, valid bool) {
	const space = " \t\n\f\r"
	content = strings.TrimLeft(content, space)
	rest := strings.TrimLeft(content, "0123456789.")
	if rest == content || rest != "" && !strings.Contains(space+";,", rest[:1]) {
		return 0, "", false
	}
	whole, _, _ := strings.Cut(content[:len(content)-len(rest)], ".")
	seconds, _ = strconv.Atoi(whole) // 0 if empty, and the largest int if too long

	if rest = strings.TrimLeft(rest, space); rest != "" && (rest[0] == ';' || rest[0] == ',') {
		rest = strings.TrimLeft(rest[1:], space)
	}
	if len(rest) > 3 && strings.EqualFold(rest[:3], "url") {
		if after, found := strings.CutPrefix(strings.TrimLeft(rest[3:], space), "="); found {
			rest = strings.TrimLeft(after, space)
		}
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	return seconds, strings.TrimSpace(rest), true
}
