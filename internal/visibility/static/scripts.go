package static

import (
	"context"
	"net/http"
	"slices"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/script"
	"example.com/plainview/internal/visibility/stylesheet"
)

// Scripts is how much attention a document's scripts get.
type Scripts uint8

// Each adds to the one before.
const (
	// IgnoreScripts is for documents whose viewers run none.
	IgnoreScripts Scripts = iota
	// FollowInline applies what inline scripts plainly do on loading.
	FollowInline
	// InspectLinked also sets [view.Document.ScriptsUnfollowed], for which it fetches linked scripts.
	InspectLinked
)

// linkedScriptPatience is for all the scripts that are inspected.
const linkedScriptPatience = 3 * time.Second

func followScripts(ctx context.Context, root *html.Node, found *prescan, budget *css.Budget, opt Options, quirks bool) script.Result {
	if opt.Scripts == IgnoreScripts || opt.Mail || found.sandboxed {
		return script.Result{}
	}
	allows := func(owner *html.Node, code string) bool {
		policy := found.scriptPolicy
		if owner.DataAtom == atom.Script {
			policy = found.policies[owner]
		}
		switch {
		case policy.size == 0:
			return true
		case !budget.Spend(stepsPerPolicyByte * (policy.size + len(code))):
			return false
		case owner.DataAtom == atom.Script:
			return policy.allowsElement(code, selector.AttributeValue(owner, "nonce"))
		}
		return policy.allowsAttribute(code)
	}
	return script.Follow(ctx, script.Page{Document: root, Quirks: quirks, Thorough: opt.Scripts == InspectLinked, Allows: allows})
}

// addOpeners tells the causes at each element which controls a script has for it.
func addOpeners(root *view.Node, openers map[*html.Node][]*html.Node) {
	if len(openers) == 0 {
		return
	}
	nodes := map[*html.Node]*view.Node{}
	for _, controls := range openers {
		for _, control := range controls {
			nodes[control] = nil
		}
	}
	var causes []*view.Cause
	known := map[*view.Cause]bool{}
	var visit func(n *view.Node)
	visit = func(n *view.Node) {
		if _, isControl := nodes[n.Source]; isControl {
			nodes[n.Source] = n
		}
		for cause := n.Hidden; cause != nil && !known[cause]; cause = cause.Outer {
			known[cause], causes = true, append(causes, cause)
		}
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			visit(child)
		}
	}
	visit(root)
	for _, cause := range causes {
		for _, control := range openers[cause.At.Source] {
			if nodes[control] != nil {
				cause.Openers = append(cause.Openers, nodes[control])
			}
		}
	}
}

// linkedScriptsMayHide reports whether a linked script names a way to hide text. One of the
// page's own site that cannot be had counts as such. Another site's is often a blocked counter.
func linkedScriptsMayHide(ctx context.Context, addresses []string, base string, opt Options) bool {
	if slices.ContainsFunc(addresses, isDataURL) {
		return true
	}
	if opt.Loader == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, linkedScriptPatience)
	defer cancel()
	return len(addresses) > limit.LinkedScripts || slices.ContainsFunc(addresses, func(address string) bool {
		url, err := whatwg.ParseRef(base, address)
		if err != nil {
			return false
		}
		switch response, err := opt.Loader.Load(ctx, resource.Request{Kind: resource.Subresource, URL: url.Href(true)}); {
		case err != nil || response.Status >= http.StatusBadRequest:
			isGone := err == nil && (response.Status == http.StatusNotFound || response.Status == http.StatusGone)
			return !isGone && stylesheet.SiteOf(url.Href(true)) == stylesheet.SiteOf(opt.BaseURL)
		default: // a redirect is left to the browser
			return response.Status != http.StatusOK || script.MayChangeVisibility(string(response.Body))
		}
	})
}
