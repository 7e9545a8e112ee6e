package static

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// prescan is what must be known of a whole document before any of it is styled.
type prescan struct {
	// sheets holds the <style> and <link> elements of each shadow root, and under
	// nil those of the document.
	sheets map[*html.Node][]*html.Node
	// shadows holds the shadow root of each host.
	shadows        map[*html.Node]*html.Node
	base           string // from <base href>
	colorScheme    string // from <meta name="color-scheme">
	preferred      string // the title of the sheets that <meta http-equiv="default-style"> chooses
	referrerPolicy resource.ReferrerPolicy
	hasScripts     bool
	hasSVGText     bool
	// policy is the one in force so far, and policies that at each sheet's element.
	policy       contentPolicy
	policies     map[*html.Node]contentPolicy
	policyInMeta bool
	// scriptPolicy is the same for scripts. policies has that at each <script>.
	scriptPolicy contentPolicy
	sandboxed    bool                // no script runs
	removed      map[*html.Node]bool // by scripts
	openDetails  map[detailsGroup]bool

	matcher *selector.Matcher
}

// detailsGroup is the <details> of one tree that share a name, of which only one is open.
type detailsGroup struct {
	shadow *html.Node
	name   string
}

func prescanDocument(top *html.Node, matcher *selector.Matcher, header http.Header, removed map[*html.Node]bool) *prescan {
	s := &prescan{sheets: map[*html.Node][]*html.Node{}, shadows: map[*html.Node]*html.Node{}, matcher: matcher, removed: removed}
	s.policies, s.openDetails = map[*html.Node]contentPolicy{}, map[detailsGroup]bool{}
	for _, serialized := range header.Values("Content-Security-Policy") {
		s.policy, s.scriptPolicy = s.policy.with(serialized, "style-src"), s.scriptPolicy.with(serialized, "script-src")
		s.sandboxed = s.sandboxed || sandboxesScripts(serialized)
	}
	s.referrerPolicy = referrerPolicyOf(header)
	matcher.Language = header.Get("Content-Language")
	s.children(top, nil)
	return s
}

func (s *prescan) children(parent, shadow *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode || s.removed[n] {
			continue
		}
		switch n.DataAtom {
		case atom.Style, atom.Link:
			if n.Namespace == "" || n.Namespace == "svg" && n.DataAtom == atom.Style {
				s.sheets[shadow] = append(s.sheets[shadow], n)
				if s.policy.size > 0 {
					s.policies[n] = s.policy
				}
			}
		case atom.Details:
			s.details(n, shadow)
		case atom.Script:
			s.hasScripts = s.hasScripts || isProgram(n)
			if s.scriptPolicy.size > 0 {
				s.policies[n] = s.scriptPolicy
			}
		case atom.Base:
			if s.base == "" && shadow == nil {
				s.base = selector.AttributeValue(n, "href")
			}
		case atom.Meta:
			s.meta(n)
		case atom.Template:
			if s.matcher.IsShadowRoot(n) {
				s.shadows[parent] = n
				s.children(n, n)
			}
			if n.Namespace == "" {
				continue
			}
		default:
			s.hasSVGText = s.hasSVGText || n.Namespace == "svg" && n.Data == "text"
		}
		s.children(n, shadow)
	}
}

func (s *prescan) meta(n *html.Node) {
	switch {
	case s.colorScheme == "" && css.EqualFold(selector.AttributeValue(n, "name"), "color-scheme"):
		s.colorScheme = selector.AttributeValue(n, "content")
	case css.EqualFold(selector.AttributeValue(n, "name"), "referrer"):
		name := css.Lower(selector.AttributeValue(n, "content"))
		s.referrerPolicy = s.referrerPolicy.With(name, olderReferrerPolicies[name])
	case css.EqualFold(selector.AttributeValue(n, "http-equiv"), "default-style"):
		s.preferred = cmp.Or(s.preferred, selector.AttributeValue(n, "content"))
	case css.EqualFold(selector.AttributeValue(n, "http-equiv"), "content-language"):
		s.matcher.Language = strings.TrimSpace(selector.AttributeValue(n, "content"))
	case n.Parent.DataAtom == atom.Head && css.EqualFold(selector.AttributeValue(n, "http-equiv"), "content-security-policy"):
		s.policyInMeta = s.policyInMeta || s.policy.size == 0
		s.policy, s.scriptPolicy = s.policy.with(selector.AttributeValue(n, "content"), "style-src"), s.scriptPolicy.with(selector.AttributeValue(n, "content"), "script-src")
	}
}

// olderReferrerPolicies are the names that only a <meta> may use.
var olderReferrerPolicies = map[string]string{
	"never": "no-referrer", "default": "strict-origin-when-cross-origin", "always": "unsafe-url", "origin-when-crossorigin": "origin-when-cross-origin",
}

func referrerPolicyOf(header http.Header) resource.ReferrerPolicy {
	return resource.ReferrerPolicy("").With(strings.Split(strings.Join(header.Values("Referrer-Policy"), ","), ",")...)
}

// details closes all but the first open one of a group, as a browser does while parsing.
func (s *prescan) details(n, shadow *html.Node) {
	group := detailsGroup{shadow, selector.AttributeValue(n, "name")}
	if group.name == "" || !selector.HasAttribute(n, "open") {
		return
	}
	if s.openDetails[group] {
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "open" })
	}
	s.openDetails[group] = true
}

// isProgram tells a script that runs from a block of data.
func isProgram(script *html.Node) bool {
	kind := css.Lower(selector.AttributeValue(script, "type"))
	return kind == "" || kind == "module" || strings.Contains(kind, "script")
}

// isQuirky reports whether a document is in quirks mode. It knows the families of
// doctypes in https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode
func isQuirky(document *html.Node) bool {
	for n := document.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.DoctypeNode {
			continue
		}
		public := css.Lower(selector.AttributeValue(n, "public"))
		hasPrefix := func(prefixes ...string) bool {
			for _, prefix := range prefixes {
				if strings.HasPrefix(public, prefix) {
					return true
				}
			}
			return false
		}
		if hasPrefix("-//w3c//dtd html 4.01 transitional//", "-//w3c//dtd html 4.01 frameset//") {
			return !selector.HasAttribute(n, "system")
		}
		return n.Data != "html" || public == "html" || hasPrefix("-//ietf//", "-//w3c//dtd html 3", "-//w3c//dtd w3 html",
			"-//w3c//dtd html 4.0 transitional//", "-//w3c//dtd html 4.0 frameset//", "-//w3c//dtd html experimental",
			"-//netscape", "-//microsoft//", "-//o'reilly", "-//softquad", "-//sq//", "-//spyglass//", "-//sun micro",
			"-//webtechs//", "-//w3o//", "-//metrius//", "-//as//", "-//advasoft", "+//silmaril//")
	}
	return true
}
